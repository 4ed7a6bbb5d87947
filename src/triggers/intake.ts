// Accepts a delivery of events from outside. One transaction covers all of it, so it is accepted once or not at all.

import type { Catalogue } from "../catalogue/catalogue.ts";
import type { CurrentConfig, Trigger } from "../config/config.ts";
import { type KnownSender, noteAccepted } from "../inbox/door.ts";
import { warnOfLaterMail } from "../inbox/later-mail.ts";
import { addNotice } from "../inbox/notices.ts";
import type { JsonObject } from "../lib/json.ts";
import { redact } from "../lib/redaction.ts";
import { noteFailure } from "../lifecycle/failure-streaks.ts";
import type { Skill } from "../skills/skill.ts";
import { noteHandled, wasHandled } from "../store/redeliveries.ts";
import type { Tx, Writer } from "../store/store.ts";
import type { Receipt } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { ReplyByMail } from "./continued-threads.ts";
import { runsToJoin } from "./late-events.ts";
import { splitDelivery } from "./split-delivery.ts";
import { hasStoredDelivery, storeDelivery } from "./stored-deliveries.ts";
import { EMPTY_RECEIPT, type KeptDelivery, takeEvents } from "./take-events.ts";

export interface IncomingDelivery {
  /** The sender's id for the delivery, if it gives one. It is the same on every attempt. */
  id: string | undefined;
  payload: unknown;
  headers: JsonObject;
  /** The sender is only trying the address. That shows the door to work, and holds no event. */
  isPing?: boolean;
  /** The store was restored from a backup, and this delivery may have been handled after that backup. */
  restoredFromBackup?: boolean;
  /** How to know this sender again, should its secret stop working. */
  sender?: KnownSender;
  /** It is a mail, in reply to one that this thread received or sent. */
  answersThread?: ReplyByMail | undefined;
}

/** The owner has been told of it. */
export class SkillUnreadable extends Refusal {}

/** Up to this many events are taken in the transaction that accepts them. More would keep every other write waiting. */
const MOST_AT_ONCE = 10;

/**
 * Throws Refusal, having kept nothing, if the delivery cannot be taken. What `alongside` writes commits with all its
 * events. Without that, a large delivery is only stored, and `storedAs` is its number.
 */
export async function takeInDelivery(
  { store, catalogue, config }: { store: Writer; catalogue: Catalogue; config: CurrentConfig },
  trigger: Trigger,
  delivery: IncomingDelivery,
  alongside?: (tx: Tx, runIds: string[]) => Promise<void>,
): Promise<{ receipt: Receipt; storedAs?: number }> {
  if (trigger.paused) throw new Refusal("not_ready", trigger.pausedBecause ?? phrase("pausedByRestore"));
  const events = delivery.isPing ? [] : splitDelivery(trigger, delivery.payload, delivery.headers);
  const skill = events.some(({ fate }) => fate === "run")
    ? await skillFor(store, catalogue, trigger)
    : undefined;
  return store.write(async (tx) => {
    await noteAccepted(tx, trigger.name, delivery.sender);
    const deliveryKey = delivery.id && JSON.stringify([trigger.name, delivery.id]);
    if (deliveryKey && (await wasHandled(tx.db, deliveryKey)))
      return { receipt: { ...EMPTY_RECEIPT, redelivered: true } };
    if (deliveryKey) await noteHandled(tx, deliveryKey);

    const { answersThread, restoredFromBackup = false } = delivery;
    const keep = (value: unknown) => asKept(tx, trigger, value);
    // Whether or not the reply starts a run, whoever approves an answer to the earlier mail should know of it.
    if (answersThread) await warnOfLaterMail(tx, answersThread.threadId, keep(delivery.payload));
    const kept: KeptDelivery = {
      events: events.map((event) => ({ ...event, input: event.fate === "run" ? keep(event.input) : null })),
      headers: keep(delivery.headers),
      payload: `${trigger.title} ${trigger.link}`.includes("payload") && keep(delivery.payload),
      mayJoin: skill && trigger.group ? [...(await runsToJoin(tx, trigger.name, skill, events))] : [],
      restoredFromBackup,
      answersThread,
    };
    const untaken = { ...EMPTY_RECEIPT, pending: events.length };
    // An event that resolves another must not overtake it, so even a small delivery waits behind a stored one.
    const isForLater =
      !alongside &&
      events.length > 0 &&
      (events.length > MOST_AT_ONCE || (await hasStoredDelivery(tx.db, trigger.name)));
    if (isForLater)
      return { receipt: untaken, storedAs: await storeDelivery(tx, trigger.name, kept, untaken) };
    const receipt = await takeEvents(tx, { config: config(), trigger, skill }, kept, untaken);
    await alongside?.(tx, receipt.runs);
    return { receipt };
  });
}

/** A skill that only lacks a server or a model still gets its run, which parks and can be retried. */
async function skillFor(
  store: Writer,
  catalogue: Catalogue,
  { skill, name, owner, urgent }: Trigger,
): Promise<Skill> {
  const written = catalogue.asWritten(skill);
  if (written) return written;
  const cause = catalogue.faultOf(skill) ?? "";
  await store.write(async (tx) => {
    await addNotice(tx, { person: owner, kind: "unavailable", subject: name, cause, urgent });
    await noteFailure(tx, { skill, owner, trigger: name });
  });
  throw new SkillUnreadable(
    "not_ready",
    "This trigger's skill cannot be read, so nothing was kept. Send it again later.",
  );
}

function asKept({ secrets }: Tx, trigger: Trigger, value: unknown) {
  return JSON.parse(
    trigger.redact ? secrets.maskJson(JSON.stringify(redact(value, trigger.redact))) : JSON.stringify(value),
  );
}
