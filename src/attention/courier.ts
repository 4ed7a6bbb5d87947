// Empties the outbox: posts what is new, and brings what was posted up to date.
import { type Adapter, DeliveryError } from "../cards/adapter.ts";
import type { Card } from "../cards/card.ts";
import { fitCard, SMALLEST_ROOM } from "../cards/room.ts";
import { type CurrentConfig, findPerson, type Person } from "../config/config.ts";
import { addNotice } from "../inbox/notices.ts";
import { attendedUntil } from "../inbox/runs.ts";
import { backoff, type Clock, earliest, HOUR, MINUTE, SECOND } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import type { Log } from "../lib/log.ts";
import type { Secrets } from "../lib/secrets.ts";
import { outstandingMessages } from "../store/outbox.ts";
import type { Store, Tx } from "../store/store.ts";
import type { MessageRow } from "../store/tables.ts";
import { nextWaking } from "./calendar.ts";
import { composeMessage } from "./compose.ts";
import { emptyMessage, fillMessage, noteTold } from "./contents.ts";
import { type Adapters, routeTo } from "./platforms.ts";

/** Time for a message whose reply was lost to show up in the platform's history. */
const SETTLE_MS = 3 * SECOND;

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
      const outstanding = (await outstandingMessages(store.db).selectAll().orderBy("seq").execute()).flatMap(
        (message) => {
          const person = findPerson(config(), message.person);
          return person ? [{ message, person, dueAt: this.#dueAt(message, person) }] : [];
        },
      );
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
      if (error instanceof DeliveryError && error.fault === "unreachable") return undefined;
      throw new DeliveryError(
        "unsure",
        messageOf(error),
        error instanceof DeliveryError ? error.retryAfterMs : undefined,
      );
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
    const { fault, retryAfterMs } = error instanceof DeliveryError ? error : new DeliveryError("unsure", "");
    const cause = messageOf(error);
    if (message.state === "sent" && fault !== "later" && fault !== "unsure" && fault !== "setup") {
      log.warn({ person: person.id, cause }, "A card can no longer be updated");
      return store.write((tx) => markShown(tx, message));
    }

    const failures = message.failures + 1;
    const needsOperator = fault !== "later" && fault !== "unsure";
    const delayMs = Math.max(
      retryAfterMs ?? backoff(failures, needsOperator ? HOUR : 5 * MINUTE),
      fault === "unsure" ? SETTLE_MS : 0,
    );
    const notBefore = clock.now() + delayMs;
    if (fault === "later") this.#pausedUntil.set(this.#laneOf(message, person), notBefore);
    log.warn(
      { person: person.id, kind: message.kind, fault, cause },
      "A message was not delivered, and will be tried again",
    );

    await store.write(async (tx) => {
      await change(tx, message, { failures, notBefore });
      if (message.state !== "sent" && fault !== "unsure") {
        await change(tx, message, { state: "unsent" });
        await emptyMessage(tx, message);
      }
      if (!needsOperator || message.failures > 0) return;
      const notice = {
        kind: "service",
        subject: person.id,
        cause: `Messages are not getting through: ${cause}`,
      } as const;
      await addNotice(tx, { ...notice, person: config().admin.id });
    });
  }
}

/** A command is answered at once, unless the person has since left and gone to bed. */
async function earliestFor(tx: Tx, message: MessageRow, person: Person): Promise<number> {
  if (!message.runId || (await attendedUntil(tx.db, message.runId)) > tx.now) return tx.now;
  return nextWaking(person, tx.now);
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
