// Begins and ends pauses: an admin's, and the one that follows a restore.

import { knownPeople } from "../inbox/people.ts";
import { type Actor, audit } from "../runs/audit.ts";
import { wakeRun } from "../runs/state.ts";
import { recordActivity } from "../store/activity.ts";
import { refreshOpenCards } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import type { PauseRow } from "../store/tables/index.ts";

/** A pause of that kind that is in force already stays as it is. */
export async function beginPause(tx: Tx, pause: Omit<PauseRow, "since">): Promise<void> {
  await tx.db
    .insertInto("pauses")
    .values({ ...pause, since: tx.now })
    .onConflict((row) => row.doNothing())
    .execute();
}

/** Returns when the pause began, or undefined if none of that kind was in force. */
export async function endPause(tx: Tx, kind: PauseRow["kind"]): Promise<number | undefined> {
  const ended = tx.db.deleteFrom("pauses").where("kind", "=", kind).returning("since");
  return (await ended.executeTakeFirst())?.since;
}

export async function beginAdminPause(tx: Tx, { person, via }: Actor, reason: string): Promise<void> {
  await beginPause(tx, { kind: "admin", person, reason: reason || null });
  await audit(tx, "pause", { by: person, via, detail: reason ? `Paused: ${reason}` : "Paused." });
  await recordActivity(tx, "service.paused", { person, reason });
  await refreshEveryonesCards(tx, tx.now);
}

/** Returns how many runs were waiting for it. */
export async function endAdminPause(tx: Tx, { person, via }: Actor): Promise<number> {
  const since = await endPause(tx, "admin");
  if (since === undefined) return 0;
  const waiting = await tx.db.selectFrom("runs").select("id").where("waitsFor", "=", "resume").execute();
  for (const { id } of waiting) await wakeRun(tx, id);
  tx.wake("clients");
  await audit(tx, "pause", { by: person, via, detail: "Resumed." });
  await recordActivity(tx, "service.resumed", { person });
  await refreshEveryonesCards(tx, since);
  return waiting.length;
}

async function refreshEveryonesCards(tx: Tx, since: number): Promise<void> {
  for (const { id } of await knownPeople(tx.db)) await refreshOpenCards(tx, id, since);
}
