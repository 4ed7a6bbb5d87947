// Takes in a delivery of events from outside. Each event resolves an incident, is filtered out, counts as a
// repeat, or starts or joins a run. One transaction covers the whole delivery, so it is taken once or not at
// all.

import type { Catalogue } from "../catalogue/catalogue.ts";
import type { CurrentConfig, Trigger } from "../config/config.ts";
import { eventSourceOf } from "../config/event-sources.ts";
import { type KnownSender, noteAccepted, noteLeftOut } from "../inbox/door.ts";
import { warnOfLaterMail } from "../inbox/later-mail.ts";
import { addNotice } from "../inbox/notices.ts";
import type { JsonObject } from "../lib/json.ts";
import { redact } from "../lib/redaction.ts";
import { noteFailure } from "../lifecycle/failure-streaks.ts";
import { gather, noteIncident, noteSighting, resolveIncident } from "../lifecycle/incidents.ts";
import { aboutInput } from "../policy/labels.ts";
import { shortened, summariseGroup } from "../runs/about.ts";
import { startRun } from "../runs/start.ts";
import type { Skill } from "../skills/skill.ts";
import { noteHandled, wasHandled } from "../store/redeliveries.ts";
import type { Tx, Writer } from "../store/store.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type ReplyByMail, threadToContinue } from "./continued-threads.ts";
import { joinWaitingRun, runsToJoin } from "./late-events.ts";
import { type IncomingEvent, splitDelivery } from "./split-delivery.ts";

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

/** The runs that a delivery started or joined, and counts of what became of its other events. */
export interface Receipt {
  runs: string[];
  repeats: number;
  filtered: number;
  resolved: number;
  redelivered: boolean;
}

/** Throws Refusal, having kept nothing, if the delivery cannot be taken. What `alongside` writes commits with it. */
export async function takeInDelivery(
  { store, catalogue, config }: { store: Writer; catalogue: Catalogue; config: CurrentConfig },
  trigger: Trigger,
  delivery: IncomingDelivery,
  alongside?: (tx: Tx, runIds: string[]) => Promise<void>,
): Promise<Receipt> {
  if (trigger.paused) throw new Refusal("not_ready", trigger.pausedBecause ?? phrase("pausedByRestore"));
  const events = delivery.isPing ? [] : splitDelivery(trigger, delivery.payload, delivery.headers);
  const skill = events.some(({ fate }) => fate === "run")
    ? await skillFor(store, catalogue, trigger)
    : undefined;
  return store.write(async (tx) => {
    const receipt: Receipt = { runs: [], repeats: 0, filtered: 0, resolved: 0, redelivered: false };
    await noteAccepted(tx, trigger.name, delivery.sender);
    const deliveryKey = delivery.id && JSON.stringify([trigger.name, delivery.id]);
    if (deliveryKey && (await wasHandled(tx.db, deliveryKey))) return { ...receipt, redelivered: true };
    if (deliveryKey) await noteHandled(tx, deliveryKey);

    // Whether or not the reply starts a run, whoever approves an answer to the earlier mail should know of it.
    if (delivery.answersThread)
      await warnOfLaterMail(tx, delivery.answersThread.threadId, asKept(tx, trigger, delivery.payload));
    const waiting = skill && trigger.group && (await runsToJoin(tx, trigger.name, skill, events));
    // Only the labels read the payload from here on, and most do not.
    const payload =
      `${trigger.title} ${trigger.link}`.includes("payload") && asKept(tx, trigger, delivery.payload);
    for (const event of events) {
      if (event.fate === "resolve" && event.key)
        receipt.resolved += Number(await resolveIncident(tx, config(), trigger, event.key));
      else if (event.fate !== "run" || !skill) receipt.filtered++;
      else if (event.key && (await noteSighting(tx, trigger.name, event.key))) receipt.repeats++;
      else
        receipt.runs.push(
          await start(tx, trigger, skill, event, { ...delivery, payload }, waiting?.get(event.groupKey)),
        );
    }
    if (receipt.filtered > 0) await noteLeftOut(tx, trigger, phrase("leftOutByIf"), receipt.filtered);
    const runs = [...new Set(receipt.runs)];
    if (trigger.group) for (const runId of runs) await summariseGroup(tx, runId);
    await alongside?.(tx, runs);
    return { ...receipt, runs };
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

async function start(
  tx: Tx,
  trigger: Trigger,
  skill: Skill,
  event: IncomingEvent,
  { payload, ...delivery }: IncomingDelivery,
  waitingRun: string | undefined,
): Promise<string> {
  const { name, group, dedupe } = trigger;
  const source = eventSourceOf(trigger);
  if (!source) throw new Error(`The trigger ${name} takes no events`);
  const [input, headers] = [event.input, delivery.headers].map((value) => asKept(tx, trigger, value));
  const found = aboutInput(
    trigger,
    { values: { input, headers, payload }, timezone: trigger.timezone },
    tx.secrets,
  );
  const about = found && shortened(found, tx.secrets);
  const { restoredFromBackup = false, answersThread } = delivery;
  const thread = answersThread ? await threadToContinue(tx.db, trigger, skill, answersThread) : undefined;
  const begin = (group?: { groupKey: string | null; gatherUntil: number }): Promise<string> =>
    startRun(tx, skill, {
      kind: "event",
      source,
      trigger,
      input,
      headers,
      about,
      group,
      thread,
      restoredFromBackup,
    });
  const findRun = async (): Promise<string> => {
    if (thread) return begin();
    if (!group)
      return begin(dedupe?.wait ? { groupKey: null, gatherUntil: tx.now + dedupe.wait } : undefined);
    const kept = { ...event, input, about };
    if (waitingRun && (await joinWaitingRun(tx, waitingRun, kept))) return waitingRun;
    return gather(tx, name, kept, () =>
      begin({ groupKey: event.groupKey, gatherUntil: tx.now + group.wait }),
    );
  };
  const runId = await findRun();
  if (event.key && dedupe)
    await noteIncident(tx, { trigger: name, key: event.key, runId, coolsAt: tx.now + dedupe.cooldown });
  return runId;
}

function asKept({ secrets }: Tx, trigger: Trigger, value: unknown) {
  return JSON.parse(
    trigger.redact ? secrets.maskJson(JSON.stringify(redact(value, trigger.redact))) : JSON.stringify(value),
  );
}
