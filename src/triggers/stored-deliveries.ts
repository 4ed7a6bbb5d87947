// Large deliveries. Each is stored whole when it is accepted, and the leader then takes its events a slice at a
// time, so that other writes get their turn in between. A slice commits with the count of what is left, so a
// crash neither loses nor repeats an event.
//
// The outcome is that of one transaction: every slice is taken as of the time the delivery came, and its runs
// wait for the last slice, since a later event may still join, repeat or resolve them.

import type { Catalogue } from "../catalogue/catalogue.ts";
import type { CurrentConfig } from "../config/config.ts";
import { addNotice } from "../inbox/notices.ts";
import { type Clock, DAY, HOUR, MINUTE, SECOND } from "../lib/clock.ts";
import { putOffQueuedRuns } from "../runs/amend.ts";
import type { Db, Store, Tx } from "../store/store.ts";
import { fromJson, type Receipt, type StoredDeliveryRow, toJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { noteMoving, noteStuck } from "./stuck-deliveries.ts";
import { type KeptDelivery, takeEvents } from "./take-events.ts";

/** A slice ends at either. The time is real time, since what an event costs depends on how far away the database is. */
const SLICE = { ms: 150, events: 100 };
/** Some senders give up after three seconds, and send the delivery again. */
const ANSWER_WITHIN_MS = 2.5 * SECOND;

interface Deps {
  store: Store;
  catalogue: Catalogue;
  config: CurrentConfig;
  clock: Clock;
}

const unfinished = (db: Db) => db.selectFrom("storedDeliveries").where("contents", "is not", null);

export async function hasStoredDelivery(db: Db, trigger: string): Promise<boolean> {
  return !!(await unfinished(db).select("seq").where("trigger", "=", trigger).limit(1).executeTakeFirst());
}

/** Returns its number. */
export async function storeDelivery(
  tx: Tx,
  trigger: string,
  kept: KeptDelivery,
  receipt: Receipt,
): Promise<number> {
  const last = await tx.db
    .selectFrom("storedDeliveries")
    .select("seq")
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  const seq = (last?.seq ?? 0) + 1;
  const row = { seq, trigger, receivedAt: tx.now, contents: toJson<unknown>(kept), receipt: toJson(receipt) };
  await tx.db
    .insertInto("storedDeliveries")
    .values({ ...row, restoredFromBackup: 0 })
    .execute();
  await tx.db
    .deleteFrom("storedDeliveries")
    .where("contents", "is", null)
    .where("receivedAt", "<", tx.now - HOUR)
    .execute();
  tx.wake("deliveries");
  return seq;
}

/** The receipt once all its events are taken, or as it stands when the sender should wait no longer. Never throws. */
export async function awaitReceipt(
  { store, clock, stopping }: Pick<Deps, "store" | "clock"> & { stopping: AbortSignal },
  seq: number,
): Promise<Receipt | undefined> {
  const answerAt = clock.now() + ANSWER_WITHIN_MS;
  for (;;) {
    let wake = (): void => {};
    const woken = new Promise<void>((resolve) => (wake = resolve));
    const stopListening = [store.on("deliveries", wake), clock.at(answerAt, wake)];
    stopping.addEventListener("abort", wake);
    try {
      const receipt = await receiptOf(store.db, seq).catch(() => undefined);
      if (!receipt?.pending || stopping.aborted || clock.now() >= answerAt) return receipt;
      await woken;
    } finally {
      for (const stop of stopListening) stop();
      stopping.removeEventListener("abort", wake);
    }
  }
}

async function receiptOf(db: Db, seq: number): Promise<Receipt | undefined> {
  const row = await db
    .selectFrom("storedDeliveries")
    .select("receipt")
    .where("seq", "=", seq)
    .executeTakeFirst();
  return row && fromJson(row.receipt);
}

/** A pass takes one slice of each trigger's oldest delivery, so that one trigger's burst holds up no other. */
export class DeliveryTaker {
  /** Read once, since a delivery can be a megabyte. */
  #contents = new Map<string, KeptDelivery>();

  constructor(private readonly deps: Deps) {}

  async pass(): Promise<number | undefined> {
    const { store, clock, config } = this.deps;
    const oldestOfEach = unfinished(store.db)
      .select((eb) => eb.fn.min("seq").as("seq"))
      .groupBy("trigger");
    const rows = await unfinished(store.db)
      .select(["seq", "trigger", "receivedAt", "restoredFromBackup"])
      .where("seq", "in", oldestOfEach)
      .execute();
    const known = this.#contents;
    this.#contents = new Map();
    const failures: unknown[] = [];
    let hasGoneOn = false;
    for (const row of rows) {
      try {
        const key = `${row.seq} ${row.receivedAt}`;
        const kept = known.get(key) ?? (await contentsOf(store.db, row));
        if (!kept) continue;
        this.#contents.set(key, kept);
        const hasMoved = await store.write(async (tx) => {
          const isTaken = await this.#takeSlice(tx, row, kept);
          if (isTaken) await noteMoving(tx, row.trigger);
          return isTaken;
        });
        hasGoneOn ||= hasMoved;
      } catch (error) {
        if (error instanceof Refusal && error.code === "not_ready") throw error;
        failures.push(error);
        await store.write((tx) => noteStuck(tx, config(), row.trigger, error));
      }
    }
    if (hasGoneOn) return clock.now();
    // Only now, since the loop pauses after a failure, and that would hold up the other triggers.
    if (failures.length > 0) throw failures[0];
    return rows.length > 0 ? clock.now() + MINUTE : undefined;
  }

  /** False if the delivery has to wait, because its trigger is paused or not yet known here, or its skill cannot be read. */
  async #takeSlice(
    tx: Tx,
    { seq, trigger: name, receivedAt }: Heading,
    kept: KeptDelivery,
  ): Promise<boolean> {
    const before = await receiptOf(tx.db, seq);
    if (!before?.pending) return true;
    const config = this.deps.config();
    const trigger = config.triggers.find((each) => each.name === name);
    if (!trigger) {
      const known = await tx.db
        .selectFrom("knownTriggers")
        .select(["isListed", "renamedTo"])
        .where("name", "=", name)
        .executeTakeFirst();
      // The replica that accepted it has read a newer intray.yaml than this one has.
      if (known?.isListed) return false;
      if (known?.renamedTo) {
        await tx.db
          .updateTable("storedDeliveries")
          .set({ trigger: known.renamedTo })
          .where("trigger", "=", name)
          .execute();
        return true;
      }
    }
    if (!trigger?.webhook) {
      await recordSlice(tx, seq, before, await giveUp(tx, config.admin.id, name, before));
      return true;
    }
    const skill = this.deps.catalogue.asWritten(trigger.skill);
    if (trigger.paused || (!skill && kept.events.some(({ fate }) => fate === "run"))) return false;

    const pauseAt = performance.now() + SLICE.ms;
    let taken = 0;
    const isFull = (): boolean => ++taken >= SLICE.events || performance.now() > pauseAt;
    const asItCame = { ...tx, now: receivedAt };
    await recordSlice(
      tx,
      seq,
      before,
      await takeEvents(asItCame, { config, trigger, skill }, kept, before, isFull),
    );
    return true;
  }
}

/** Every run that the slice touched is put off, also one that was before: a group that has filled up is due at once. */
async function recordSlice(tx: Tx, seq: number, before: Receipt, slice: Receipt): Promise<void> {
  const receipt = { ...slice, runs: [...new Set([...before.runs, ...slice.runs])] };
  const isDone = receipt.pending === 0;
  await tx.db
    .updateTable("storedDeliveries")
    .set({ receipt: toJson(receipt), ...(isDone && { contents: null }) })
    .where("seq", "=", seq)
    .execute();
  if (!isDone) return putOffQueuedRuns(tx, slice.runs, tx.now + DAY);
  await putOffQueuedRuns(tx, receipt.runs);
  tx.wake("deliveries");
}

type Heading = Omit<StoredDeliveryRow, "contents" | "receipt">;

async function contentsOf(db: Db, { seq, restoredFromBackup }: Heading): Promise<KeptDelivery | undefined> {
  const row = await unfinished(db).select("contents").where("seq", "=", seq).executeTakeFirst();
  if (!row?.contents) return undefined;
  return { ...(fromJson(row.contents) as KeptDelivery), restoredFromBackup: !!restoredFromBackup };
}

async function giveUp(tx: Tx, person: string, subject: string, receipt: Receipt): Promise<Receipt> {
  const cause = phrase("triggerRemovedMidDelivery", receipt.pending);
  await addNotice(tx, { person, kind: "service", subject, cause });
  return { ...receipt, pending: 0 };
}
