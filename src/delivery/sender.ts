// Sends one message of the outbox, and records what became of it.
//
// 1. Before a post, decide what the message contains and store it as "unsure". After the platform accepts it,
//    store it as "sent" and record that the person was told.
// 2. A message that is still "unsure" on a later try may have been posted already. Search the chat for it
//    before posting again.
// 3. After a failure, retries.ts decides whether and when to try again.

import { noteAnswerShown, noteShown } from "../attention/left-out.ts";
import {
  emptyMessage,
  fillMessage,
  noteDigestHandled,
  noteTold,
  parentMessageOf,
} from "../attention/message-contents.ts";
import type { Room } from "../cards/layout/room.ts";
import { DeliveryError } from "../cards/seam/adapter.ts";
import { findReader, type Person } from "../config/config.ts";
import { sendAttachments } from "../inbox/attachments.ts";
import type { AddFaults, Health } from "../inbox/health.ts";
import { addNotice } from "../inbox/notices.ts";
import type { Reading } from "../inbox/outlook.ts";
import { isGone, noteAbsent } from "../inbox/people.ts";
import { SECOND } from "../lib/clock.ts";
import type { Platform } from "../lib/platforms.ts";
import { serially } from "../lib/serially.ts";
import { nextWaking } from "../policy/calendar.ts";
import { REPLY_WINDOW_MS, replyWindowUntil } from "../runs/reply-window.ts";
import { outstandingMessages, replan } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import type { MessageRow } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { composeForSending } from "./compose.ts";
import { destinationOf } from "./destinations.ts";
import { postWithFallbacks, updateWithFallbacks } from "./fallbacks.ts";
import type { CourierDeps } from "./file-courier.ts";
import type { Outages } from "./outages.ts";
import type { Queued } from "./queued.ts";
import { asDeliveryError, OUTAGE_MS, planRetry, shouldStopSearchingForPost } from "./retries.ts";
import type { Throttle } from "./throttle.ts";

/** How long digests that were queued together share one survey of what is unwell. */
const SURVEY_LASTS_MS = 10 * SECOND;

interface Route {
  person: Person;
  platform: Platform;
  throttle: Throttle;
  /** The newest message in the outbox. */
  lastSeq: number;
}

export class Sender {
  #survey: { at: number; upToSeq: number; addFaults: Promise<AddFaults> } | undefined;
  /** Platforms that limit searches for lost posts, and until when, in elapsed time. */
  readonly #searchLimits = new Map<Platform, { until: number; cause: string }>();

  constructor(
    private readonly deps: CourierDeps & { health: Health },
    private readonly outages: Outages,
  ) {}

  /** Does nothing if the message has changed since it was queued. Throws only if the store fails. */
  async send({ id, state, notBefore }: Queued, route: Route): Promise<void> {
    const message = await outstandingMessages(this.deps.store.db)
      .selectAll()
      .where((eb) => eb.and({ id, state, notBefore }))
      .executeTakeFirst();
    if (message) await this.#deliver(message, route).catch((error) => this.#failed(message, route, error));
  }

  /**
   * Only one ordinary message at a time stands in line for the store, and the event loop turns in between. Otherwise
   * a click, or an urgent message, would wait for the writes of all that are under way.
   */
  #write<T>({ kind }: MessageRow, work: (tx: Tx) => Promise<T>): Promise<T> {
    const write = (): Promise<T> => this.deps.store.write(work);
    return kind === "urgent" ? write() : serially(this, () => new Promise(setImmediate).then(write));
  }

  async #deliver(message: MessageRow, route: Route): Promise<void> {
    const { person, platform } = route;
    if (message.state === "sent") return this.#update(message, route);
    if (message.state === "unsure" && (await this.#recoverLostPost(message))) return;
    if (destinationOf(person, this.deps.adapters).platform === platform) return this.#post(message, route);
    // The person has moved to another platform, in whose queue the message goes from here.
    await this.#write(message, (tx) => change(tx, message, { state: "unsent" }));
  }

  /** A survey tries every server, which is too much to do for each of a thousand digests. */
  #surveyFor({ seq, failures }: MessageRow, lastSeq: number): Promise<AddFaults> {
    const { clock, health } = this.deps;
    const last = this.#survey;
    if (last && seq <= last.upToSeq && failures === 0 && clock.elapsed() - last.at < SURVEY_LASTS_MS)
      return last.addFaults;
    this.#survey = { at: clock.elapsed(), upToSeq: lastSeq, addFaults: health.surveyForDigests() };
    return this.#survey.addFaults;
  }

  async #post(message: MessageRow, { person, throttle, lastSeq }: Route): Promise<void> {
    const { store, adapters, secrets, clock } = this.deps;
    const { platform, adapter, address } = destinationOf(person, adapters);
    const addFaults = message.kind === "digest" ? await this.#surveyFor(message, lastSeq) : undefined;
    const envelope = await this.#write(message, async (tx) => {
      // The file was saved while this waited its turn, so the address may be someone else's. The next round has the new one.
      if (findReader(this.deps.config(), person.id) !== person) return undefined;
      if (throttle.isPaused(clock.elapsed()) || (await hasChanged(tx, message))) return undefined;
      await addFaults?.(tx, person.id);
      await emptyMessage(tx, message);
      const notBefore = await earliestPostTime(tx, message, person);
      if (notBefore !== "never" && notBefore > tx.now)
        return change(tx, message, { state: "unsent", notBefore, failures: 0 });
      if (notBefore === "never" || !(await fillMessage(tx, message, person))) return discard(tx, message);
      const under = await parentMessageOf(tx.db, message);
      await change(tx, message, { state: "unsure", platform, address, under, sentAt: tx.now });
      return { to: address, key: message.id, under: under ?? undefined };
    });
    if (!envelope) return;

    const { build, shownIn } = await composeForSending(
      store.db,
      message,
      { ...this.#reading(person), isTelling: true },
      secrets,
    );
    let refusal = "";
    const onRefusal = (cause: string): void => {
      refusal = cause;
      this.#logRefusal(person, cause);
    };
    const beforePost = async (room: Room | undefined): Promise<void> => {
      if (shownIn)
        await this.#write(message, (tx) =>
          noteShown(tx, message.id, room ? shownIn(room) : { letters: [], notices: [] }),
        );
      else if (message.kind === "answer")
        await this.#write(message, (tx) => noteAnswerShown(tx, message, !!room));
    };
    const posted = await postWithFallbacks(adapter, envelope, build, onRefusal, beforePost);
    throttle.noteAccepted(person.id, clock.elapsed());
    await this.#write(message, async (tx) => {
      await change(tx, message, { ...posted, state: "sent", sentAt: tx.now });
      await markShown(tx, message);
      await noteTold(tx, message, tx.now);
      await sendFilesAfter(tx, message, platform, posted.ref);
      // For the buzzer.
      if (message.kind === "urgent") tx.wake("outbox");
      if (posted.plain) await this.#noteForAdmin(tx, message, phrase("sentAsText", refusal));
      await this.outages.end(tx, platform);
    });
  }

  /**
   * Searches the chat for a post whose response was lost, and marks the message as sent if it is there. The
   * message stays in the outbox for an edit, because its contents may have changed since.
   */
  async #recoverLostPost(message: MessageRow): Promise<boolean> {
    const { adapters, clock } = this.deps;
    const { id, platform, address, under, sentAt } = message;
    if (!platform || !address || sentAt === null) return false;
    const limit = this.#searchLimits.get(platform);
    if (limit && limit.until > clock.elapsed())
      throw new DeliveryError("unsure", limit.cause, Math.ceil(limit.until - clock.elapsed()));
    const ref = await adapters[platform]?.find(address, id, sentAt, under ?? undefined).catch((error) => {
      const { fault, message: cause, retryAfterMs } = asDeliveryError(error);
      if (retryAfterMs) this.#searchLimits.set(platform, { until: clock.elapsed() + retryAfterMs, cause });
      if (shouldStopSearchingForPost(message, fault, retryAfterMs)) return undefined;
      throw new DeliveryError("unsure", cause, retryAfterMs);
    });
    if (!ref) return false;
    await this.#write(message, async (tx) => {
      await change(tx, message, { state: "sent", ref, failures: 0 });
      await noteTold(tx, message, sentAt);
      await sendFilesAfter(tx, message, platform, ref);
      await this.outages.end(tx, platform);
    });
    return true;
  }

  async #update(message: MessageRow, { person, throttle }: Route): Promise<void> {
    const { store, adapters, secrets, clock } = this.deps;
    const { ref, platform, plain, kind } = message;
    const adapter = platform && adapters[platform];
    if (adapter && ref && !plain && kind !== "opened") {
      const { build, shownIn } = await composeForSending(store.db, message, this.#reading(person), secrets);
      const room = await updateWithFallbacks(
        adapter,
        ref,
        kind === "home" ? "view" : "message",
        build,
        (cause) => this.#logRefusal(person, cause),
      );
      throttle.noteAccepted(person.id, clock.elapsed());
      // An edit may have less room than the post had.
      if (shownIn) await this.#write(message, (tx) => noteShown(tx, message.id, shownIn(room)));
    }
    await this.#write(message, (tx) => markShown(tx, message));
  }

  #reading(reader: Person): Reading {
    return { config: this.deps.config(), reader, now: this.deps.clock.now() };
  }

  #logRefusal(person: Person, cause: string): void {
    this.deps.log.warn({ person: person.id, cause }, "A card was refused, and goes in a plainer form");
  }

  async #failed(message: MessageRow, { person, platform, throttle }: Route, error: unknown): Promise<void> {
    const { clock, log, secrets } = this.deps;
    const { fault, message: words, retryAfterMs } = asDeliveryError(error);
    const cause = secrets.mask(words);
    const { retryInMs, noteForAdmin } = planRetry(message, fault, retryAfterMs);
    const notBefore = clock.now() + (retryInMs ?? 0);
    // The wait that comes with "unsure" is for another kind of call, such as a search, and must not hold back posts.
    if (fault === "later") throttle.noteRefused(person.id, clock.elapsed(), retryInMs ?? 0, retryAfterMs);
    log.warn(
      { person: message.person, kind: message.kind, fault, cause, retryInMs },
      "A message was not delivered",
    );

    await this.#write(message, async (tx) => {
      await change(tx, message, { failures: message.failures + 1, failure: cause, notBefore });
      if (message.state !== "sent") {
        if (fault !== "unsure") {
          await change(tx, message, { state: "unsent" });
          await emptyMessage(tx, message);
        }
        if (fault === "unreachable") await noteAbsent(tx, [person.id], "gone", cause);
        else if (fault !== "refused") await this.outages.noteFailure(tx, platform, cause);
      }
      if (retryInMs === undefined) await giveUp(tx, message);
      if (noteForAdmin)
        await this.#noteForAdmin(
          tx,
          message,
          phrase(fault === "unreachable" ? "recipientGone" : "undelivered", cause),
        );
    });
  }

  #noteForAdmin(tx: Tx, { person }: MessageRow, cause: Phrase): Promise<void> {
    return addNotice(tx, { person: this.deps.config().admin.id, kind: "service", subject: person, cause }, 0);
  }
}

/** A change of configuration may have deleted the message, or an earlier leader sent it, since it was read. */
async function hasChanged({ db }: Tx, { id, state, platform }: MessageRow): Promise<boolean> {
  const stored = await db
    .selectFrom("messages")
    .select(["state", "platform"])
    .where("id", "=", id)
    .executeTakeFirst();
  return stored?.state !== state || stored.platform !== platform;
}

/** Queues an answer's attachments, to be posted under the answer. */
async function sendFilesAfter(
  tx: Tx,
  { kind, runId, person }: MessageRow,
  platform: Platform,
  under: string,
): Promise<void> {
  if (kind === "answer" && runId && platform !== "local") await sendAttachments(tx, { runId, person, under });
}

/**
 * When a message may be posted. Messages that the planner has timed go now. A message that the person asked
 * for also goes now while their reply window is open, and otherwise waits for quiet hours to end. If it is
 * long overdue it is dropped, and the digest carries the news.
 */
async function earliestPostTime(
  tx: Tx,
  { kind, runId, createdAt }: MessageRow,
  person: Person,
): Promise<number | "never"> {
  if (await isGone(tx.db, person.id)) return "never";
  if (kind === "ping" || kind === "reply" || kind === "digest" || kind === "urgent") return tx.now;
  const presentUntil = runId ? await replyWindowUntil(tx.db, runId) : createdAt + REPLY_WINDOW_MS;
  if (presentUntil > tx.now) return tx.now;
  return tx.now - nextWaking(person, createdAt) > OUTAGE_MS ? "never" : nextWaking(person, tx.now);
}

async function giveUp(tx: Tx, message: MessageRow): Promise<void> {
  if (message.state === "sent") return markShown(tx, message);
  if (message.kind === "digest") await noteDigestHandled(tx, message.person, tx.now);
  await discard(tx, message);
}

async function change(tx: Tx, { id }: MessageRow, values: Partial<MessageRow>): Promise<void> {
  await tx.db.updateTable("messages").set(values).where("id", "=", id).execute();
}

async function discard(tx: Tx, { id, person }: MessageRow): Promise<void> {
  await tx.db.deleteFrom("messages").where("id", "=", id).execute();
  await replan(tx, person);
}

/**
 * Subtracts only the changes that were just sent. Any made in the meantime remain, and cause another edit.
 */
async function markShown(tx: Tx, { id, changes }: MessageRow): Promise<void> {
  await tx.db
    .updateTable("messages")
    .set((eb) => ({ changes: eb("changes", "-", changes), failures: 0, notBefore: 0 }))
    .where("id", "=", id)
    .execute();
}
