// Keeps each waiting Action in the hands that the configuration, and who can be reached, call for.
import { sql } from "kysely";
import { type Directory, type Recipient, recipientsOf } from "../policy/addressing.ts";
import { refreshHome } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import type { RecipientRow } from "../store/tables.ts";
import { phrase } from "../words/phrase.ts";
import { addNotice } from "./notices.ts";

export function recipientsOfAction(db: Db, actionId: string): Promise<RecipientRow[]> {
  return db.selectFrom("recipients").selectAll().where("actionId", "=", actionId).execute();
}

/** Whether a person is, or was, among those who may decide one of a run's Actions. */
export async function wasAsked(db: Db, person: string, runId: string): Promise<boolean> {
  const rows = db.selectFrom("actions").innerJoin("recipients", "actionId", "actions.id").select("actionId");
  return !!(await rows.where("runId", "=", runId).where("recipients.person", "=", person).executeTakeFirst());
}

/** Someone who stays a recipient stays told. */
export async function setRecipients(tx: Tx, actionId: string, wanted: Recipient[]): Promise<void> {
  const present = await recipientsOfAction(tx.db, actionId);
  const isIn = (list: Recipient[], { person }: Recipient): boolean =>
    list.some((other) => other.person === person);
  for (const { person } of present.filter((recipient) => !isIn(wanted, recipient))) {
    await tx.db
      .deleteFrom("recipients")
      .where("actionId", "=", actionId)
      .where("person", "=", person)
      .execute();
    await refreshHome(tx, person);
  }
  for (const recipient of wanted) {
    await tx.db
      .insertInto("recipients")
      .values({ ...recipient, actionId, waiting: 1, since: tx.now })
      .onConflict((row) => row.columns(["actionId", "person"]).doUpdateSet(recipient))
      .execute();
    if (!isIn(present, recipient)) await refreshHome(tx, recipient.person);
  }
}

export async function releaseRecipients(tx: Tx, actionId: string): Promise<void> {
  const released = await tx.db
    .updateTable("recipients")
    .set({ waiting: 0 })
    .where("actionId", "=", actionId)
    .returning("person")
    .execute();
  for (const { person } of released) await refreshHome(tx, person);
}

/** After a change to the configuration, or to who can be reached. */
export async function readdressAll(tx: Tx): Promise<void> {
  await tx.db.updateTable("actions").set({ addressed: 0 }).where("status", "=", "waiting").execute();
  tx.wake("attention");
}

export async function addressActions(tx: Tx, directory: Directory): Promise<void> {
  const actions = await tx.db
    .selectFrom("actions")
    .innerJoin("runs", "runs.id", "runId")
    .select(["actions.id", "actions.status", "owner", "channel", "trigger"])
    // A literal, because a bound value would keep the query from using the partial index.
    .where(sql<boolean>`addressed = 0`)
    .execute();
  for (const action of actions) {
    await tx.db.updateTable("actions").set({ addressed: 1 }).where("id", "=", action.id).execute();
    if (action.status !== "waiting") continue;
    const recipients = recipientsOf(action, directory);
    await setRecipients(tx, action.id, recipients);
    const standIn = recipients.find(({ role }) => role === "stand-in");
    if (standIn) await noteHandedOver(tx, action.owner, standIn.person);
  }
}

export function noteHandedOver(tx: Tx, from: string, to: string): Promise<void> {
  return addNotice(tx, { person: to, kind: "service", subject: from, cause: phrase("handedOver") }, 0);
}
