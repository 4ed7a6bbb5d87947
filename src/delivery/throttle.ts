// How fast one kind of call may go to one platform. Pure: the times are arguments, in elapsed milliseconds.
//
// Slack does not publish its limit on posts, and a refusal does not say whose limit was met. So both are learned:
//
// 1. Calls go as fast as they can until the platform says "later".
// 2. That holds back only the chat that was refused, for as long as the platform asks.
// 3. If two chats are refused that had not just been written to, the limit is the whole app's. Every chat then waits,
//    and afterwards calls go one at a time until one is accepted.
// 4. From then on calls are spaced at the rate that the platform accepted. The spacing shrinks, slowly at first, so
//    that a wrong guess or a limit that has been lifted is soon forgotten.

import { backoff, MINUTE, SECOND } from "../lib/clock.ts";

/** Enough for 160 calls a second at 200 ms each. */
export const MOST_AT_ONCE = 32;
/** Room that ordinary messages cannot take. */
const KEPT_FOR_URGENT = 8;

/** A chat that took a message, or was held back, this recently is probably at its own limit, which is counted by the second. */
const JUST_WRITTEN_MS = 1.5 * SECOND;
/** Two refusals that are further apart, with a call accepted in between, are taken to be unrelated. */
const RELATED_MS = 10 * SECOND;
/** The lowest limit of any platform is 50 calls a minute. */
const WIDEST_GAP_MS = MINUTE / 50;

export class Throttle {
  #underWay = 0;
  /** The chats whose last call was refused, and when each may be tried again. */
  readonly #heldUntil = new Map<string, number>();
  /** The calls of the last minute, oldest first. */
  readonly #accepted: { chat: string; at: number }[] = [];
  /** The last refusal that its chat's own limit does not explain. */
  #suspect: { chat: string; at: number; isLatestCall: boolean } | undefined;
  #pausedUntil = -Infinity;
  /** How many pauses there have been since a call was accepted. */
  #pauses = 0;
  /** `since` is the end of the first pause. The calls before it used an allowance for bursts, and say little. */
  #pace: { gapMs: number; since: number } | undefined;
  #nextTurnAt = -Infinity;

  /** When the next call may start. Infinity means when another has ended. An urgent call does not wait its turn. */
  opensAt(isUrgent: boolean): number {
    const most = (this.#pauses > 0 ? 1 : MOST_AT_ONCE) + (isUrgent ? KEPT_FOR_URGENT : 0);
    if (this.#underWay >= most) return Infinity;
    return isUrgent ? this.#pausedUntil : Math.max(this.#pausedUntil, this.#nextTurnAt);
  }

  isPaused(now: number): boolean {
    return this.#pausedUntil > now;
  }

  chatOpensAt(chat: string): number {
    return this.#heldUntil.get(chat) ?? -Infinity;
  }

  start(now: number): void {
    this.#underWay++;
    const gapMs = this.#gapAt(now);
    if (gapMs < 1) this.#pace = undefined;
    // Counted from when the turn came, so that timers which fire late do not add up.
    else this.#nextTurnAt = (now - this.#nextTurnAt < gapMs ? this.#nextTurnAt : now) + gapMs;
  }

  end(): void {
    this.#underWay--;
  }

  noteAccepted(chat: string, now: number): void {
    this.#heldUntil.delete(chat);
    this.#accepted.push({ chat, at: now });
    while ((this.#accepted[0]?.at ?? now) < now - MINUTE) this.#accepted.shift();
    if (this.#suspect) this.#suspect.isLatestCall = false;
    // One that was under way when the pause began does not show that the platform takes calls again.
    if (!this.isPaused(now)) this.#pauses = 0;
  }

  /** `retryAfterMs` is what the platform asked for, if it is limiting the rate and not just out of reach. */
  noteRefused(chat: string, now: number, waitMs: number, retryAfterMs?: number): void {
    const wasJustHeld = now - this.chatOpensAt(chat) < JUST_WRITTEN_MS;
    this.#heldUntil.set(chat, now + waitMs);
    if (this.isPaused(now)) return;
    if (this.#accepted.some((call) => call.chat === chat && now - call.at < JUST_WRITTEN_MS)) return;
    if (wasJustHeld && this.#pauses === 0) return;

    const other = this.#suspect;
    this.#suspect = { chat, at: now, isLatestCall: true };
    if (!other || other.chat === chat || !(other.isLatestCall || now - other.at < RELATED_MS)) return;
    this.#suspect = undefined;
    this.#pauses++;
    this.#pausedUntil = now + (retryAfterMs ?? backoff(this.#pauses, MINUTE));
    if (retryAfterMs !== undefined) this.#learnPace(now);
  }

  #learnPace(now: number): void {
    const from = Math.max(this.#pace?.since ?? -Infinity, now - MINUTE);
    const calls = this.#accepted.filter(({ at }) => at >= from);
    const [first] = calls;
    if (!first) return;
    const gapMs = Math.min((this.#pausedUntil - first.at) / calls.length, WIDEST_GAP_MS);
    this.#pace = { gapMs, since: this.#pace?.since ?? this.#pausedUntil };
  }

  /** A tenth faster after a minute with no pause, nearly twice as fast after two, and 13 times after five. */
  #gapAt(now: number): number {
    if (!this.#pace) return 0;
    return this.#pace.gapMs / (1 + 0.1 * ((now - this.#pausedUntil) / MINUTE) ** 3);
  }
}
