// Who may decide each Action, and who has been told of it.

import { isDeepStrictEqual } from "node:util";
import type { Recipient } from "../policy/recipients.ts";
import { refreshCardsOfAction, refreshHome, replan } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import type { ActionRow, RecipientRow } from "../store/tables/index.ts";
import { refreshOwnersOf } from "./is-held-up.ts";

const UNTOUCHED = { snoozedUntil: null, nudgedAt: null, nudgedBy: null, remindedAt: null };

export function recipientsOfAction(db: Db, actionId: string): Promise<RecipientRow[]> {
  return db.selectFrom("recipients").selectAll().where("actionId", "=", actionId).execute();
}

/** Whether a person is, or was, among those who may decide one of a run's Actions. */
export async function wasAsked(db: Db, person: string, runId: string): Promise<boolean> {
  const rows = db.selectFrom("actions").innerJoin("recipients", "actionId", "actions.id").select("actionId");
  return !!(await rows.where("runId", "=", runId).where("recipients.person", "=", person).executeTakeFirst());
}

/**
 * Replaces an Action's recipients, and returns the new rows. Someone who remains a recipient stays told, or
 * snoozed.
 */
export async function setRecipients(tx: Tx, actionId: string, wanted: Recipient[]): Promise<RecipientRow[]> {
  const present = await recipientsOfAction(tx.db, actionId);
  for (const { person } of present) {
    if (wanted.some((recipient) => recipient.person === person)) continue;
    await tx.db
      .deleteFrom("recipients")
      .where("actionId", "=", actionId)
      .where("person", "=", person)
      .execute();
    await refreshCardsOfAction(tx, actionId, person);
    await refreshHome(tx, person);
  }
  const rows: RecipientRow[] = [];
  for (const recipient of wanted) {
    const before = present.find(({ person }) => person === recipient.person);
    const quiet = before?.snoozedUntil ? 1 : recipient.quiet;
    // A quiet recipient who is now asked has to be told, like a new recipient.
    const afresh = !before || (before.quiet && !quiet) ? { since: tx.now, toldAt: null } : before;
    const row: RecipientRow = { ...UNTOUCHED, ...afresh, ...recipient, quiet, actionId };
    rows.push(row);
    if (isDeepStrictEqual(row, before)) continue;
    await tx.db
      .insertInto("recipients")
      .values(row)
      .onConflict((same) => same.columns(["actionId", "person"]).doUpdateSet(row))
      .execute();
    await replan(tx, recipient.person);
    if (before?.waiting === row.waiting) continue;
    await refreshHome(tx, recipient.person);
    // They may still have a card from an earlier time as a recipient.
    if (present.length > 0) await refreshCardsOfAction(tx, actionId, recipient.person);
  }
  if (!isDeepStrictEqual(new Set(rows), new Set(present))) await refreshOwnersOf(tx, [actionId]);
  return rows;
}

export async function releaseRecipients(tx: Tx, actionId: string): Promise<void> {
  const released = await tx.db
    .updateTable("recipients")
    .set({ waiting: 0, snoozedUntil: null })
    .where("actionId", "=", actionId)
    .returning("person")
    .execute();
  for (const { person } of released) await refreshHome(tx, person);
}

/**
 * Marks every waiting Action to be routed again. Call it after a change to the configuration, or to who can
 * be reached.
 */
export async function rerouteAll(tx: Tx): Promise<void> {
  await tx.db.updateTable("actions").set({ routing: "due" }).where("status", "=", "waiting").execute();
  await replan(tx);
}

export async function reroute(tx: Tx, actionId: string, change: Partial<ActionRow> = {}): Promise<void> {
  await tx.db
    .updateTable("actions")
    .set({ ...change, routing: "due" })
    .where("id", "=", actionId)
    .execute();
  tx.wake("attention");
}

/** Forgets that these people were told of their waiting Actions, so that they are told again. */
export async function markAsUntold(tx: Tx, people: string[]): Promise<void> {
  await tx.db
    .updateTable("recipients")
    .set({ toldAt: null, since: tx.now })
    .where("person", "in", people)
    .where("waiting", "=", 1)
    .execute();
}
