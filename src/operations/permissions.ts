// Which skills a person may start, and which runs they may see or manage.

import type { Listing } from "../catalogue/catalogue.ts";
import { actingPerson, isSetInChat, type Person } from "../config/config.ts";
import { personInCharge } from "../config/duty.ts";
import { isPrivate } from "../inbox/letters.ts";
import { wasAsked } from "../inbox/recipients.ts";
import type { RunView } from "../inbox/views.ts";
import { type Actor, audit } from "../runs/audit.ts";
import { getRun, resolveRunId } from "../runs/runs.ts";
import { dutyOfTrigger } from "../runs/trigger-terms.ts";
import type { Skill } from "../skills/skill.ts";
import type { Db } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";

/** Throws Refusal unless the skill is ready, and this person may start it. */
export function requireSkill({ catalogue, config }: OperationDeps, person: string, id: string): Skill {
  return catalogue.require(id, { user: { owner: actingPerson(config(), person).id } });
}

/** The skill with which a run's work is done again, or goes on. */
export function requireSkillOfRun(deps: OperationDeps, run: RunRow): Skill {
  if (run.source === "client") throw new Refusal("closed", phrase("clientIsNoSkill", run.skill));
  const isOperatorsChoice = run.trigger && !isSetInChat(run.trigger);
  return isOperatorsChoice
    ? deps.catalogue.require(run.skill, { user: run })
    : requireSkill(deps, run.owner, run.skill);
}

/** An admin oversees every skill, including those that they may not use. */
export function skillToInspect(deps: OperationDeps, actor: Actor, id: string): Skill {
  const { admin, id: owner } = personOf(deps, actor);
  return deps.catalogue.require(id, { user: admin ? undefined : { owner } });
}

export function skillsOf(deps: OperationDeps, actor: Actor): Listing[] {
  return deps.catalogue.listFor({ owner: personOf(deps, actor).id });
}

export function readySkillsOf(deps: OperationDeps, actor: Actor): Listing[] {
  return skillsOf(deps, actor).filter(({ readiness }) => "tools" in readiness);
}

/** And the audit log. It gives no right to decide or change anything. */
export function readsEveryRun({ admin, auditor = false }: Person): boolean {
  return admin || auditor;
}

/** Its owner may, and so may an admin, and whoever is on duty in the rota that owns its trigger. */
export async function mayManage(db: Db, person: Person, run: RunRow): Promise<boolean> {
  return (
    person.admin || run.owner === person.id || (await dutyOfTrigger(db, run.trigger))?.person === person.id
  );
}

/** Takes the id of a run, or of its Action or letter. Throws Refusal unless the person may manage the run. */
export async function requireManagedRun(db: Db, person: Person, id: string): Promise<RunRow> {
  const run = await getRun(db, await resolveRunId(db, id));
  if (await mayManage(db, person, run)) return run;
  const onDuty = (await dutyOfTrigger(db, run.trigger))?.person;
  throw new Refusal("forbidden", phrase("onlyOverseer", onDuty ?? run.owner));
}

/** Whether the actor may see all of a run, including its letter. */
export async function maySeeRun(
  deps: OperationDeps,
  actor: Actor,
  { run, letter }: RunView,
): Promise<boolean> {
  const person = personOf(deps, actor);
  const isReader = letter?.person === person.id || !!letter?.channel;
  if (readsEveryRun(person) || run.owner === person.id || isReader) return true;
  const { db } = deps.store;
  if (personInCharge(deps.config(), run) === person.id && !(await isPrivate(db, run.id))) return true;
  // They were shown one call. The rest may hold anything that is in the owner's account or private chats.
  return !run.ownerOnly && wasAsked(db, person.id, run.id);
}

/**
 * Chat and the API call this with any error that an operation threw. It audits a lack of rights, except for a refused
 * decision, which the gate has already recorded with its Action.
 */
export async function auditRefusal(
  { store }: OperationDeps,
  { person, via }: Actor,
  error: unknown,
): Promise<void> {
  if (!(error instanceof Refusal) || error.code !== "forbidden") return;
  if (typeof error.phrase === "object" && error.phrase.key === "onlyDecider") return;
  await store.write((tx) => audit(tx, "refusal", { by: person, via, detail: error.message }));
}
