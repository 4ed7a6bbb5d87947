// Changes to a run that are neither its state (state.ts) nor its escalation (escalation.ts).

import { sql, type Updateable } from "kysely";
import { markForIndexing, removeFromIndex } from "../store/run-index.ts";
import type { Tx } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { prunedEnclosed } from "./enclosed.ts";

export async function amendRun(
  tx: Tx,
  id: string,
  changes: Updateable<
    Pick<
      RunRow,
      | "lostSlots"
      | "input"
      | "about"
      | "requestKey"
      | "answersTo"
      | "watchedBefore"
      | "restoredFromBackup"
      | "sightings"
      | "lateEvents"
      | "model"
      | "guidanceHash"
    >
  >,
): Promise<void> {
  await tx.db.updateTable("runs").set(changes).where("id", "=", id).execute();
  // One of these changes whenever an event joins or leaves the run, which records no activity.
  if (["input", "about", "sightings", "lateEvents"].some((column) => column in changes))
    await markForIndexing(tx, sql`id = ${id}`);
}

/** Everything that reaches a channel goes by the run's `channel`, so taking that away keeps all of it private. */
export function markOwnerOnly({ db }: Tx, id: string): Promise<RunRow> {
  return db
    .updateTable("runs")
    .set({ ownerOnly: 1, channel: null })
    .where("id", "=", id)
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function markLocalOnly({ db }: Tx, id: string): Promise<void> {
  await db.updateTable("runs").set({ localOnly: 1 }).where("id", "=", id).execute();
}

/** The answers to this owner's follow-ups no longer go under the messages that asked for them. */
export async function forgetWhereAsked({ db }: Tx, owner: string): Promise<void> {
  await db
    .updateTable("runs")
    .set({ under: null })
    .where("owner", "=", owner)
    .where("under", "is not", null)
    .execute();
}

/** One more event belongs to the run. Returns how many do now. */
export async function addSighting(tx: Tx, id: string): Promise<number> {
  await markForIndexing(tx, sql`id = ${id}`);
  const { sightings } = await tx.db
    .updateTable("runs")
    .set((eb) => ({ sightings: eb("sightings", "+", 1) }))
    .where("id", "=", id)
    .returning("sightings")
    .executeTakeFirstOrThrow();
  return sightings;
}

/** Marks each run that can still go on: those that are open, and those that are parked and can be retried. */
export async function markRunsAsRestored({ db }: Tx): Promise<void> {
  await db
    .updateTable("runs")
    .set({ restoredFromBackup: 1 })
    .where((eb) => eb("endedAt", "is", null).or("status", "=", "parked"))
    .execute();
}

export async function markPruned(tx: Tx, ids: string[]): Promise<void> {
  await removeFromIndex(tx, ids);
  await markForIndexing(tx, sql`id in (${sql.join(ids)})`);
  await tx.db.updateTable("runs").set({ pruned: 1, watchedBefore: null }).where("id", "in", ids).execute();
  const runs = await tx.db.selectFrom("runs").select(["id", "enclosed"]).where("id", "in", ids).execute();
  for (const { id, enclosed } of runs)
    if (enclosed)
      await tx.db
        .updateTable("runs")
        .set({ enclosed: prunedEnclosed(enclosed) })
        .where("id", "=", id)
        .execute();
  await tx.db.deleteFrom("prompts").where("runId", "in", ids).execute();
}

/** For runs that are alone in their threads, and to which no Action or letter refers. */
export async function deleteRuns(tx: Tx, ids: string[]): Promise<void> {
  const { db } = tx;
  await removeFromIndex(tx, ids);
  for (const table of [
    "activity",
    "prompts",
    "turns",
    "calls",
    "images",
    "askCallIds",
    "asks",
    "clientRuns",
    "groupedEvents",
    "incidents",
    "mails",
    "sentMails",
  ] as const)
    await db.deleteFrom(table).where("runId", "in", ids).execute();
  await db.deleteFrom("runs").where("id", "in", ids).execute();
  await db.deleteFrom("threads").where("id", "in", ids).execute();
}

/** Returns the runs that this chat message asked for. */
export function markAskChanged(
  { db }: Tx,
  askedIn: string,
  askChange: RunRow["askChange"],
): Promise<RunRow[]> {
  return db.updateTable("runs").set({ askChange }).where("askedIn", "=", askedIn).returningAll().execute();
}

/** Puts off those of these runs that wait for nothing but a worker or their group. With no time, ends that delay. */
export async function putOffQueuedRuns(tx: Tx, ids: string[], until?: number): Promise<void> {
  await tx.db
    .updateTable("runs")
    .set({ notBefore: until ?? sql`coalesce("gatherUntil", 0)` })
    .where("id", "in", ids)
    .where("status", "=", "queued")
    .where((eb) => eb("waitsFor", "is", null).or("waitsFor", "=", "group"))
    .execute();
  if (!until) tx.wake("queue");
}
