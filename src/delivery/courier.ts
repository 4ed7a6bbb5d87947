// Empties the outbox. Many chats are sent to at once, and each chat one message at a time, so that its messages stay in
// order and the post and the edits of one card never race.
//
// 1. lineup.ts keeps the outbox as queues: urgent posts, then other posts, then digests, then edits of posted cards.
// 2. throttle.ts says when each platform will take another call.
// 3. sender.ts sends one message, and records what became of it.
//
// A pass only starts messages, and never waits for a platform. So a post that hangs holds back its own chat alone.

import { type Config, findReader, type Person } from "../config/config.ts";
import type { Health } from "../inbox/health.ts";
import { backoff, earliest, MINUTE, SECOND } from "../lib/clock.ts";
import { groupBy } from "../lib/collections.ts";
import type { Pass } from "../lib/loop.ts";
import type { Platform } from "../lib/platforms.ts";
import { Buzzer } from "./buzzer.ts";
import { destinationOf } from "./destinations.ts";
import { type CourierDeps, FileCourier } from "./file-courier.ts";
import { type Lane, Lineup, type Turn } from "./lineup.ts";
import { Outages } from "./outages.ts";
import { type Queued, queuedMessages } from "./queued.ts";
import { Sender } from "./sender.ts";
import { Throttle } from "./throttle.ts";

/** An outbox that is longer than this is read whole only once in a while. New messages are still seen at once. */
const SHORT_OUTBOX = 100;
const REREAD_MS = SECOND;
const CHATS_AT_A_TIME = 500;

export class Courier {
  readonly #outages: Outages;
  readonly #sender: Sender;
  readonly #files: FileCourier;
  readonly #throttles = new Map<Lane, Throttle>();
  /** By chat. A chat stays here until its messages have been read again. */
  readonly #sending = new Map<string, { platform: Platform; done: Promise<void>; isDone: boolean }>();
  #lineup = this.#newLineup();
  #lastRead: { at: number; size: number; config: Config } | undefined;
  #lastSeq = 0;
  #isStale = true;
  /** The store has failed, so that not even a failure could be recorded. */
  #fault: { error: unknown } | undefined;
  #rest = { faults: 0, until: -Infinity };
  #stopped = false;

  constructor(
    private readonly deps: CourierDeps & { health: Health },
    private readonly wake: () => void,
  ) {
    this.#outages = new Outages(deps);
    this.#sender = new Sender(deps, this.#outages);
    this.#files = new FileCourier(deps);
  }

  get isIdle(): boolean {
    return [...this.#sending.values()].every(({ isDone }) => isDone);
  }

  /** Files and buzzes each have a loop of their own, by that name, so that an upload that hangs holds back nothing else. */
  get sidePasses(): [string, Pass][] {
    const buzzer = new Buzzer(this.deps);
    const buzzing: [string, Pass] = ["buzzer", () => buzzer.pass(() => this.#stopped)];
    return [["file courier", () => this.#sendFiles()], ...(this.deps.adapters.feishu ? [buzzing] : [])];
  }

  /** Call it when something other than the courier may have changed the outbox. */
  noteChange(): void {
    this.#isStale = true;
    this.#rest.until = -Infinity;
  }

  /** Starts the next message, if one may go, and returns when to run again. */
  async pass(): Promise<number | undefined> {
    const { clock } = this.deps;
    const fault = this.#fault;
    this.#fault = undefined;
    if (fault) throw fault.error;
    if (this.#stopped) return undefined;
    if (this.#rest.until > clock.elapsed()) return this.#timeAt(this.#rest.until);

    const rereadAt = await this.#read();
    if (this.#stopped) return undefined;
    this.#lineup.advance(clock.now());
    const times = [rereadAt, this.#lineup.nextDueAt];
    for (const turn of this.#lineup.heads(this.#sending)) {
      const opensAt = this.#throttleOf(turn.lane).opensAt(turn.rank === "urgent");
      if (opensAt <= clock.elapsed()) {
        this.#start(turn);
        // One for each pass, so that the event loop turns in between.
        this.wake();
        return undefined;
      }
      times.push(this.#timeAt(opensAt));
    }
    return earliest([...times, ...(await this.#reviewOutages())].filter((time) => time !== Infinity));
  }

  /** Resolves when the messages that are being sent are finished. The rest stay in the outbox. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#sending.values()].map(({ done }) => done));
  }

  /** Brings the lineup up to date, and returns when to do so again if it is not wholly. */
  async #read(): Promise<number | undefined> {
    const { store, clock, config } = this.deps;
    const done = [...this.#sending].flatMap(([chat, { isDone }]) => (isDone ? chat : []));
    const last = this.#lastRead;
    const rereadAt = last && last.size > SHORT_OUTBOX ? last.at + REREAD_MS : -Infinity;
    if (last?.config !== config() || (this.#isStale && rereadAt <= clock.elapsed())) await this.#readAll();
    else {
      const outbox = queuedMessages(store.db);
      const added = this.#isStale
        ? await outbox.where("seq", ">", this.#lastSeq).orderBy("seq").execute()
        : [];
      for (const chat of new Set([...done, ...added.map(({ person }) => person)]))
        this.#lineup.set(chat, await outbox.where("person", "=", chat).execute(), clock.now());
      this.#lastSeq = added.at(-1)?.seq ?? this.#lastSeq;
      last.size += added.length - done.length;
    }
    for (const chat of done) this.#sending.delete(chat);
    return this.#isStale ? this.#timeAt(rereadAt) : undefined;
  }

  async #readAll(): Promise<void> {
    const { store, clock, config } = this.deps;
    const readUnder = config();
    this.#isStale = false;
    this.#lastRead = undefined;
    const all = await queuedMessages(store.db).orderBy("seq").execute();
    // Messages that have failed go last, so that the same few are not the only ones to be tried.
    all.sort((a, b) => a.notBefore - b.notBefore);
    this.#lineup = this.#newLineup();
    let count = 0;
    for (const messages of groupBy(all, ({ person }) => person)) {
      this.#lineup.set(messages[0].person, messages, clock.now());
      if (++count % CHATS_AT_A_TIME === 0) await new Promise(setImmediate);
    }
    this.#lastSeq = all.reduce((highest, { seq }) => Math.max(highest, seq), this.#lastSeq);
    this.#lastRead = { at: clock.elapsed(), size: all.length, config: readUnder };
  }

  #start({ message, platform, lane }: Turn): void {
    const { clock } = this.deps;
    const throttle = this.#throttleOf(lane);
    const person = this.#readerOf(message);
    const send = async (): Promise<void> => {
      throttle.start(clock.elapsed());
      try {
        if (person) await this.#sender.send(message, { person, platform, throttle, lastSeq: this.#lastSeq });
        this.#rest.faults = 0;
      } catch (error) {
        this.#fault = { error };
        if (this.#rest.until <= clock.elapsed())
          this.#rest.until = clock.elapsed() + backoff(++this.#rest.faults, MINUTE);
      }
      throttle.end();
    };
    const done = send().then(() => {
      sending.isDone = true;
      this.wake();
    });
    const sending = { platform, done, isDone: false };
    this.#sending.set(message.person, sending);
  }

  async #reviewOutages(): Promise<(number | undefined)[]> {
    const busy = new Set([...this.#sending.values()].map(({ platform }) => platform));
    const times = [];
    for (const platform of Object.keys(this.deps.adapters) as Platform[])
      if (!busy.has(platform) && !this.#lineup.hasFailingPosts(platform))
        times.push(await this.#outages.review(platform, this.deps.clock.now()));
    return times;
  }

  async #sendFiles(): Promise<number | undefined> {
    while (!this.#stopped) {
      const deliveries = await this.#files.outstanding();
      const next = deliveries.find(({ dueAt }) => dueAt <= this.deps.clock.now());
      if (!next) return earliest(deliveries.map(({ dueAt }) => dueAt));
      await this.#files.deliver(next);
    }
    return undefined;
  }

  #newLineup(): Lineup {
    return new Lineup({
      platformOf: (message) => this.#platformOf(message),
      heldUntil: (lane, chat) => this.#timeAt(this.#throttleOf(lane).chatOpensAt(chat)),
    });
  }

  /** The cards of someone who has been removed are still closed. */
  #readerOf({ person: id, state }: Queued): Person | undefined {
    const config = this.deps.config();
    return findReader(config, id) ?? (state === "sent" ? { ...config.admin, id, admin: false } : undefined);
  }

  /** A message that has been posted, or may have been, stays with that platform even if its person moves. */
  #platformOf(message: Queued): Platform | undefined {
    const { adapters } = this.deps;
    const { state, platform } = message;
    const person = this.#readerOf(message);
    if (!person) return undefined;
    return state !== "unsent" && platform && adapters[platform]
      ? platform
      : destinationOf(person, adapters).platform;
  }

  #throttleOf(lane: Lane): Throttle {
    const throttle = this.#throttles.get(lane) ?? new Throttle();
    this.#throttles.set(lane, throttle);
    return throttle;
  }

  /** Throttles count in elapsed time, which setting the clock does not move. */
  #timeAt(elapsed: number): number {
    const { clock } = this.deps;
    const leftMs = Math.ceil(elapsed - clock.elapsed());
    return leftMs > 0 ? clock.now() + leftMs : 0;
  }
}
