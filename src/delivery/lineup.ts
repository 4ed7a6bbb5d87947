// The outbox as queues in memory, so that finding the next message does not take longer when there are more.
// A chat is a person or a channel. It stands in a lane's queue with its next message for that lane, and with no other.

import { groupBy } from "../lib/collections.ts";
import type { Platform } from "../lib/platforms.ts";
import type { Queued } from "./queued.ts";
import { holdsBackLaterPosts } from "./retries.ts";

/** Platforms limit each of these calls separately. */
type Call = "post" | "update" | "view";
export type Lane = `${Platform} ${Call}`;

/** In the order in which they are served. */
const RANKS = ["urgent", "ordinary", "digest", "edit"] as const;
type Rank = (typeof RANKS)[number];

export interface Turn {
  message: Queued;
  platform: Platform;
  lane: Lane;
  rank: Rank;
}

interface Routes {
  /** Undefined if the message has nobody to go to. */
  platformOf(message: Queued): Platform | undefined;
  /** Until when a chat is held back in a lane. */
  heldUntil(lane: Lane, chat: string): number;
}

export class Lineup {
  readonly #queues = new Map(RANKS.map((rank) => [rank, new Map<Lane, Map<string, Turn>>()]));
  /** The chats that have something to send later, and all their messages. */
  readonly #waiting = new Map<string, { dueAt: number; messages: Queued[] }>();
  readonly #failing = new Map<Platform, Set<string>>();
  #nextDueAt = Infinity;

  constructor(private readonly routes: Routes) {}

  /** When a message that is not due yet will be. It may be too early, and is never too late. */
  get nextDueAt(): number {
    return this.#nextDueAt;
  }

  hasFailingPosts(platform: Platform): boolean {
    return !!this.#failing.get(platform)?.size;
  }

  /** Replaces all that is known of a chat. It keeps its place in any queue that it stays in. */
  set(chat: string, messages: Queued[], now: number): void {
    const routed = messages
      .toSorted((a, b) => a.seq - b.seq)
      .flatMap((message) => {
        const platform = this.routes.platformOf(message);
        if (!platform) return [];
        const lane = laneOf(message, platform);
        const dueAt = Math.max(message.notBefore, this.routes.heldUntil(lane, chat));
        return { message, platform, lane, dueAt };
      });

    const turns = nextTurns(routed, now);
    for (const [rank, lanes] of this.#queues)
      for (const [lane, queue] of lanes)
        if (!turns.some((turn) => turn.rank === rank && turn.lane === lane)) queue.delete(chat);
    for (const turn of turns) {
      const lanes = this.#queues.get(turn.rank);
      lanes?.set(turn.lane, (lanes.get(turn.lane) ?? new Map()).set(chat, turn));
    }

    const dueAt = routed.reduce(
      (first, each) => (each.dueAt > now ? Math.min(first, each.dueAt) : first),
      Infinity,
    );
    if (dueAt < Infinity) this.#waiting.set(chat, { dueAt, messages });
    else this.#waiting.delete(chat);
    this.#nextDueAt = Math.min(this.#nextDueAt, dueAt);

    for (const chats of this.#failing.values()) chats.delete(chat);
    for (const { message, platform } of routed)
      if (message.state !== "sent" && message.failures > 0)
        this.#failing.set(platform, (this.#failing.get(platform) ?? new Set()).add(chat));
  }

  /** Queues the messages whose time has come. */
  advance(now: number): void {
    if (now < this.#nextDueAt) return;
    this.#nextDueAt = Infinity;
    for (const [chat, { dueAt, messages }] of this.#waiting) {
      if (dueAt <= now) this.set(chat, messages, now);
      else this.#nextDueAt = Math.min(this.#nextDueAt, dueAt);
    }
  }

  /** The first turn of each queue whose chat is not busy, the most pressing first. */
  *heads(busy: { has(chat: string): boolean }): Generator<Turn> {
    for (const lanes of this.#queues.values())
      for (const queue of lanes.values())
        for (const [chat, turn] of queue) {
          if (busy.has(chat)) continue;
          yield turn;
          break;
        }
  }
}

function laneOf({ state, kind }: Queued, platform: Platform): Lane {
  if (state !== "sent") return `${platform} post`;
  return kind === "home" ? `${platform} view` : `${platform} update`;
}

/** For one chat, whose messages are oldest first: the next that is due in each lane. Only an urgent post overtakes. */
function nextTurns(routed: (Omit<Turn, "rank"> & { dueAt: number })[], now: number): Turn[] {
  return groupBy(routed, ({ lane }) => lane).flatMap((inLane): Turn | [] => {
    const due = inLane.filter(({ dueAt }) => dueAt <= now);
    const [first] = due;
    if (!first) return [];
    if (first.message.state === "sent") return { ...first, rank: "edit" };
    const urgent = due.find(({ message }) => message.kind === "urgent");
    if (urgent) return { ...urgent, rank: "urgent" };
    if (inLane.slice(0, inLane.indexOf(first)).some(({ message }) => holdsBackLaterPosts(message))) return [];
    // An answer that stands behind its person's digest must not wait for everyone else's too.
    const canWait = due.every(({ message }) => message.kind === "digest" && !message.hasNewAction);
    return { ...first, rank: canWait ? "digest" : "ordinary" };
  });
}
