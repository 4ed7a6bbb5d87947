// Counts the deliveries that webhooks refuse, and clients' refused requests. The first of a kind is logged and
// stored at once, and the rest together a minute later, so that no sender can cause a write or a log line with each request.
import type { Trigger } from "../config/config.ts";
import { claimWaking, findDoor, noteDoorFault, type Refused, tellOfRefused } from "../inbox/door.ts";
import { MINUTE } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import type { Tx } from "../store/store.ts";
import { say } from "../words/phrase.ts";
import type { HttpDeps } from "./deps.ts";
import type { Sender } from "./hook-senders.ts";

export interface RefusedDelivery extends Omit<Refused, "count"> {
  /** Undefined where the delivery was meant for no trigger that there is. */
  trigger: Trigger | undefined;
  sender: Sender;
  /** Intray could take nothing at the time. Status shows that by itself, for as long as it lasts. */
  wasNotReady: boolean;
}

interface Stretch {
  since: number;
  until: number;
  count: number;
}

/** Refusals of one kind that are not yet stored. */
interface Tally {
  latest: RefusedDelivery;
  count: number;
  /** Those of them that no good delivery has followed. */
  unmended: Stretch | undefined;
  cancelTimer(): void;
}

export class HookRefusals {
  readonly #tallies = new Map<string, Tally>();

  constructor(private readonly deps: Pick<HttpDeps, "store" | "clock" | "log" | "stopping">) {
    deps.stopping.addEventListener("abort", () => {
      for (const [key, tally] of this.#tallies) void this.#store(key, tally);
    });
  }

  /** Never throws: the sender is owed its own refusal, whatever state the store is in. */
  async count(refused: RefusedDelivery): Promise<void> {
    const { subject, sender, cause } = refused;
    const key = JSON.stringify([subject, sender, typeof cause === "string" ? "" : cause.key]);
    const open = this.#tallies.get(key);
    const tally = open ?? { latest: refused, count: 0, unmended: undefined, cancelTimer: () => {} };
    const now = this.deps.clock.now();
    tally.latest = refused;
    tally.count++;
    tally.unmended = together(tally.unmended, { since: now, until: now, count: 1 });
    this.#tallies.set(key, tally);
    if (!open) await this.#store(key, tally);
  }

  /** After a good delivery, earlier refusals are no fault, and the real sender's next one is news again. */
  noteAccepted(trigger: string): void {
    for (const [key, tally] of this.#tallies) {
      if (tally.latest.trigger?.name !== trigger || tally.latest.sender === "stranger") continue;
      tally.unmended = undefined;
      if (tally.count > 0) continue;
      tally.cancelTimer();
      this.#tallies.delete(key);
    }
  }

  async #store(key: string, tally: Tally): Promise<void> {
    const { store, clock, log, stopping } = this.deps;
    const { latest, count, unmended } = tally;
    tally.cancelTimer();
    if (count === 0) return void this.#tallies.delete(key);
    tally.count = 0;
    tally.unmended = undefined;
    if (!stopping.aborted)
      tally.cancelTimer = clock.at(clock.now() + MINUTE, () => void this.#store(key, tally));
    const { subject: trigger, sender, cause } = latest;
    const what = latest.trigger?.client ? "A client's requests were refused" : "A webhook refused deliveries";
    log.warn({ trigger, sender, count, cause: say(cause) }, what);
    try {
      await store.write((tx) => record(tx, latest, count, unmended));
    } catch (error) {
      // A full disk is itself a cause of refusals. They are stored once it has room.
      tally.count += count;
      tally.unmended = together(unmended, tally.unmended);
      log.warn({ trigger, cause: messageOf(error) }, "Refused deliveries could not be counted yet");
    }
  }
}

function together(earlier: Stretch | undefined, later: Stretch | undefined): Stretch | undefined {
  return earlier && later
    ? { since: earlier.since, until: later.until, count: earlier.count + later.count }
    : (earlier ?? later);
}

async function record(
  tx: Tx,
  { trigger, sender, wasNotReady, ...refused }: RefusedDelivery,
  count: number,
  unmended: Stretch | undefined,
): Promise<void> {
  const isLasting =
    trigger && unmended && sender !== "stranger" && !(await wasAcceptedAfter(tx, trigger, unmended));
  const wakes = isLasting && sender !== "usual" && (await claimWaking(tx, trigger));
  await tellOfRefused(tx, { ...refused, count, isClient: !!trigger?.client }, !!wakes);
  if (isLasting && !wasNotReady) await noteDoorFault(tx, { ...refused, ...unmended, trigger: trigger.name });
}

/** Another replica may have taken a good delivery while these were being counted. */
async function wasAcceptedAfter(tx: Tx, { name }: Trigger, { until }: Stretch): Promise<boolean> {
  const acceptedAt = (await findDoor(tx.db, name))?.acceptedAt ?? 0;
  return until < acceptedAt && acceptedAt <= tx.now;
}
