// The concierge reads its owner's runs. An admin's or an auditor's reads no more than anyone else's.

import { DateTime } from "luxon";
import { readMoment } from "../../config/time-fields.ts";
import { catchUpIndex } from "../../inbox/indexing.ts";
import { searchRuns } from "../../inbox/searching.ts";
import { TOTAL } from "../../inbox/views.ts";
import { searchFor } from "../../lib/index-terms.ts";
import { marksCarriedBy } from "../../runs/carried-marks.ts";
import { resolveRunId } from "../../runs/runs.ts";
import type { CarriedMarks, RunRow } from "../../store/tables/index.ts";
import type { Handlers } from "../../tools/concierge/desk.ts";
import type { Input } from "../../tools/concierge/inputs.ts";
import { Refusal } from "../../words/refusal.ts";
import { personOf } from "../actor.ts";
import type { OperationDeps } from "../deps.ts";
import { localOnlySkillOf } from "../local-only.ts";
import { runInBrief, runInFull, timeForModel } from "../run-for-model.ts";
import { answerWith, mayReadLocalOnly, ownerOf } from "./reading.ts";

const MOST_LISTED = 30;
const LEFT_OUT = "Any runs of localOnly skills are kept from you, since your model is hosted.";

export function runTools(deps: OperationDeps): Pick<Handlers, "list_runs" | "read_run"> {
  return {
    list_runs: { call: (choice, reader) => listRuns(deps, reader, choice) },
    read_run: {
      async call({ id }, reader) {
        const { db } = deps.store;
        const run = await ownRuns(deps, reader)
          .selectAll()
          .where("id", "=", await resolveRunId(db, id))
          .executeTakeFirst();
        if (!run) throw new Refusal("not_found", `The person has no run "${id}".`);
        const marks = await marksIfReadable(deps, reader, run);
        if (!marks) throw new Refusal("forbidden", LEFT_OUT);
        const { timezone } = personOf(deps, ownerOf(reader));
        return answerWith(deps, reader, await runInFull(deps, run, timezone), [marks]);
      },
    },
  };
}

async function listRuns(deps: OperationDeps, reader: RunRow, choice: Input<"list_runs">) {
  const { timezone } = personOf(deps, ownerOf(reader));
  const chosen = chosenRuns(deps, reader, choice, timezone);
  const search = searchFor(choice.words);
  const most = MOST_LISTED + 1;
  const newest = chosen.selectAll().orderBy("seq", "desc").limit(most);
  const isIndexing = !!search && !(await catchUpIndex(deps.store));
  const range = { people: [reader.owner], before: Number.MAX_SAFE_INTEGER, most };
  const found = search
    ? await searchRuns(deps, search, range, (seqs) => newest.where("seq", "in", seqs).execute())
    : await newest.where("status", "!=", "silent").execute();

  const runs: unknown[] = [];
  const sources: CarriedMarks[] = [];
  for (const run of found.slice(0, MOST_LISTED)) {
    const marks = await marksIfReadable(deps, reader, run);
    if (!marks) continue;
    sources.push(marks);
    runs.push(await runInBrief(deps, run, timezone));
  }
  const next = found[MOST_LISTED];
  const notes = [
    // A search does not say so, or a model could guess at what such runs hold.
    next && !search && `There are more, from ${timeForModel(next.createdAt, timezone)} and earlier.`,
    search && `A search looks at only the newest ${MOST_LISTED} matches.`,
    isIndexing && "Some runs have not been indexed yet, so the search may have missed them.",
    !(await mayReadLocalOnly(deps, deps.store.db, reader)) && LEFT_OUT,
  ].filter(Boolean);
  const hadNothingToReport = search ? undefined : await countSilent(deps, reader, chosen);
  return answerWith(deps, reader, { runs, hadNothingToReport, notes }, sources);
}

function chosenRuns(
  deps: OperationDeps,
  reader: RunRow,
  { since, until, skill }: Input<"list_runs">,
  zone: string,
) {
  let chosen = ownRuns(deps, reader).where("source", "!=", "delegate").where("trial", "is", null);
  if (skill) chosen = chosen.where("skill", "=", skill);
  if (until) chosen = chosen.where("createdAt", "<", boundOf(until, zone, 1));
  if (!since) return chosen;
  // A run that began earlier may have done its work in this time, once someone had decided.
  return chosen.where((eb) => eb("endedAt", "is", null).or("endedAt", ">=", boundOf(since, zone, 0)));
}

/** A watch may run a hundred times a day and say nothing, so such runs are only counted. */
async function countSilent(deps: OperationDeps, reader: RunRow, chosen: ReturnType<typeof ownRuns>) {
  const bySkill = await chosen
    .select(["skill", TOTAL])
    .select((eb) => eb.fn.max("seq").as("latest"))
    .where("status", "=", "silent")
    .groupBy("skill")
    .execute();
  const counts: unknown[] = [];
  for (const { skill, total, latest } of bySkill) {
    const run = await chosen.selectAll().where("seq", "=", latest).executeTakeFirstOrThrow();
    if (await marksIfReadable(deps, reader, run)) counts.push({ skill, times: total, latest: run.id });
  }
  return counts;
}

function ownRuns({ store }: OperationDeps, { owner, threadId }: RunRow) {
  return store.db.selectFrom("runs").where("owner", "=", owner).where("threadId", "!=", threadId);
}

/** Undefined if the reader's model may not be shown the run. */
async function marksIfReadable(
  deps: OperationDeps,
  reader: RunRow,
  run: RunRow,
): Promise<CarriedMarks | undefined> {
  const { db } = deps.store;
  const isLocalOnly = !!(await localOnlySkillOf(deps, run));
  if (isLocalOnly && !(await mayReadLocalOnly(deps, db, reader))) return undefined;
  return { ...(await marksCarriedBy(db, run)), localOnly: isLocalOnly ? 1 : 0 };
}

/** A day without a time stands for the midnight `days` after its start. */
function boundOf(text: string, zone: string, days: number): number {
  const time =
    readMoment(text, zone) ??
    DateTime.fromFormat(text.trim(), "yyyy-MM-dd", { zone }).plus({ days }).toMillis();
  if (Number.isNaN(time))
    throw new Refusal("invalid", `"${text}" is no day. Write 2027-01-07, or 2027-01-07 14:00.`);
  return time;
}
