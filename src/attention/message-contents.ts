// Decides what a message contains. This happens just before it is posted, so that a delayed message is never
// stale.

import type { Person } from "../config/config.ts";
import { storedDuties } from "../inbox/duties.ts";
import { heldUpActions } from "../inbox/held-up.ts";
import { refreshOwnersOf } from "../inbox/is-held-up.ts";
import { actionsWaitingFor, MOST_PRESSING } from "../inbox/views.ts";
import { recordActivity } from "../store/activity.ts";
import { replan } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import type { MessageRow } from "../store/tables/index.ts";
import { attachEarlyLetters } from "./early-letters.ts";
import { carryOver, leftOutLetters, leftOutNotices } from "./left-out.ts";
import { actionsAskedOf, hasAny, newLetters, newNotices, planFor, untoldActions } from "./planner-facts.ts";

/** Detaches the Actions, letters and notices that an earlier attempt to post attached. */
export async function emptyMessage(tx: Tx, { id }: MessageRow): Promise<void> {
  await tx.db.deleteFrom("messageActions").where("messageId", "=", id).execute();
  await tx.db.updateTable("letters").set({ digestId: null }).where("digestId", "=", id).execute();
  await tx.db.updateTable("notices").set({ digestId: null }).where("digestId", "=", id).execute();
}

/**
 * Attaches the message's contents. Returns false if there is nothing left to say, or the planner no longer
 * allows the message.
 */
export async function fillMessage(tx: Tx, message: MessageRow, person: Person): Promise<boolean> {
  const attach = async (ids: string[]): Promise<boolean> => (await attachActions(tx, message.id, ids)) > 0;
  switch (message.kind) {
    case "reply":
      return attach((await planFor(tx, person)).reply);
    case "ping": {
      if (!(await planFor(tx, person)).ping) return false;
      const hasLetters = await attachEarlyLetters(tx, message);
      const hasActions = await attach((await untoldActions(tx.db, person.id)).map(({ id }) => id));
      if (hasActions || hasLetters) await attachDutyNews(tx, message);
      return hasActions || hasLetters;
    }
    case "letters":
      return (await planFor(tx, person)).letters && attachEarlyLetters(tx, message);
    case "urgent": {
      if (!(await planFor(tx, person)).urgent) return false;
      await attach(await actionsForUrgentMessage(tx.db, person.id));
      await attachDutyNews(tx, message);
      await attachLettersAndNotices(tx, message, true);
      return true;
    }
    case "pending": {
      const waiting = actionsWaitingFor(tx.db, person.id)
        .clearSelect()
        .select("actions.id")
        .orderBy(MOST_PRESSING);
      await attach((await waiting.execute()).map(({ id }) => id));
      return true;
    }
    case "digest": {
      if (!(await planFor(tx, person)).digest) return false;
      const hasNews = await fillDigest(tx, message);
      if (!hasNews) await noteDigestHandled(tx, person.id, tx.now);
      return hasNews;
    }
    case "asked-digest":
      return fillDigest(tx, message);
    default:
      return true;
  }
}

/** The urgent ones, and then any that came with a hand-over, so that a hand-over is one message. */
async function actionsForUrgentMessage(db: Db, person: string): Promise<string[]> {
  const untold = await untoldActions(db, person);
  const handOvers = (await storedDuties(db)).flatMap((duty) => (duty.person === person ? duty.since : []));
  const passedOn = untold.filter(({ urgent, createdAt }) => !urgent && handOvers.includes(createdAt));
  return [...untold.filter(({ urgent }) => urgent), ...passedOn].map(({ id }) => id);
}

async function attachDutyNews({ db }: Tx, { id: digestId, person }: MessageRow): Promise<void> {
  await db
    .updateTable("notices")
    .set({ digestId })
    .where((eb) => eb.and({ digestId: null, person, kind: "duty" }))
    .execute();
}

async function fillDigest(tx: Tx, message: MessageRow): Promise<boolean> {
  if (!(await hasNews(tx.db, message.person, { isAsked: message.kind === "asked-digest" }))) return false;
  const asked = await actionsAskedOf(tx.db, message.person)
    .select("actions.id")
    .orderBy(MOST_PRESSING)
    .execute();
  await attachActions(
    tx,
    message.id,
    asked.map(({ id }) => id),
  );
  await carryOver(tx, message);
  await attachLettersAndNotices(tx, message, false);
  return true;
}

/** A letter or a notice goes in one message only. */
async function attachLettersAndNotices(
  { db }: Tx,
  { id: digestId, person }: MessageRow,
  urgentOnly: boolean,
): Promise<void> {
  await db
    .updateTable("letters")
    .set({ digestId })
    .where("id", "in", newLetters(db, person, urgentOnly))
    .execute();
  await db
    .updateTable("notices")
    .set({ digestId })
    .where("digestId", "is", null)
    .where("person", "=", person)
    .$if(urgentOnly, (query) => query.where("urgent", "=", 1))
    .execute();
}

/**
 * Whether there is cause for a digest. What an earlier one left out is cause for one more. After that it only rides
 * along, unless the person asks.
 */
export function hasNews(db: Db, person: string, { isAsked = false } = {}): Promise<boolean> {
  return hasAny([
    actionsAskedOf(db, person).select("actions.id"),
    heldUpActions(db, { owner: person }),
    newLetters(db, person),
    newNotices(db, person).where("kind", "!=", "left-out"),
    leftOutLetters(db, person).$if(!isAsked, (letters) => letters.where("carried", "=", 0)),
    leftOutNotices(db, person)
      .where("kind", "!=", "left-out")
      .$if(!isAsked, (notices) => notices.where("carried", "=", 0)),
  ]);
}

/**
 * The chat message to post under. That is the person's own follow-up, if this message is about its run alone.
 */
export async function parentMessageOf(
  db: Db,
  { id, kind, runId, person }: MessageRow,
): Promise<string | null> {
  if (!runId && kind !== "reply") return null;
  const shown = db
    .selectFrom("messageActions")
    .innerJoin("actions", "actions.id", "actionId")
    .select("runId")
    .where("messageId", "=", id);
  const runs = await db
    .selectFrom("runs")
    .select(["under", "owner"])
    .where("id", "in", runId ? [runId] : shown)
    .limit(2)
    .execute();
  return runs.length === 1 && runs[0]?.owner === person ? runs[0].under : null;
}

/**
 * Appends Actions after the existing ones, so that no button moves as someone reaches for it. Returns how
 * many were new.
 */
export async function attachActions(
  tx: Tx,
  messageId: string,
  actionIds: string[],
  { held = false } = {},
): Promise<number> {
  const present = await tx.db
    .selectFrom("messageActions")
    .select("actionId")
    .where("messageId", "=", messageId)
    .execute();
  const presentIds = new Set(present.map(({ actionId }) => actionId));
  const rows = actionIds
    .filter((actionId) => !presentIds.has(actionId))
    .map((actionId, index) => ({
      messageId,
      actionId,
      position: present.length + index,
      held: held ? (1 as const) : (0 as const),
    }));
  // In batches, because the database limits the number of values in one statement.
  for (let start = 0; start < rows.length; start += 1000) {
    await tx.db
      .insertInto("messageActions")
      .values(rows.slice(start, start + 1000))
      .execute();
  }
  return rows.length;
}

/**
 * Records that the platform accepted the message, so the person has been told of every Action that it shows
 * or counts.
 */
export async function noteTold(tx: Tx, message: MessageRow, sentAt: number): Promise<void> {
  const inMessage = tx.db.selectFrom("messageActions").select("actionId").where("messageId", "=", message.id);
  await tx.db
    .updateTable("actions")
    .set({ toldAt: sentAt })
    .where("id", "in", inMessage)
    .where("toldAt", "is", null)
    .execute();
  const newlyTold = tx.db
    .selectFrom("recipients")
    .select("actionId")
    .where("actionId", "in", inMessage)
    .where("person", "=", message.person)
    .where("toldAt", "is", null);
  // The escalation and expiry clocks of these Actions start now.
  await tx.db
    .updateTable("actions")
    .set({ routing: "clocks-due" })
    .where("routing", "=", "done")
    .where("id", "in", newlyTold)
    .execute();
  await tx.db
    .updateTable("recipients")
    .set({ toldAt: sentAt })
    .where("actionId", "in", newlyTold)
    .where("person", "=", message.person)
    .execute();
  await tx.db
    .updateTable("recipients")
    .set({ remindedAt: sentAt })
    .where("actionId", "in", inMessage)
    .where("person", "=", message.person)
    .where("nudgedAt", "is not", null)
    .where("remindedAt", "is", null)
    .execute();
  await refreshOwnersOf(tx, inMessage);
  if (message.kind === "digest") await noteDigestHandled(tx, message.person, sentAt);
  await recordActivity(tx, "message.sent", {
    person: message.person,
    messageId: message.id,
    kind: message.kind,
  });
  await replan(tx, message.person);
}

export async function noteDigestHandled(tx: Tx, person: string, digestHandledAt: number): Promise<void> {
  await tx.db.updateTable("people").set({ digestHandledAt }).where("id", "=", person).execute();
}
