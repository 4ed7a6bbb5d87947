// Decides what to send one person, and when. Pure: everything it knows is in its arguments.
//
// 1. Urgent news goes at any hour, at most once a minute.
// 2. An Action in a thread where the person has just been active goes at once, as a reply. It costs no ping.
// 3. The letter of a schedule with `deliver: now` goes outside quiet hours. It costs no ping either.
// 4. The daily digest goes when it is due, and covers all other Actions and letters.
// 5. Otherwise those Actions need a ping, as do the letters of other triggers with `deliver: now`. A ping respects
//    quiet hours, the daily budget and the gap between pings, and ping-timing.ts may delay it further.
// 6. Actions that cannot be sent yet are held, and the plan says when to plan again.
//
// A person who is away gets no letter, digest or ping.

import { earliest, HOUR, MINUTE } from "../lib/clock.ts";
import {
  bedtime,
  digestTimes,
  type Habits,
  isQuiet,
  nextWaking,
  startOfDay,
  todayAt,
} from "../policy/calendar.ts";
import { canSpare, pacedAt, type RestOfDay, wouldRunOutEarly } from "./ping-timing.ts";

interface Untold {
  id: string;
  /**
   * High risk, a question, an unknown outcome, an escalation or a nudge. Other Actions wait for a batch time, or share
   * a ping or digest.
   */
  pressing: boolean;
  createdAt: number;
  replyWindowUntil: number;
}

export interface Facts {
  isAway?: boolean;
  /** An urgent trigger has something to say. */
  hasUrgent?: boolean;
  urgentSentAt?: number | undefined;
  /** Waiting Actions that the person has not been told of, urgent ones apart. */
  untold: Untold[];
  /** A schedule with `deliver: now` has a new letter. */
  hasFreeLetters?: boolean;
  /** When the oldest new letter that asks for a ping was written. It is paced as a pressing Action is. */
  letterWantsPingAt?: number | undefined;
  /** When recent pings were sent, oldest first: today's, and at least the latest. */
  pings: number[];
  /** When this person's recent pressing Actions arrived. */
  history: number[];
  /** The last daily digest that was sent. */
  digestSentAt: number | undefined;
  /** The last time that a daily digest was sent, or found to have nothing in it. */
  digestHandledAt: number;
}

export interface Plan {
  urgent: boolean;
  /** Actions to send at once without spending a ping, because the person is active in their thread. */
  reply: string[];
  letters: boolean;
  digest: boolean;
  ping: boolean;
  /** Actions that must wait for a later ping or digest. */
  held: string[];
  /** When to plan again if nothing else happens. */
  reviewAt: number;
}

export function plan(person: Habits, facts: Facts, now: number): Plan {
  const reply = facts.untold.filter((action) => action.replyWindowUntil > now);
  const rest = facts.untold.filter((action) => action.replyWindowUntil <= now);
  const digestAt = facts.isAway ? Infinity : nextDigestAt(person, facts, now);
  const digest = digestAt <= now;
  const pingAt =
    digest || facts.isAway ? undefined : nextPingAt(person, { ...facts, untold: rest }, digestAt, now);
  const ping = pingAt !== undefined && pingAt <= now;
  const urgentAt = facts.hasUrgent ? (facts.urgentSentAt ?? -Infinity) + URGENT_GAP_MS : Infinity;
  const lettersAt = facts.hasFreeLetters && !facts.isAway ? nextWaking(person, now) : Infinity;
  const coming = [digestAt, pingAt, urgentAt, lettersAt, ...reply.map((action) => action.replyWindowUntil)];
  return {
    urgent: urgentAt <= now,
    reply: reply.map(({ id }) => id),
    letters: lettersAt <= now,
    digest,
    ping,
    held: digest || ping ? [] : rest.map(({ id }) => id),
    reviewAt: earliest(coming.filter((at) => at && at > now && at < Infinity)) ?? now + HOUR,
  };
}

const URGENT_GAP_MS = MINUTE;
const RETHINK_MS = 30 * MINUTE;

/**
 * A digest that is less than this late goes at once, even in quiet hours, since the person chose its time.
 */
const PUNCTUAL_MS = 30 * MINUTE;

function nextDigestAt(person: Habits, facts: Facts, now: number): number {
  const sentDay = facts.digestSentAt === undefined ? undefined : startOfDay(person, facts.digestSentAt);
  const isOwed = (time: number): boolean =>
    time > facts.digestHandledAt && startOfDay(person, time) !== sentDay;
  const last = first(digestTimes(person, now, -1), (time) => time <= now);
  const next = first(digestTimes(person, now, 1), (time) => time > now && isOwed(time));
  if (!isOwed(last)) return next;
  if (now - last < PUNCTUAL_MS) return now;
  // A missed digest goes as soon as the person is awake, unless the next digest is due within an hour of
  // that.
  const recovery = nextWaking(person, now);
  return next - recovery <= HOUR ? next : recovery;
}

/** When a ping may go, or when to think again; a time that is not in the future means now. */
function nextPingAt(person: Habits, facts: Facts, digestAt: number, now: number): number | undefined {
  if (facts.untold.length === 0 && facts.letterWantsPingAt === undefined) return undefined;
  if (isQuiet(person, now)) return nextWaking(person, now);

  const { pingsPerDay, gap } = person.attention;
  const tomorrow = startOfDay(person, now, 1);
  const midnight = startOfDay(person, now);
  const today = facts.pings.filter((time) => time >= midnight);
  const left = pingsPerDay - today.length;
  if (left <= 0) return tomorrow;
  // The digest is due within the hour, and will report these Actions without spending a ping.
  if (digestAt - now <= HOUR && Number.isFinite(left)) return undefined;

  const restOfDay = { now, left, bedtime: bedtime(person, now), history: facts.history };
  const pressing = facts.untold.filter((action) => action.pressing).map((action) => action.createdAt);
  const oldest = earliest([...pressing, facts.letterWantsPingAt]);
  const goesAtOnce = today.length === 0 && !wouldRunOutEarly(restOfDay, person.attention);
  const wantedAt = earliest([
    oldest === undefined ? undefined : goesAtOnce ? now : pacedAt(restOfDay, oldest, person.attention),
    batchAt(person, facts.untold, restOfDay),
    tomorrow,
  ]);
  // Fewer Actions are expected as the day goes on, so check again soon: the ping may be affordable earlier.
  if (oldest !== undefined && wantedAt && wantedAt > now + RETHINK_MS) return now + RETHINK_MS;
  return Math.max(wantedAt ?? now, (facts.pings.at(-1) ?? -Infinity) + gap);
}

/**
 * Today's first batch time that is not before the oldest untold medium Action, and at which a ping can be
 * spared.
 */
function batchAt(person: Habits, untold: Untold[], restOfDay: RestOfDay): number | undefined {
  const oldest = earliest(untold.filter((action) => !action.pressing).map((action) => action.createdAt));
  if (oldest === undefined) return undefined;
  return earliest(
    person.attention.batchAt
      .map((minutes) => todayAt(person, restOfDay.now, minutes))
      .filter((at) => at >= oldest && canSpare({ ...restOfDay, now: at })),
  );
}

function first(times: Generator<number, never>, wanted: (time: number) => boolean): number {
  for (;;) {
    const { value } = times.next();
    if (wanted(value)) return value;
  }
}
