// Whether what somebody else wrote in chat may have reached a run's model.

import type { Db } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { BUILTIN_REF } from "../tools/builtin-refs.ts";
import { kinOf } from "./carried-marks.ts";
import { enclosuresOf } from "./enclosed.ts";
import { earlierRunsReadOutsideText } from "./schedule-history.ts";

/** Past runs and schedules may repeat a chat. */
const BRING_CHAT = [BUILTIN_REF.readChat, "builtin:list_runs", "builtin:read_run", "builtin:list_schedules"];

/** Counts what its thread, its delegates, its delegators and its schedule had been shown before this step. */
export async function hasBeenShownChat(db: Db, run: RunRow, step: number): Promise<boolean> {
  const kin = await kinOf(db, run);
  for (const each of kin) {
    // Unless it is a delegate, a run that begins with this mark was started or scheduled by the concierge's tools.
    const isHandedOn = each.taskIsTainted && each.source !== "delegate";
    if (isHandedOn || enclosuresOf(each.enclosed).length > 0) return true;
    if (await earlierRunsReadOutsideText(db, each, BRING_CHAT)) return true;
  }
  const ids = kin.map(({ id }) => id);
  const read = db
    .selectFrom("calls")
    .select("runId")
    .where("runId", "in", ids)
    .where((eb) =>
      eb.or([
        eb("tool", "in", BRING_CHAT).and("openWorld", "=", 1).and("state", "=", "done"),
        eb("enclosed", "is not", null),
      ]),
    )
    .where((eb) => eb("runId", "!=", run.id).or("step", "<", step));
  return !!(await read.limit(1).executeTakeFirst());
}
