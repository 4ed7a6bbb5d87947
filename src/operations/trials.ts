// Trying a skill: one shadow run, which is the run of whoever asks for it and has their rights.

import { DateTime } from "luxon";
import { chooseModel } from "../catalogue/readiness.ts";
import type { Person } from "../config/config.ts";
import { type ModelRef, nameOfModel } from "../config/providers.ts";
import { clip, either } from "../lib/text.ts";
import type { Actor } from "../runs/audit.ts";
import { startRun } from "../runs/start.ts";
import type { Skill } from "../skills/skill.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { requireSkill } from "./permissions.ts";
import { inputFor, type RunRequest } from "./runs.ts";
import { requireSchedule } from "./schedules.ts";

export interface TrialRequest extends RunRequest {
  model?: ModelRef | undefined;
  /** A date, or a date and a time. Without an offset, it is in the actor's time zone. */
  at?: string | undefined;
}

/** Returns the id of the new run. */
export async function trySkill(deps: OperationDeps, actor: Actor, request: TrialRequest): Promise<string> {
  const skill = requireSkill(deps, actor.person, request.skill);
  const { model, at, requestKey, origin } = request;
  if (model) requireModel(deps, actor, skill, model);
  const trial = {
    model: model && nameOfModel(model),
    at: at === undefined ? undefined : readTime(at, personOf(deps, actor).timezone),
  };
  const input = inputFor(skill, actor.via, request.input);
  return deps.store.write((tx) =>
    startRun(tx, skill, { kind: "trial", by: actor, input, trial, requestKey, origin }),
  );
}

/** Tries a schedule's skill with its input and settings, even while the schedule is paused or has a run open. */
export async function trySchedule(
  deps: OperationDeps,
  actor: Actor,
  name: string,
): Promise<{ runId: string; skill: string }> {
  const { skill: id, input } = requireSchedule(deps, actor, name);
  const skill = requireSkill(deps, actor.person, id);
  const runId = await deps.store.write((tx) =>
    startRun(tx, skill, { kind: "trial", by: actor, input, trial: { schedule: name } }),
  );
  return { runId, skill: skill.id };
}

function requireModel(deps: OperationDeps, actor: Actor, skill: Skill, model: ModelRef): void {
  const config = deps.config();
  if (skill.steps && skill.reach.delegates.length === 0)
    throw new Refusal("invalid", phrase("skillHasNoModel", skill.id));
  requireRightToModel(deps, personOf(deps, actor), skill, model);
  const chosen = chooseModel({ ...skill, model }, config);
  if ("reason" in chosen) throw new Refusal("invalid", phrase("skillUnavailable", skill.id, chosen.reason));
}

/** Where a skill's data goes, and at what price, is the operator's choice. So only an admin may depart from it. */
export function requireRightToModel(
  { config }: OperationDeps,
  { admin }: Person,
  skill: Skill,
  model: ModelRef,
): void {
  const usual = [
    ...new Set([skill.model, config().model].flatMap((each) => (each ? nameOfModel(each) : []))),
  ];
  if (!admin && !usual.includes(nameOfModel(model)))
    throw new Refusal("forbidden", phrase("onlyAdminNamesModel", either(usual)));
}

function readTime(text: string, zone: string): number {
  const time = DateTime.fromISO(text.trim().replace(" ", "T"), { zone });
  if (time.isValid && /^\d{4}-\d\d-\d\d/.test(text.trim())) return time.toMillis();
  throw new Refusal(
    "invalid",
    `at: "${clip(text, 40)}" is not a time. Write one such as "2026-06-05 09:00", which is read in ${zone}, or 2026-06-05T07:00Z.`,
  );
}
