// Makes a restored backup safe to serve. Work that was open in the backup may have been done since, so the
// service stays paused until an admin resumes it.

import { resolveAlarms } from "../inbox/alarms.ts";
import { knownPeople } from "../inbox/people.ts";
import { markAsUntold, rerouteAll } from "../inbox/recipients.ts";
import { markRunsAsRestored } from "../runs/amend.ts";
import { type Actor, audit } from "../runs/audit.ts";
import { stopEscalatingEndedRuns } from "../runs/escalation.ts";
import { revokeUnusedApprovals } from "../runs/ledger.ts";
import { refreshCardsOfAction } from "../store/outbox.ts";
import type { Db, Store, Tx } from "../store/store.ts";
import { toJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { beginPause, endPause } from "./pausing.ts";

/** Of the alarm that is raised when the database has lost its latest changes. */
export const LOST_WRITES_SUBJECT = "database";

const BACKUP = "backup";

async function has(db: Db, mark: string): Promise<boolean> {
  return !!(await db.selectFrom("counters").select("value").where("name", "=", mark).executeTakeFirst());
}

async function set({ db, now }: Pick<Tx, "db" | "now">, mark: string): Promise<void> {
  await db
    .insertInto("counters")
    .values({ name: mark, value: now })
    .onConflict((row) => row.doNothing())
    .execute();
}

export const markAsBackup = (tx: Pick<Tx, "db" | "now">): Promise<void> => set(tx, BACKUP);

/** Refuses to serve a backup directly. Only a mark in its database tells it from a live home. */
export async function refuseBackup({ db, engine }: Store): Promise<void> {
  if (await has(db, BACKUP))
    throw new Refusal(
      "invalid",
      `${engine.name} is a backup, and serving it could repeat what has been done since. Use: intray restore <folder>`,
    );
}

/** Returns when the backup was made. */
export async function pauseAfterRestore(tx: Tx, from: string): Promise<number | undefined> {
  await pause(tx, `Restored from ${from}. Entries made after that backup are not in this log.`);
  const mark = await tx.db
    .deleteFrom("counters")
    .where("name", "=", BACKUP)
    .returning("value")
    .executeTakeFirst();
  return mark?.value;
}

export function pauseAfterLostWrites(tx: Tx): Promise<void> {
  return pause(tx, "The database had lost its latest changes. Entries made with them are not in this log.");
}

async function pause(tx: Tx, detail: string): Promise<void> {
  const { db } = tx;
  await beginPause(tx, { kind: "restore", person: null, reason: null });
  // Trust, approvals of servers and people's own logins may have been withdrawn since the backup.
  for (const table of ["trust", "approvedServers", "accounts", "loginLinks"] as const)
    await db.deleteFrom(table).execute();
  tx.wake("accounts");
  await db.updateTable("watches").set({ restoredFromBackup: 1 }).execute();
  await db.updateTable("storedDeliveries").set({ restoredFromBackup: 1 }).execute();
  await markRunsAsRestored(tx);
  await stopEscalatingEndedRuns(tx);
  await revokeUnusedApprovals(tx);
  const waiting = await db
    .updateTable("actions")
    // Whoever had approved one did so without this warning.
    .set({ cause: toJson(phrase("mayHaveBeenDone")), approvedBy: null })
    .where((eb) => eb.and({ status: "waiting", kind: "approval" }))
    .returning("id")
    .execute();
  for (const { id } of waiting) await refreshCardsOfAction(tx, id);
  await markAsUntold(
    tx,
    (await knownPeople(db)).map(({ id }) => id),
  );
  await rerouteAll(tx);
  await db.updateTable("mailCursors").set({ lastUidAtRestore: null }).execute();
  await audit(tx, "restore", { detail });
}

/** False if nothing was paused. */
export async function endRestorePause(tx: Tx, { person, via }: Actor): Promise<boolean> {
  const wasPaused = (await endPause(tx, "restore")) !== undefined;
  if (wasPaused) await audit(tx, "restore", { by: person, via, detail: "Resumed." });
  await resolveAlarms(tx, "service", LOST_WRITES_SUBJECT);
  return wasPaused;
}
