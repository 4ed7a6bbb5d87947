import type { Config } from "../config/config.ts";
import { refreshHome } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import { addNotice } from "./notices.ts";

/** Brings the store in line with `people`. What waits for someone who has been removed goes to the admin. */
export async function enrolPeople(tx: Tx, config: Config): Promise<void> {
  const ids = config.people.map(({ id }) => id);
  await tx.db
    .insertInto("people")
    .values(ids.map((id) => ({ id, digestHandledAt: tx.now })))
    .onConflict((row) => row.doNothing())
    .execute();
  const removed = await tx.db.deleteFrom("people").where("id", "not in", ids).returning("id").execute();
  for (const { id } of removed) await handOver(tx, id, config.admin.id);
  tx.wake("attention");
}

async function handOver(tx: Tx, from: string, to: string): Promise<void> {
  const { db } = tx;
  const moved = [
    await db
      .updateTable("runs")
      .set({ owner: to })
      .where("owner", "=", from)
      .where("endedAt", "is", null)
      .execute(),
    await db
      .updateTable("actions")
      .set({ person: to, toldAt: null })
      .where("person", "=", from)
      .where("status", "=", "waiting")
      .execute(),
    await db
      .updateTable("letters")
      .set({ person: to, digestId: null })
      .where("person", "=", from)
      .where("readAt", "is", null)
      .execute(),
    await db
      .updateTable("notices")
      .set({ person: to })
      .where("person", "=", from)
      .where("digestId", "is", null)
      .execute(),
  ];
  await db.deleteFrom("messages").where("person", "=", from).execute();
  if (!moved.flat().some(({ numUpdatedRows }) => numUpdatedRows > 0n)) return;
  const cause = "No longer listed under people, so what waited for them now waits for you.";
  await addNotice(tx, { person: to, kind: "service", subject: from, cause });
  await refreshHome(tx, to);
}
