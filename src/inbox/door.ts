// What each trigger or client has refused or left out. Everything is counted in its owner's digest. Refusing the real
// sender is also a fault, which lasts until a good delivery arrives, whatever is marked read.
import type { Config, Trigger } from "../config/config.ts";
import { eventSourceOf } from "../config/event-sources.ts";
import type { Db, Tx } from "../store/store.ts";
import type { DoorRow } from "../store/tables/door.ts";
import { fromJson, toJson } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { Refusal, type RefusalCode } from "../words/refusal.ts";
import { escalatingAlarms, resolveAlarms, withdrawAlarm } from "./alarms.ts";
import { addNotice } from "./notices.ts";

/** A refusal of a delivery that also says what the trigger's owner can do about it. */
export class DoorRefusal extends Refusal {
  constructor(
    code: RefusalCode,
    cause: Phrase,
    readonly nextStep: Phrase = phrase("mendTheSender"),
  ) {
    super(code, cause);
  }
}

export interface DoorFault {
  trigger: string;
  since: number;
  count: number;
  /** Of the latest refusal. Secrets are masked. */
  cause: Phrase;
  nextStep: Phrase;
}

/** The triggers that have refused what seems their real sender, and have taken nothing in since. */
export async function doorFaults(db: Db, { triggers }: Pick<Config, "triggers">): Promise<DoorFault[]> {
  const rows = await db.selectFrom("doors").selectAll().orderBy("trigger").execute();
  return rows.flatMap(({ trigger, refusedSince: since, refused: count, cause, nextStep }) =>
    since !== null &&
    cause &&
    nextStep &&
    triggers.some((set) => set.name === trigger && (set.client || eventSourceOf(set)))
      ? [{ trigger, since, count, cause: fromJson(cause), nextStep: fromJson(nextStep) }]
      : [],
  );
}

export function findDoor(db: Db, trigger: string): Promise<DoorRow | undefined> {
  return db.selectFrom("doors").selectAll().where("trigger", "=", trigger).executeTakeFirst();
}

export type KnownSender = Pick<DoorRow, "secretHash" | "senderHash">;

const WELL = { refusedSince: null, refused: 0, cause: null, nextStep: null, wokeAt: null };

/** Ends the trigger's fault and its alarm. Its lines stay in the digest, since what was refused is still lost. */
export async function noteAccepted(tx: Tx, trigger: string, sender?: KnownSender): Promise<void> {
  if ((await findDoor(tx.db, trigger))?.wokeAt) await resolveAlarms(tx, "event", trigger);
  await saveDoor(tx, trigger, { ...WELL, ...sender, acceptedAt: tx.now });
}

/** Nothing more arrives for a trigger that has been removed, so nothing else would end its fault or its alarms. */
export async function endFaultsOfRemovedTriggers(tx: Tx, { triggers }: Config): Promise<void> {
  const isRemoved = (name: string): boolean => !triggers.some((trigger) => trigger.name === name);
  const alarms = await escalatingAlarms(tx.db).where("kind", "in", ["event", "unavailable"]).execute();
  for (const { id, subject } of alarms) if (isRemoved(subject)) await withdrawAlarm(tx, id);
  for (const { trigger } of await tx.db.selectFrom("doors").select("trigger").execute())
    if (isRemoved(trigger)) await saveDoor(tx, trigger, WELL);
}

/** Begins a fault, or adds to the one that there is. */
export async function noteDoorFault(
  tx: Tx,
  { trigger, since, count, cause, nextStep }: DoorFault,
): Promise<void> {
  const door = await findDoor(tx.db, trigger);
  await saveDoor(tx, trigger, {
    refusedSince: door?.refusedSince ?? since,
    refused: (door?.refused ?? 0) + count,
    cause: toJson(masked(tx, cause)),
    nextStep: toJson(nextStep),
  });
}

export interface Refused {
  person: string;
  subject: string;
  cause: Phrase;
  nextStep: Phrase;
  count: number;
  /** A client sends requests, and no deliveries. */
  isClient?: boolean;
}

/** Counts refused deliveries in the person's digest, or tells them at once. */
export function tellOfRefused(
  tx: Tx,
  { cause, nextStep, count, isClient, ...to }: Refused,
  urgent: boolean,
): Promise<void> {
  const line = masked(tx, phrase(isClient ? "requestRefused" : "deliveryRefused", cause, nextStep));
  return addNotice(tx, { ...to, kind: "event", cause: line, urgent }, count);
}

/** True at an urgent trigger's first refusal since a good delivery. The alarm that this raises climbs by itself. */
export async function claimWaking(tx: Tx, { name, urgent }: Trigger): Promise<boolean> {
  if (!urgent || (await findDoor(tx.db, name))?.wokeAt) return false;
  await saveDoor(tx, name, { wokeAt: tx.now });
  return true;
}

/** Ends the alarm about a client's silence. One about refusals lasts until something gets in. */
export async function endWaking(tx: Tx, trigger: string): Promise<void> {
  const door = await findDoor(tx.db, trigger);
  if (!door?.wokeAt || door.refusedSince !== null) return;
  await resolveAlarms(tx, "event", trigger);
  await saveDoor(tx, trigger, { wokeAt: null });
}

/** Counts what a trigger leaves out on purpose. That is no problem, and causes no digest by itself. */
export function noteLeftOut(tx: Tx, { name, owner }: Trigger, what: Phrase, count = 1): Promise<void> {
  return addNotice(tx, { person: owner, kind: "left-out", subject: name, cause: what }, count);
}

export function masked({ secrets }: Tx, said: Phrase): Phrase {
  return JSON.parse(secrets.maskJson(JSON.stringify(said)));
}

async function saveDoor({ db }: Tx, trigger: string, changes: Partial<DoorRow>): Promise<void> {
  await db
    .insertInto("doors")
    .values({ trigger, refused: 0, ...changes })
    .onConflict((row) => row.column("trigger").doUpdateSet(changes))
    .execute();
}
