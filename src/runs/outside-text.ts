// Whether a run has read text that anybody could have written. Such text may be steering its model.

import type { Db } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { enclosuresOf } from "./enclosed.ts";
import { threadMentionsReceivedFile } from "./received-files.ts";
import { runsOfThread } from "./runs.ts";
import { earlierRunsReadOutsideText } from "./schedule-history.ts";

/** Counts all that the thread had been shown before this step. */
export async function hasReadOutsideText(db: Db, run: RunRow, step: number): Promise<boolean> {
  for (const each of await runsOfThread(db, run.threadId))
    if (
      each.inputIsEvent ||
      enclosuresOf(each.enclosed).length > 0 ||
      (await earlierRunsReadOutsideText(db, each))
    )
      return true;
  if (await threadMentionsReceivedFile(db, run.threadId)) return true;
  const read = db
    .selectFrom("runs")
    .innerJoin("calls", "runId", "runs.id")
    .select("runId")
    .where("threadId", "=", run.threadId)
    .where((eb) =>
      eb.or([
        eb("openWorld", "=", 1).and("state", "in", ["done", "failed"]),
        eb("calls.enclosed", "is not", null),
      ]),
    )
    .where((eb) => eb("runId", "!=", run.id).or("step", "<", step));
  return !!(await read.limit(1).executeTakeFirst());
}
