// Gathers what the planner needs to know about one person.

import { sql } from "kysely";
import { isChannel, type Person } from "../config/config.ts";
import { ADDRESSEE } from "../inbox/people.ts";
import { MOST_PRESSING } from "../inbox/views.ts";
import { DAY, MINUTE } from "../lib/clock.ts";
import { startOfDay } from "../policy/calendar.ts";
import type { Db, Tx } from "../store/store.ts";
import type { MessageKind } from "../store/tables/index.ts";
import { HISTORY } from "./ping-timing.ts";
import { type Facts, type Plan, plan } from "./planner.ts";

export async function planFor(tx: Tx, person: Person): Promise<Plan> {
  const facts = await factsFor(tx, person);
  if (facts) return plan(person, facts, tx.now);
  return {
    urgent: false,
    reply: [],
    letters: false,
    digest: false,
    ping: false,
    held: [],
    reviewAt: tx.now + DAY,
  };
}

/**
 * Undefined for someone to whom nothing is sent. Locks the person's row first, so that two planners cannot both
 * spend the last ping.
 */
export async function factsFor(tx: Tx, person: Person): Promise<Facts | undefined> {
  const { db, now } = tx;
  const { digestHandledAt, absence, awayUntil } = await db
    .updateTable("people")
    .set((eb) => ({ digestHandledAt: eb.ref("digestHandledAt") }))
    .where("id", "=", person.id)
    .returning(["digestHandledAt", "absence", "awayUntil"])
    .executeTakeFirstOrThrow();
  if (absence === "gone") return undefined;

  const untold = await untoldActions(db, person.id);
  const ordinary = untold.filter(({ urgent }) => !urgent);
  const hasUrgent =
    ordinary.length < untold.length ||
    (await hasAny([newLetters(db, person.id, true), newNotices(db, person.id, true)]));
  const early = await earlyLetters(tx, person.id);
  const letterWantsPingAt = early.find(({ goesEarly }) => goesEarly === "with-ping")?.createdAt;
  const mayPing = ordinary.length > 0 || letterWantsPingAt !== undefined;
  const earliestThatCounts = Math.min(startOfDay(person, now), now - person.attention.gap);
  return {
    isAway: awayUntil !== null,
    hasUrgent,
    urgentSentAt: hasUrgent ? (await sentSince(tx, person.id, "urgent", now - MINUTE)).at(-1) : undefined,
    untold: ordinary.map(({ id, createdAt, risk, level, nudgedAt, replyWindowFor, replyWindowUntil }) => ({
      id,
      createdAt,
      pressing: risk === "high" || level > 0 || nudgedAt !== null,
      // Whoever decides in a channel looks there for the next card.
      replyWindowUntil: replyWindowFor === person.id || isChannel(person.id) ? replyWindowUntil : 0,
    })),
    hasFreeLetters: early.some(({ goesEarly }) => goesEarly === "free"),
    letterWantsPingAt,
    pings: await sentSince(tx, person.id, "ping", earliestThatCounts),
    history: mayPing ? await pressingHistory(db, person.id, now) : [],
    digestSentAt: (await sentSince(tx, person.id, "digest", now - 8 * DAY)).at(-1),
    digestHandledAt,
  };
}

/** With those that the person has been nudged about since. A nudge is never urgent, whatever it is about. */
export async function untoldActions(db: Db, person: string) {
  const actions = await actionsAskedOf(db, person)
    .innerJoin("runs", "runs.id", "actions.runId")
    .innerJoin("threads", "threads.id", "runs.threadId")
    .select([
      "actions.id",
      "risk",
      "urgent",
      "recipients.level",
      "since as createdAt",
      "recipients.toldAt",
      "nudgedAt",
      "replyWindowUntil",
      "replyWindowFor",
    ])
    .where((eb) =>
      eb("recipients.toldAt", "is", null).or(eb("nudgedAt", "is not", null).and("remindedAt", "is", null)),
    )
    .orderBy(MOST_PRESSING)
    .execute();
  return actions.map((action) =>
    action.toldAt === null
      ? action
      : { ...action, urgent: 0, replyWindowUntil: 0, createdAt: action.nudgedAt ?? action.createdAt },
  );
}

/** The waiting Actions that a person is to be told of, or has been. */
export function actionsAskedOf(db: Db, person: string) {
  return db
    .selectFrom("recipients")
    .innerJoin("actions", "actions.id", "actionId")
    .where("recipients.person", "=", person)
    .where("waiting", "=", 1)
    .where("quiet", "=", 0);
}

/** One that is replaced is no news, and goes in no message. */
export function newLetters(db: Db, person: string, urgentOnly = false) {
  const all = db
    .selectFrom("letters")
    .select("id")
    .where("readAt", "is", null)
    .where("digestId", "is", null)
    .where("replacedBy", "is", null);
  const letters = urgentOnly ? all.where("urgent", "=", 1) : all;
  return isChannel(person)
    ? letters.where("channel", "=", person)
    : letters.where("person", "=", person).where("channel", "is", null);
}

/**
 * The new letters of triggers with `deliver: now`, oldest first. Those that could not go within a day, and those
 * that were passed on from their owner, are left for the digest.
 */
export function earlyLetters({ db, now }: Tx, person: string) {
  return db
    .selectFrom("letters")
    .innerJoin("runs", "runs.id", "letters.runId")
    .select(["letters.id", "letters.createdAt", "goesEarly", "trigger", "replacedBy"])
    .where("readAt", "is", null)
    .where("digestId", "is", null)
    .where(isLetterFor(person))
    .where("goesEarly", "is not", null)
    .where("letters.createdAt", ">", now - DAY)
    .where("letters.person", "=", ADDRESSEE)
    .orderBy("letters.seq")
    .execute();
}

function isLetterFor(reader: string) {
  return isChannel(reader)
    ? sql<boolean>`letters.channel = ${reader}`
    : sql<boolean>`letters.person = ${reader} and letters.channel is null`;
}

export function newNotices(db: Db, person: string, urgentOnly = false) {
  const notices = db
    .selectFrom("notices")
    .select("subject")
    .where("digestId", "is", null)
    .where("person", "=", person);
  return urgentOnly ? notices.where("urgent", "=", 1) : notices;
}

export async function hasAny(
  queries: { limit(most: number): { executeTakeFirst(): Promise<unknown> } }[],
): Promise<boolean> {
  for (const query of queries) if (await query.limit(1).executeTakeFirst()) return true;
  return false;
}

async function sentSince({ db }: Tx, person: string, kind: MessageKind, time: number): Promise<number[]> {
  const rows = await db
    .selectFrom("messages")
    .select("sentAt")
    .where("person", "=", person)
    .where("kind", "=", kind)
    .where("sentAt", ">=", time)
    .where("state", "=", "sent")
    .orderBy("sentAt")
    .execute();
  return rows.map(({ sentAt }) => Number(sentAt));
}

/**
 * The Actions since `from` that competed for this person's pings. Leaves out urgent Actions, and those that
 * the person may decide but is not asked about.
 */
export function askingHistory(db: Db, person: string, from: number) {
  return db
    .selectFrom("recipients")
    .innerJoin("actions", "actions.id", "actionId")
    .innerJoin("runs", "runs.id", "actions.runId")
    .where("recipients.person", "=", person)
    .where("since", ">", from)
    .where("quiet", "=", 0)
    .where("urgent", "=", 0);
}

async function pressingHistory(db: Db, person: string, now: number): Promise<number[]> {
  const rows = await askingHistory(db, person, now - HISTORY.ms)
    .select("since")
    .where("since", "<=", now)
    .where((eb) => eb("risk", "=", "high").or("recipients.level", ">", 0))
    .orderBy("since", "desc")
    .limit(HISTORY.most)
    .execute();
  // Letters that ask for a ping compete for the same few.
  const letters = await db
    .selectFrom("letters")
    .select("createdAt")
    .where(isLetterFor(person))
    .where("goesEarly", "=", "with-ping")
    .where("createdAt", ">", now - HISTORY.ms)
    .where("createdAt", "<=", now)
    .orderBy("createdAt", "desc")
    .limit(HISTORY.most)
    .execute();
  return [...rows.map(({ since }) => since), ...letters.map(({ createdAt }) => createdAt)]
    .sort((a, b) => b - a)
    .slice(0, HISTORY.most);
}
