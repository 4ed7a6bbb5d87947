// Listing, adding, pausing and removing schedules. An admin manages everyone's, and anyone else their own.

import { userOf } from "../catalogue/users.ts";
import { findPerson, isSchedule, isSetInChat, type Recurrence, type Schedule } from "../config/config.ts";
import { readMoment } from "../config/time-fields.ts";
import { addNotice } from "../inbox/notices.ts";
import { asText } from "../lib/json.ts";
import { cronFault, SHORTEST_GAP_MINUTES } from "../policy/cron-from-form.ts";
import { nextSlots } from "../policy/slots.ts";
import { type Actor, audit } from "../runs/audit.ts";
import { openRunsOfTrigger } from "../runs/runs.ts";
import { startRun } from "../runs/start.ts";
import type { Tx } from "../store/store.ts";
import { type CarriedMarks, toJson } from "../store/tables/index.ts";
import {
  bringBack,
  chatSchedules,
  isSpent,
  type NewSchedule,
  removedSchedules,
  SCHEDULE_CHANGES,
  storeSchedule,
} from "../triggers/chat-schedules.ts";
import { type Phrase, phrase, WORDS } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf, requireAdmin, wordsFor } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { invalidInput, refuseIfAnyFault } from "./invalid-input.ts";
import { requireSkill } from "./permissions.ts";

const MAX_SCHEDULES_EACH = 20;
const LONGEST_INPUT = 3000;

export type ScheduleChange = keyof typeof SCHEDULE_CHANGES;

/** It will belong to the actor, and `cron` or `at` is read in their time zone. */
export type ScheduleRequest = Pick<NewSchedule, "skill" | "input" | "deliver" | "report"> &
  Recurrence & { marks?: CarriedMarks };

export function listSchedules(deps: OperationDeps, actor: Actor): Schedule[] {
  const { admin } = personOf(deps, actor);
  const all = deps.config().triggers.filter(isSchedule);
  return all.filter((each) => (admin || each.owner === actor.person) && !isSpent(each, deps.clock.now()));
}

/** When a listed schedule runs next, and why it could not start now, if it could not. */
export function forecastSchedule(
  { catalogue, clock }: OperationDeps,
  schedule: Schedule,
): { next: number[]; fault: Phrase | undefined } {
  return {
    next: nextSlots(schedule, clock.now(), 3),
    fault: catalogue.faultOf(schedule.skill, userOf(schedule)),
  };
}

/** Returns its name. Adding one that the actor already has returns the name of that one, which takes the new `deliver` and `report`. */
export async function addSchedule(
  deps: OperationDeps,
  actor: Actor,
  request: ScheduleRequest,
): Promise<string> {
  const schedule = scheduleToStore(deps, actor, request);
  const { owner, skill, input, cron, at, timezone, deliver, report } = schedule;

  const name = await deps.store.write(async (tx) => {
    const existing = await chatSchedules(tx.db).where("owner", "=", owner).execute();
    // Matched by content and not by request key, because a second press of the button may come with a new key.
    const same = existing.find(
      (other) =>
        other.skill === skill &&
        other.input === input &&
        other.cron === cron &&
        other.at === at &&
        other.timezone === timezone,
    );
    if (same && (same.deliver !== deliver || same.report !== report)) {
      await tx.db
        .updateTable("chatSchedules")
        .set({ deliver, report })
        .where("name", "=", same.name)
        .execute();
      await auditSchedule(tx, actor, "update", { ...same, deliver, report });
    }
    if (same) return same.name;
    if (existing.length >= MAX_SCHEDULES_EACH)
      throw invalidInput({ skill: wordsFor(deps, actor).schedules.tooMany(MAX_SCHEDULES_EACH) });
    const added = await storeSchedule(tx, schedule);
    await auditSchedule(tx, actor, "add", { ...schedule, name: added });
    return added;
  });
  await deps.reload();
  return name;
}

/** Changes one of the actor's own schedules. It keeps its name, its pause, and what its earlier runs reported. */
export async function rewriteSchedule(
  deps: OperationDeps,
  actor: Actor,
  name: string,
  request: ScheduleRequest,
): Promise<void> {
  const schedule = scheduleToStore(deps, actor, request);
  await deps.store.write(async (tx) => {
    const theirs = chatSchedules(tx.db).where((eb) => eb.and({ name, owner: schedule.owner }));
    if (!(await theirs.executeTakeFirst()))
      throw new Refusal("not_found", wordsFor(deps, actor).schedules.gone);
    await tx.db.updateTable("chatSchedules").set(schedule).where("name", "=", name).execute();
    await auditSchedule(tx, actor, "update", { ...schedule, name });
  });
  await deps.reload();
}

/** Throws Refusal if the request has a fault. */
function scheduleToStore(deps: OperationDeps, actor: Actor, request: ScheduleRequest): NewSchedule {
  refuseIfAnyFault(scheduleFaults(deps, actor, request));
  const { id: owner, timezone } = personOf(deps, actor);
  const { input, cron = "", at = null, deliver, report, marks } = request;
  const skill = requireSkill(deps, owner, request.skill).id;
  return { owner, skill, input, cron, at, timezone, deliver, report, marks: marks ? toJson(marks) : null };
}

/** What `addSchedule` would refuse. A form whose times make no cron pattern yet can leave `cron` out. */
export function scheduleFaults(
  deps: OperationDeps,
  actor: Actor,
  { skill, input, cron, at }: Pick<ScheduleRequest, "skill" | "input"> & Partial<Recurrence>,
  now = deps.clock.now(),
): Record<string, Phrase> {
  const words = wordsFor(deps, actor);
  const faults: Record<string, Phrase> = {};
  try {
    requireSkill(deps, actor.person, skill);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    faults.skill = skill ? error.phrase : words.form.chooseOne;
  }
  if (input.length > LONGEST_INPUT) faults.input = words.schedules.longInput(LONGEST_INPUT);
  const timingFault = cron === undefined ? undefined : cronFault(cron);
  if (timingFault === "tooOften") faults.cron = words.schedules.tooOften(SHORTEST_GAP_MINUTES);
  else if (timingFault) faults.cron = words.schedules.faults[timingFault];
  if (at !== undefined) {
    const time = readMoment(at, personOf(deps, actor).timezone);
    if (time === undefined) faults.at = words.schedules.badTime;
    else if (time <= now) faults.at = words.schedules.timeHasPassed;
  }
  return faults;
}

/** Runs a schedule once, to try it. If its owner asks, they are answered as soon as the run ends. */
export async function runScheduleNow(
  deps: OperationDeps,
  actor: Actor,
  name: string,
): Promise<{ runId: string; skill: string }> {
  const schedule = requireSchedule(deps, actor, name);
  if (schedule.pausedBecause) throw new Refusal("not_ready", schedule.pausedBecause);
  const skill = deps.catalogue.require(schedule.skill, { user: userOf(schedule) });
  const runId = await deps.store.write(async (tx) => {
    // Otherwise a second press would do the work twice.
    if ((await openRunsOfTrigger(tx.db, name)).length > 0) throw new Refusal("closed", phrase("lastRunOpen"));
    await auditSchedule(tx, actor, "run", schedule);
    return startRun(tx, skill, { kind: "run-now", schedule, by: actor });
  });
  return { runId, skill: skill.id };
}

/** Pauses, resumes or removes a schedule. If it is someone else's, their digest says who did. */
export async function changeSchedule(
  deps: OperationDeps,
  actor: Actor,
  name: string,
  change: ScheduleChange,
): Promise<void> {
  const schedule = requireSchedule(deps, actor, name);
  if (change === "resume" && schedule.pausedBecause) throw new Refusal("not_ready", schedule.pausedBecause);
  if (change === "remove" && !isSetInChat(name))
    throw new Refusal("invalid", wordsFor(deps, actor).schedules.fromFile);

  await deps.store.write(async (tx) => {
    if (!(await SCHEDULE_CHANGES[change](tx, name))) return;
    await auditSchedule(tx, actor, change, schedule);
    await tellOwner(deps, tx, actor, schedule, change);
  });
  await deps.reload();
}

/** Undoes a removal. The schedule keeps its name, and its pause if it had one. */
export async function restoreSchedule(deps: OperationDeps, actor: Actor, name: string): Promise<void> {
  const say = wordsFor(deps, actor).schedules;
  await deps.store.write(async (tx) => {
    const removed = (await removedSchedules(tx.db)).find((each) => each.name === name);
    if (!removed || !findPerson(deps.config(), removed.owner)) throw new Refusal("not_found", say.gone);
    const { owner, skill, input, cron, at, timezone } = removed;
    if (owner !== actor.person) requireAdmin(deps, actor);
    const theirs = chatSchedules(tx.db).where("owner", "=", owner);
    const alike = await theirs.where((eb) => eb.and({ skill, input, cron, timezone })).execute();
    const twin = alike.find((other) => other.at === at);
    if (twin) throw new Refusal("closed", say.hasTwin(twin.name, false));
    if ((await theirs.execute()).length >= MAX_SCHEDULES_EACH)
      throw new Refusal("too_many", say.tooMany(MAX_SCHEDULES_EACH));
    await bringBack(tx, name);
    await auditSchedule(tx, actor, "add", removed);
    await tellOwner(deps, tx, actor, removed, "restore");
  });
  await deps.reload();
}

async function tellOwner(
  deps: OperationDeps,
  tx: Tx,
  actor: Actor,
  { name, owner }: Pick<Schedule, "name" | "owner">,
  change: ScheduleChange | "restore",
): Promise<void> {
  if (owner === actor.person) return;
  const { changedBy } = WORDS[findPerson(deps.config(), owner)?.locale ?? "en"].schedules;
  await addNotice(tx, {
    person: owner,
    kind: "service",
    subject: name,
    cause: changedBy[change](actor.person),
  });
}

export function requireSchedule(deps: OperationDeps, actor: Actor, name: string): Schedule {
  const schedule = deps
    .config()
    .triggers.filter(isSchedule)
    .find((each) => each.name === name);
  if (!schedule) throw new Refusal("not_found", wordsFor(deps, actor).schedules.gone);
  if (schedule.owner !== actor.person) requireAdmin(deps, actor);
  return schedule;
}

function auditSchedule(
  tx: Tx,
  actor: Actor,
  change: ScheduleChange | "add" | "update" | "run",
  {
    name,
    owner,
    skill,
    cron,
    at,
    timezone,
    input,
    deliver,
    report,
  }: Schedule | (NewSchedule & { name: string }),
): Promise<void> {
  return audit(tx, "schedule", {
    skill,
    onBehalfOf: owner,
    by: actor.person,
    via: actor.via,
    detail: WORDS.en.schedules.done[change](name),
    args: toJson({
      name,
      ...(at ? { at } : { cron }),
      timezone,
      input: asText(input ?? ""),
      deliver,
      report,
    }),
  });
}
