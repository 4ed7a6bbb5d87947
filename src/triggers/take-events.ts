// Each event of a delivery resolves an incident, is filtered out, counts as a repeat, or starts or joins a run.

import type { Config, Trigger } from "../config/config.ts";
import { eventSourceOf } from "../config/event-sources.ts";
import { noteLeftOut } from "../inbox/door.ts";
import type { JsonObject } from "../lib/json.ts";
import { gather, noteIncident, noteSighting, resolveIncident } from "../lifecycle/incidents.ts";
import { aboutInput } from "../policy/labels.ts";
import { shortened, summariseGroup } from "../runs/about.ts";
import { startRun } from "../runs/start.ts";
import type { Skill } from "../skills/skill.ts";
import type { Tx } from "../store/store.ts";
import type { Receipt } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { type ReplyByMail, threadToContinue } from "./continued-threads.ts";
import { joinWaitingRun } from "./late-events.ts";
import type { IncomingEvent } from "./split-delivery.ts";

/** A delivery that has been split and redacted, and so is fit to store. */
export interface KeptDelivery {
  events: IncomingEvent[];
  headers: JsonObject;
  /** Only if a label reads it. */
  payload: unknown;
  /** The waiting runs that its new events may join, each after its group key. */
  mayJoin: [string | null, string][];
  restoredFromBackup: boolean;
  answersThread: ReplyByMail | undefined;
}

export const EMPTY_RECEIPT: Receipt = {
  runs: [],
  repeats: 0,
  filtered: 0,
  resolved: 0,
  pending: 0,
  redelivered: false,
};

/**
 * Takes the events that `before` counts as pending, in order, until `shouldPause`. Returns the receipt as it then
 * is, naming only the runs that these events started or joined.
 */
export async function takeEvents(
  tx: Tx,
  { config, trigger, skill }: { config: Config; trigger: Trigger; skill: Skill | undefined },
  delivery: KeptDelivery,
  before: Receipt,
  shouldPause = (): boolean => false,
): Promise<Receipt> {
  const receipt = { ...before };
  const mayJoin = new Map(delivery.mayJoin);
  const runs = new Set<string>();
  for (const event of delivery.events.slice(delivery.events.length - before.pending)) {
    if (event.fate === "resolve" && event.key)
      receipt.resolved += Number(await resolveIncident(tx, config, trigger, event.key));
    else if (event.fate !== "run" || !skill) receipt.filtered++;
    else if (event.key && (await noteSighting(tx, trigger.name, event.key))) receipt.repeats++;
    else runs.add(await start(tx, trigger, skill, event, delivery, mayJoin.get(event.groupKey)));
    receipt.pending--;
    if (shouldPause()) break;
  }
  if (receipt.pending === 0 && receipt.filtered > 0)
    await noteLeftOut(tx, trigger, phrase("leftOutByIf"), receipt.filtered);
  if (trigger.group) for (const runId of runs) await summariseGroup(tx, runId);
  return { ...receipt, runs: [...runs] };
}

async function start(
  tx: Tx,
  trigger: Trigger,
  skill: Skill,
  event: IncomingEvent,
  { headers, payload, restoredFromBackup, answersThread }: KeptDelivery,
  waitingRun: string | undefined,
): Promise<string> {
  const { name, group, dedupe } = trigger;
  const source = eventSourceOf(trigger);
  if (!source) throw new Error(`The trigger ${name} takes no events`);
  const { input } = event;
  const found = aboutInput(
    trigger,
    { values: { input, headers, payload }, timezone: trigger.timezone },
    tx.secrets,
  );
  const about = found && shortened(found, tx.secrets);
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
    const kept = { ...event, about };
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
