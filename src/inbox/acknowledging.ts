// When an urgent run stops climbing from person to person, and when it starts again.

import { sql } from "kysely";
import { delegatorsOf } from "../runs/delegation.ts";
import { markAcknowledged, markAwaited, markNotEscalating, runIdsWithDelegates } from "../runs/escalation.ts";
import { getRun } from "../runs/runs.ts";
import { recordActivity } from "../store/activity.ts";
import { refreshMessage } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { resolveAlarms } from "./alarms.ts";

export type UrgentRun = Pick<RunRow, "id" | "owner" | "trigger" | "escalating" | "takenBy">;

/** The runs whose letter or notice is in this message. */
export function urgentRunsInMessage(db: Db, messageId: string): Promise<UrgentRun[]> {
  const from = (table: "letters" | "notices") =>
    db.selectFrom(table).select("runId").where("digestId", "=", messageId);
  return db
    .selectFrom("runs")
    .select(["id", "owner", "trigger", "escalating", "takenBy"])
    .where("id", "in", from("notices").union(from("letters")))
    .execute();
}

/**
 * Everyone who has a letter or notice about the run. `digestId` is the message that carried it, or null if
 * none has yet.
 */
export function lettersAndNoticesOfRun(
  db: Db,
  runId: string,
): Promise<{ person: string; digestId: string | null }[]> {
  const from = (table: "letters" | "notices") =>
    db.selectFrom(table).select(["person", "digestId"]).where("runId", "=", runId);
  return from("letters").union(from("notices")).execute();
}

/** The runs that still climb, and of which this person has a letter or a notice. */
export async function escalatingRunsToldTo(db: Db, person: string): Promise<string[]> {
  const told = (table: "letters" | "notices") =>
    db.selectFrom(table).select("runId").where("person", "=", person);
  const runs = await db
    .selectFrom("runs")
    .select("id")
    .where(sql<boolean>`escalating = 1`)
    .where("id", "in", told("notices").union(told("letters")))
    .execute();
  return runs.map(({ id }) => id);
}

/** Nobody further is told, but what is on its way still goes. Returns false if the run was not escalating. */
export async function stopClimbing(tx: Tx, runId: string): Promise<boolean> {
  if (!(await markNotEscalating(tx, runId))) return false;
  for (const { digestId } of await lettersAndNoticesOfRun(tx.db, runId))
    if (digestId) await refreshMessage(tx, digestId);
  return true;
}

/** Stops a run's escalation, and deletes its unsent notices. Returns false if the run was not escalating. */
export async function stopEscalating(tx: Tx, runId: string): Promise<boolean> {
  if (!(await stopClimbing(tx, runId))) return false;
  await tx.db.deleteFrom("notices").where("runId", "=", runId).where("digestId", "is", null).execute();
  return true;
}

/**
 * An Action climbs in place of its run. Deciding it is not taking the run up, since the fix may never be made
 * or may not help. So when the last has closed, the run climbs again. One that needs a quorum does not climb, and so
 * does not count.
 */
export async function escalateAfterAction(tx: Tx, runId: string): Promise<void> {
  const run = await getRun(tx.db, runId);
  if (!run.urgent) return;
  const { id, endedAt } = (await delegatorsOf(tx.db, run)).at(-1)?.run ?? run;
  const waiting = await tx.db
    .selectFrom("actions")
    .select("id")
    .where("runId", "in", await runIdsWithDelegates(tx.db, id))
    .where("status", "=", "waiting")
    .where("needs", "is", null)
    .executeTakeFirst();
  if (endedAt === null && !waiting) await markAwaited(tx, id);
}

/**
 * Acknowledges the run, and any earlier runs of its schedule that still escalate. Every message about them
 * then shows who acknowledged.
 */
export async function acknowledgeRun(tx: Tx, runId: string, person: string): Promise<void> {
  const earlier = await earlierOfSchedule(tx.db, await getRun(tx.db, runId));
  for (const id of [runId, ...earlier.map((run) => run.id)]) {
    if (!(await stopEscalating(tx, id))) continue;
    await markAcknowledged(tx, id, person);
    await recordActivity(tx, "run.taken", { runId: id, person });
  }
}

/** A run has worked. So its trigger can start runs again, and its schedule's runs that came to nothing are made up for. */
export async function stopEarlierFailures(tx: Tx, run: RunRow): Promise<void> {
  if (run.trigger) await resolveAlarms(tx, "unavailable", run.trigger);
  for (const { id, status, endedAt } of await earlierOfSchedule(tx.db, run))
    if (endedAt !== null && status !== "done") await stopEscalating(tx, id);
}

/**
 * Earlier runs of the same schedule that still escalate. Only schedules count: their runs all check the same
 * thing, whereas each webhook or mail may be a separate problem.
 */
function earlierOfSchedule(
  db: Db,
  { trigger, seq }: RunRow,
): Promise<Pick<RunRow, "id" | "status" | "endedAt">[]> {
  return db
    .selectFrom("runs")
    .select(["id", "status", "endedAt"])
    .where(sql<boolean>`escalating = 1 and source = 'schedule'`)
    .where("trigger", "=", trigger)
    .where("seq", "<", seq)
    .execute();
}
