import type { Config } from "../config/config.ts";
import { refreshHome } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import { phrase } from "../words/phrase.ts";
import { addNotice } from "./notices.ts";

/**
 * Brings the store in line with `people`. What waits for someone who has been removed goes to the admin,
 * and goes back if they return, so that a slip in the file moves nothing for good.
 */
export async function enrolPeople(tx: Tx, config: Config): Promise<void> {
  const listed = config.people.map(({ id }) => id);
  await tx.db
    .insertInto("people")
    .values(listed.map((id) => ({ id, digestHandledAt: tx.now })))
    .onConflict((row) => row.doNothing())
    .execute();
  await tx.db
    .deleteFrom("messages")
    .where("person", "not in", listed)
    .where((eb) => eb("state", "!=", "sent").or("kind", "=", "home"))
    .execute();

  for (const { id, owner, standsInFor } of await unsettledRuns(tx.db)) {
    const rightful = standsInFor ?? owner;
    const to = listed.includes(rightful) ? rightful : config.admin.id;
    if (to === owner) continue;
    await tx.db
      .updateTable("runs")
      .set({ owner: to, standsInFor: to === rightful ? null : rightful })
      .where("id", "=", id)
      .execute();
    await tx.db
      .updateTable("actions")
      .set({ person: to, toldAt: null })
      .where("runId", "=", id)
      .where("status", "=", "waiting")
      .execute();
    await tx.db
      .updateTable("letters")
      .set({ person: to, digestId: null })
      .where("runId", "=", id)
      .where("readAt", "is", null)
      .execute();
    for (const person of [owner, to]) await refreshHome(tx, person);
    const cause = phrase("handedOver");
    if (to !== rightful) await addNotice(tx, { person: to, kind: "service", subject: rightful, cause }, 0);
  }
  tx.wake("attention");
}

/** Runs that are open, or have left something that waits or is unread. */
function unsettledRuns(db: Db) {
  const ids = db
    .selectFrom("runs")
    .select("id")
    .where("endedAt", "is", null)
    .union(db.selectFrom("actions").select("runId as id").where("status", "=", "waiting"))
    .union(db.selectFrom("letters").select("runId as id").where("readAt", "is", null));
  return db.selectFrom("runs").select(["id", "owner", "standsInFor"]).where("id", "in", ids).execute();
}
