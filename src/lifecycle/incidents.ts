// Ties later events to the run that an earlier event started. An incident is a trigger's dedupe key and the
// run that handles it.
//
// - A repeat of the key, while the run is open or the cooldown lasts, is counted on that run and starts no
//   other.
// - Events with the same group key join one queued run, until its gathering time ends or the group is full.
// - A resolving event deletes the incident. When a run has no incidents left, it is cancelled.

import { sql } from "kysely";
import type { Config, Trigger } from "../config/config.ts";
import { stopEscalating } from "../inbox/acknowledging.ts";
import { waitingActionsOf } from "../inbox/actions.ts";
import { addNotice } from "../inbox/notices.ts";
import { HOUR } from "../lib/clock.ts";
import { sha256 } from "../lib/hash.ts";
import { alertNameOf } from "../policy/event-subjects.ts";
import { fingerprintOf } from "../policy/fingerprint.ts";
import { changedSomething } from "../policy/silence.ts";
import { countResolved, shortened, summariseGroup } from "../runs/about.ts";
import { addSighting, amendRun } from "../runs/amend.ts";
import { eventsOf, recountEvents } from "../runs/grouped-events.ts";
import { callsOf } from "../runs/ledger.ts";
import { aboutOf } from "../runs/provenance.ts";
import { getRun } from "../runs/runs.ts";
import { stopGathering } from "../runs/state.ts";
import { refreshCardsOfAction } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import { type About, fromJson, type RunRow, type Tables, toJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { cancelRun } from "./endings.ts";

export interface GroupedEvent {
  key: string | undefined;
  input: unknown;
  about: About | undefined;
}

export const FULL_GROUP = { events: 500, characters: 4_000_000 };

export async function noteIncident(tx: Tx, incident: Tables["incidents"]): Promise<void> {
  await tx.db
    .insertInto("incidents")
    .values(incident)
    .onConflict((row) => row.columns(["trigger", "key"]).doUpdateSet(incident))
    .execute();
}

export async function hasIncident(db: Db, runId: string): Promise<boolean> {
  return !!(await db.selectFrom("incidents").select("key").where("runId", "=", runId).executeTakeFirst());
}

/**
 * Counts a repeated event on the run that its key started, if the run is open or the cooldown has not ended.
 * Returns false if the event is not a repeat.
 */
export async function noteSighting(tx: Tx, trigger: string, key: string): Promise<boolean> {
  const first = await tx.db
    .selectFrom("incidents")
    .innerJoin("runs", "runs.id", "runId")
    .select(["runId", "status", "endedAt", "groupKey"])
    .where("incidents.trigger", "=", trigger)
    .where("key", "=", key)
    .where((eb) => eb("coolsAt", ">", tx.now).or("endedAt", "is", null))
    .executeTakeFirst();
  if (!first || (await failedWithoutEffects(tx, first))) return false;
  // A group counts its events, however often their sender repeats them.
  if (first.groupKey === null) await countSighting(tx, first.runId);
  return true;
}

/**
 * True an hour after a run failed without changing anything. Its cooldown is then ignored, or the problem
 * could go unhandled for days.
 */
async function failedWithoutEffects(
  { db, now }: Tx,
  { runId, status, endedAt }: { runId: string } & Pick<RunRow, "status" | "endedAt">,
): Promise<boolean> {
  if ((status !== "failed" && status !== "parked") || (endedAt ?? now) + HOUR > now) return false;
  return !(await callsOf(db, runId)).some(changedSomething);
}

async function countSighting(tx: Tx, runId: string): Promise<void> {
  const sightings = await addSighting(tx, runId);
  // Update cards only at 1, 2, 5, 10, 20 and so on, or a storm would use up the platform's rate limit for
  // edits.
  if (/^[125]0*$/.test(String(sightings)))
    for (const { id } of await waitingActionsOf(tx.db, runId)) await refreshCardsOfAction(tx, id);
}

/** Adds an event to the run that is gathering its group, or to a new one. Returns the run's id. */
export async function gather(
  tx: Tx,
  trigger: string,
  { input, key, about, groupKey }: GroupedEvent & { groupKey: string },
  begin: () => Promise<string>,
): Promise<string> {
  const open = await tx.db
    .selectFrom("runs")
    .select("id")
    // The time is not enough: a stored delivery is taken as of when it came, and the run may have begun since.
    .where((eb) => eb.and({ trigger, groupKey, status: "queued", waitsFor: "group" }))
    .where("gatherUntil", ">", tx.now)
    // True of every run that is gathering. It lets the index skip those that only wait for a worker.
    .where("notBefore", ">", tx.now)
    .executeTakeFirst();
  const runId = open?.id ?? (await begin());
  if (open) await countSighting(tx, runId);
  const { position, characters } = await sizeOfGroup(tx.db, runId);
  const stored = toJson(input);
  await tx.db
    .insertInto("groupedEvents")
    .values({ runId, position, key, input: stored, about: about ? toJson(about) : null })
    .execute();
  if (position + 1 >= FULL_GROUP.events || characters + stored.length >= FULL_GROUP.characters)
    await stopGathering(tx, runId);
  return runId;
}

export function sizeOfGroup(db: Db, runId: string): Promise<{ position: number; characters: number }> {
  return db
    .selectFrom("groupedEvents")
    .select([
      sql<number>`coalesce(max(position) + 1, 0)`.as("position"),
      sql<number>`coalesce(sum(length(input)), 0)`.as("characters"),
    ])
    .where("runId", "=", runId)
    .executeTakeFirstOrThrow();
}

/**
 * Clears the key's cooldown, and cancels the run if all its incidents are now resolved. Returns false if the
 * key is unknown.
 */
export async function resolveIncident(
  tx: Tx,
  config: Config,
  { name: trigger, owner }: Trigger,
  key: string,
): Promise<boolean> {
  const incident = await tx.db
    .deleteFrom("incidents")
    .where((eb) => eb.and({ trigger, key }))
    .returning("runId")
    .executeTakeFirst();
  if (!incident) return false;
  const run = await getRun(tx.db, incident.runId);
  const cause = (await nameOfIncident(tx, run, key)) || phrase("resolvedItself");
  await addNotice(tx, { person: owner, kind: "resolved", subject: trigger, cause });
  const remaining = await tx.db
    .selectFrom("incidents")
    .select("key")
    .where("runId", "=", run.id)
    .limit(1)
    .executeTakeFirst();
  if (!remaining) {
    await stopEscalating(tx, run.id);
    await cancelRun(tx, config, run, phrase("resolvedItself"));
  } else if (run.waitsFor === "group" && (run.gatherUntil ?? 0) > tx.now) await leaveGroup(tx, run, key);
  else {
    await countResolved(tx, run);
    for (const { id } of await waitingActionsOf(tx.db, run.id)) await refreshCardsOfAction(tx, id);
  }
  return true;
}

async function nameOfIncident({ db, secrets }: Tx, run: RunRow, key: string): Promise<string | undefined> {
  const event =
    (await db
      .selectFrom("groupedEvents")
      .select(["input", "about"])
      .where((eb) => eb.and({ runId: run.id, key }))
      .executeTakeFirst()) ?? run;
  const title = alertNameOf(fromJson(event.input)) ?? aboutOf(event)?.title;
  return title && shortened({ title }, secrets).title;
}

async function leaveGroup(tx: Tx, run: RunRow, key: string): Promise<void> {
  await tx.db
    .deleteFrom("groupedEvents")
    .where((eb) => eb.and({ runId: run.id, key }))
    .execute();
  await recountEvents(tx, run.id);
  await summariseGroup(tx, run.id);
  const [first = fromJson(run.input)] = await eventsOf(tx.db, run);
  await amendRun(tx, run.id, { input: toJson(first) });
}

/** A short name that two reports of one thing share: from its dedupe key, or else from the error in its input. */
export async function fingerprintOfRun(db: Db, { id, input, inputIsEvent }: RunRow): Promise<string> {
  const incident = inputIsEvent
    ? await db.selectFrom("incidents").select("key").where("runId", "=", id).orderBy("key").executeTakeFirst()
    : undefined;
  return (incident?.key ?? sha256(fingerprintOf(fromJson(input)))).slice(0, 12);
}
