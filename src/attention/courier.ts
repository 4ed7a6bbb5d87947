// Empties the outbox: posts what is new, and brings what was posted up to date.

import { type Adapter, DeliveryError } from "../cards/adapter.ts";
import type { Card } from "../cards/card.ts";
import { fitCard, SMALLEST_ROOM } from "../cards/room.ts";
import { type CurrentConfig, findPerson, type Person } from "../config/config.ts";
import { addNotice } from "../inbox/notices.ts";
import { ATTENDED_MS, attendedUntil } from "../inbox/runs.ts";
import { type Clock, earliest } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import type { Log } from "../lib/log.ts";
import type { Secrets } from "../lib/secrets.ts";
import { outstandingMessages } from "../store/outbox.ts";
import type { Store, Tx } from "../store/store.ts";
import type { MessageRow } from "../store/tables.ts";
import { phrase } from "../words/phrase.ts";
import { nextWaking } from "./calendar.ts";
import { composeMessage } from "./compose.ts";
import { emptyMessage, fillMessage, noteDigestHandled, noteTold } from "./contents.ts";
import { type Adapters, routeTo } from "./platforms.ts";
import { givesUpLooking, judgeSetback } from "./setbacks.ts";

interface CourierDeps {
  store: Store;
  config: CurrentConfig;
  adapters: Adapters;
  clock: Clock;
  log: Log;
  secrets: Secrets;
}

export class Courier {
  /** A rate limit or an outage holds back a whole lane: one platform's posts, or its updates. */
  readonly #pausedUntil = new Map<string, number>();
  #stopped = false;

  constructor(private readonly deps: CourierDeps) {}

  /** Sends one message at a time, choosing afresh, so that a new card never queues behind old edits. */
  async pass(): Promise<number | undefined> {
    const { store, config, clock } = this.deps;
    while (!this.#stopped) {
      const messages = await outstandingMessages(store.db).selectAll().orderBy("seq").execute();
      const outstanding = messages.flatMap((message) => {
        // The cards of someone who has been removed are still closed.
        const person = findPerson(config(), message.person) ?? (message.state === "sent" && config().admin);
        return person ? [{ message, person, dueAt: this.#dueAt(message, person) }] : [];
      });
      const due = outstanding.filter(({ dueAt }) => dueAt <= clock.now());
      const next = due.find(({ message }) => message.state !== "sent") ?? due[0];
      if (!next) return earliest(outstanding.map(({ dueAt }) => dueAt));
      await this.#deliver(next.message, next.person).catch((error) =>
        this.#failed(next.message, next.person, error),
      );
      await new Promise(setImmediate);
    }
    return undefined;
  }

  /** The message under way is seen through; the rest stay in the outbox. */
  stop(): void {
    this.#stopped = true;
  }

  #laneOf(message: MessageRow, person: Person): string {
    return message.state === "sent"
      ? `${message.platform} update`
      : `${routeTo(person, this.deps.adapters).platform} post`;
  }

  #dueAt(message: MessageRow, person: Person): number {
    return Math.max(message.notBefore, this.#pausedUntil.get(this.#laneOf(message, person)) ?? 0);
  }

  async #deliver(message: MessageRow, person: Person): Promise<void> {
    if (message.state === "sent") return this.#update(message, person);
    if (message.state === "unsure" && (await this.#adopt(message))) return;
    return this.#post(message, person);
  }

  async #post(message: MessageRow, person: Person): Promise<void> {
    const { store, adapters, clock } = this.deps;
    const { platform, adapter, address } = routeTo(person, adapters);
    const ready = await store.write(async (tx) => {
      await emptyMessage(tx, message);
      const notBefore = await earliestFor(tx, message, person);
      if (notBefore > tx.now) return change(tx, message, { state: "unsent", notBefore }).then(() => false);
      if (!(await fillMessage(tx, message, person))) return discard(tx, message).then(() => false);
      return change(tx, message, { state: "unsure", platform, address, sentAt: tx.now }).then(() => true);
    });
    if (!ready) return;

    const ref = await this.#show(message, person, adapter, (card) => adapter.post(address, card, message.id));
    await store.write(async (tx) => {
      await change(tx, message, { state: "sent", ref, sentAt: clock.now() });
      await markShown(tx, message);
      await noteTold(tx, message, tx.now);
    });
  }

  /** Looks for a post whose reply was lost. It stays outstanding, because things may have changed since. */
  async #adopt(message: MessageRow): Promise<boolean> {
    const { store, adapters } = this.deps;
    const { id, platform, address, sentAt } = message;
    if (!platform || !address || sentAt === null) return false;
    const ref = await adapters[platform]?.find(address, id, sentAt).catch((error) => {
      const { fault, message: cause, retryAfterMs } = asDeliveryError(error);
      if (givesUpLooking(message, fault)) return undefined;
      throw new DeliveryError("unsure", cause, retryAfterMs);
    });
    if (!ref) return false;
    await store.write(async (tx) => {
      await change(tx, message, { state: "sent", ref, failures: 0 });
      await noteTold(tx, message, sentAt);
    });
    return true;
  }

  async #update(message: MessageRow, person: Person): Promise<void> {
    const { ref, platform } = message;
    const adapter = platform && this.deps.adapters[platform];
    if (adapter && ref) await this.#show(message, person, adapter, (card) => adapter.update(ref, card));
    await this.deps.store.write((tx) => markShown(tx, message));
  }

  /** Sends the fullest card that fits, and the barest if the platform refuses that after all. */
  async #show<T>(
    message: MessageRow,
    person: Person,
    adapter: Adapter,
    send: (card: Card) => Promise<T>,
  ): Promise<T> {
    const { store, secrets, log } = this.deps;
    const build = await composeMessage(store.db, message, person, secrets);
    try {
      return await send(fitCard(build, adapter, message.kind === "home" ? "view" : "message"));
    } catch (error) {
      if (!(error instanceof DeliveryError && error.fault === "refused")) throw error;
      log.warn(
        { person: person.id, cause: error.message },
        "A card was refused, and goes in its shortest form",
      );
      return send(build(SMALLEST_ROOM));
    }
  }

  async #failed(message: MessageRow, person: Person, error: unknown): Promise<void> {
    const { store, config, clock, log } = this.deps;
    const { fault, message: cause, retryAfterMs } = asDeliveryError(error);
    const { retryInMs, tellAdmin } = judgeSetback(message, fault, retryAfterMs);
    const notBefore = clock.now() + (retryInMs ?? 0);
    if (fault === "later") this.#pausedUntil.set(this.#laneOf(message, person), notBefore);
    log.warn(
      { person: message.person, kind: message.kind, fault, cause, retryInMs },
      "A message was not delivered",
    );

    await store.write(async (tx) => {
      await change(tx, message, { failures: message.failures + 1, notBefore });
      if (message.state !== "sent" && fault !== "unsure") {
        await change(tx, message, { state: "unsent" });
        await emptyMessage(tx, message);
      }
      if (retryInMs === undefined) await giveUp(tx, message);
      if (!tellAdmin) return;
      const notice = { subject: message.person, cause: phrase("undelivered", cause) };
      await addNotice(tx, { ...notice, kind: "service", person: config().admin.id }, 0);
    });
  }
}

/** Anything else may have come after the post, as an error in recording it would. */
function asDeliveryError(error: unknown): DeliveryError {
  return error instanceof DeliveryError ? error : new DeliveryError("unsure", messageOf(error));
}

/** What was asked for goes at once, unless the person has since left and gone to bed. The planner times the rest. */
async function earliestFor(tx: Tx, { kind, runId, createdAt }: MessageRow, person: Person): Promise<number> {
  if (kind === "ping" || kind === "reply" || kind === "digest") return tx.now;
  const presentUntil = runId ? await attendedUntil(tx.db, runId) : createdAt + ATTENDED_MS;
  return presentUntil > tx.now ? tx.now : nextWaking(person, tx.now);
}

async function giveUp(tx: Tx, message: MessageRow): Promise<void> {
  if (message.state === "sent") return markShown(tx, message);
  await noteDigestHandled(tx, message.person, tx.now);
  await discard(tx, message);
}

async function change(tx: Tx, { id }: MessageRow, values: Partial<MessageRow>): Promise<void> {
  await tx.db.updateTable("messages").set(values).where("id", "=", id).execute();
}

async function discard(tx: Tx, { id }: MessageRow): Promise<void> {
  await tx.db.deleteFrom("messages").where("id", "=", id).execute();
  tx.wake("attention");
}

/** Changes made while the message was on its way stay counted, and bring another update. */
async function markShown(tx: Tx, { id, changes }: MessageRow): Promise<void> {
  await tx.db
    .updateTable("messages")
    .set((eb) => ({ changes: eb("changes", "-", changes), failures: 0, notBefore: 0 }))
    .where("id", "=", id)
    .execute();
}
