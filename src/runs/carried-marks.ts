// The marks that go wherever a run's words go: to a run that reads it, a skill that it starts, a schedule that it writes.
import type { Db, Tx } from "../store/store.ts";
import type { CarriedMarks, Flag, RunRow } from "../store/tables/index.ts";
import { markLocalOnly, markOwnerOnly } from "./amend.ts";
import { callsWithDelegates, delegatorsOf } from "./delegation.ts";
import { hasReadOutsideText } from "./outside-text.ts";
import { IS_PRIVATE } from "./private-runs.ts";
import { getRun, runsOfThread } from "./runs.ts";

const PAST_EVERY_STEP = 2 ** 31 - 1;

/** For all that the run's thread has been told and has read. */
export async function marksCarriedBy(db: Db, run: RunRow): Promise<CarriedMarks> {
  const thread = await runsOfThread(db, run.threadId);
  const privateRun = db
    .selectFrom("runs")
    .select("id")
    .where("threadId", "=", run.threadId)
    .where(IS_PRIVATE);
  const isTainted =
    thread.some((each) => each.taskIsTainted) || (await hasReadOutsideText(db, run, PAST_EVERY_STEP));
  return {
    taskIsTainted: flag(isTainted),
    ownerOnly: flag(await privateRun.limit(1).executeTakeFirst()),
    localOnly: flag(thread.some((each) => each.localOnly)),
  };
}

export function joinMarks(all: (CarriedMarks | undefined)[]): CarriedMarks {
  const ofAny = (mark: keyof CarriedMarks): Flag => flag(all.some((marks) => marks?.[mark]));
  return {
    taskIsTainted: ofAny("taskIsTainted"),
    ownerOnly: ofAny("ownerOnly"),
    localOnly: ofAny("localOnly"),
  };
}

/** Marks a run that is about to read something, and each run that its answer will reach. The taint goes on the call. */
export async function markReader(tx: Tx, reader: RunRow, marks: CarriedMarks): Promise<void> {
  for (const { id } of [reader, ...(await delegatorsOf(tx.db, reader)).map(({ run }) => run)]) {
    if (marks.ownerOnly) await markOwnerOnly(tx, id);
    if (marks.localOnly) await markLocalOnly(tx, id);
  }
}

/** The runs whose words this one may repeat: those of its thread, their delegates, and its delegators. */
export async function kinOf(db: Db, run: RunRow): Promise<RunRow[]> {
  const thread = await runsOfThread(db, run.threadId);
  const kin = [...thread, ...(await delegatorsOf(db, run)).map((above) => above.run)];
  for (const { id } of thread)
    for (const { delegate } of await callsWithDelegates(db, id))
      if (delegate) kin.push(await getRun(db, delegate));
  return kin;
}

function flag(value: unknown): Flag {
  return value ? 1 : 0;
}
