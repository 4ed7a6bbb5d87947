// Once a fault is mended, lets the runs that it stopped go on, a few at a time. A run that has changed something is left
// for its owner, and has a line in every digest until they retry or cancel it.

import type { AgentDeps } from "../../agent/run-context.ts";
import { chooseModel, grantedTools } from "../../catalogue/readiness.ts";
import { findPerson, isSetInChat } from "../../config/config.ts";
import { nameOfModel } from "../../config/providers.ts";
import { stopEscalating } from "../../inbox/acknowledging.ts";
import { SECOND } from "../../lib/clock.ts";
import type { Pass } from "../../lib/loop.ts";
import { hasIncident } from "../../lifecycle/incidents.ts";
import { dropHold, isConfirmed, lastingFaults } from "../../lifecycle/lasting-faults.ts";
import { giveUpRun, resumeRun } from "../../lifecycle/parking.ts";
import { changedSomething } from "../../policy/silence.ts";
import { refusedCredentials } from "../../policy/tool-faults.ts";
import { aboutRun, audit } from "../../runs/audit.ts";
import { callsWithDelegates } from "../../runs/delegation.ts";
import { passEventsOn } from "../../runs/grouped-events.ts";
import {
  getRun,
  hasWatch,
  isSupersededByAnotherRun,
  latestTryOf,
  runsOfThread,
  skillOfRun,
} from "../../runs/runs.ts";
import { startRun } from "../../runs/start.ts";
import type { Skill } from "../../skills/skill.ts";
import type { Db, Tx } from "../../store/store.ts";
import type { HeldRunRow, LastingFaultRow } from "../../store/tables/health.ts";
import { type RunRow, sayStored } from "../../store/tables/index.ts";
import { unindexed } from "../../store/unindexed.ts";
import { phrase } from "../../words/phrase.ts";

/** So that a backlog neither crowds out new work, nor all fails again if the cure was no cure. */
const AT_A_TIME = 3;
/** A run that keeps stopping while all looks well has a fault of its own. */
const MOST_TRIES = 3;

export function releaseHeldRuns(deps: AgentDeps): Pass {
  const { store, config, clock } = deps;
  return async () => {
    if (config().isPausedByRestore) return undefined;
    const holds = await store.db
      .selectFrom("heldRuns")
      .innerJoin("runs", "runs.id", "runId")
      .select(["runId", "state", "tries", "status", "endedAt", "skill", "skillHash", "source"])
      .where("state", "!=", "left")
      .orderBy(unindexed("seq"))
      .execute();
    if (holds.length === 0) return undefined;
    const faults = await lastingFaults(store.db);
    let going = holds.filter(({ status }) => status === "queued" || status === "running").length;
    const canRun = new Map<string, boolean>();
    const ended = holds.filter(({ endedAt }) => endedAt !== null);
    // Events go on in the order in which they came. Of a schedule's runs, it is the latest that goes on.
    const ofSchedules = ended.filter(({ source }) => source === "schedule");
    for (const hold of [
      ...ofSchedules.toReversed(),
      ...ended.filter(({ source }) => source !== "schedule"),
    ]) {
      const key = `${hold.skill} ${hold.skillHash}`;
      if (!canRun.has(key)) {
        const skill = await skillOfRun(store.db, await getRun(store.db, hold.runId));
        canRun.set(key, !isBeingEdited(deps, hold.skill) && hasAllItNeeds(deps, skill, faults));
      }
      if (!canRun.get(key) || (await hasMetAny(store.db, hold.runId, faults))) continue;
      // A run that begins to wait for a person frees its place, and says so to nobody.
      if (going >= AT_A_TIME) return clock.now() + 2 * SECOND;
      if (await store.write((tx) => release(tx, deps, hold))) going++;
    }
    return undefined;
  };
}

function hasAllItNeeds({ toolbox, config }: AgentDeps, skill: Skill, faults: LastingFaultRow[]): boolean {
  const granted = grantedTools(skill, toolbox, config());
  if ("reason" in granted) return false;
  const needs = granted.tools.map(({ ref }) => ref);
  if (!skill.steps) {
    const model = chooseModel(skill, config());
    if ("reason" in model) return false;
    needs.push(nameOfModel(model));
  }
  return !faults.filter(isConfirmed).some(({ name }) => needs.includes(name));
}

/** A slip in a skill's file must not cost its runs their place. */
function isBeingEdited({ catalogue }: AgentDeps, skill: string): boolean {
  return catalogue.folderOf(skill) !== undefined && !catalogue.asWritten(skill);
}

/** A tool's first refusal holds only the run that met it, which would meet it again. */
async function hasMetAny(db: Db, runId: string, faults: LastingFaultRow[]): Promise<boolean> {
  if (faults.length === 0) return false;
  const refused = (await callsWithDelegates(db, runId)).filter(refusedCredentials);
  return refused.some(({ tool }) => faults.some(({ name }) => name === tool));
}

/** True if the run is on its way again. */
async function release(tx: Tx, deps: AgentDeps, { runId, tries }: HeldRunRow): Promise<boolean> {
  const run = await getRun(tx.db, runId);
  // A person has just retried it.
  if (run.endedAt === null) return false;
  const trigger = deps.config().triggers.find(({ name }) => name === run.trigger);
  if (trigger?.paused) return false;
  const isParked = run.status === "parked";
  const isResolved = !!trigger?.dedupe && !(await hasIncident(tx.db, run.id));
  const hasChanged = (await callsWithDelegates(tx.db, run.id)).some(changedSomething);
  if (!hasChanged && (isResolved || (await isOutOfDate(tx.db, run)))) {
    if (isParked) await giveUpRun(tx, run, phrase("noLongerNeeded"));
    await dropHold(tx, runId);
    return false;
  }

  const hasCause = run.trigger && !isSetInChat(run.trigger) ? trigger : findPerson(deps.config(), run.owner);
  const isWanted = !!hasCause && deps.catalogue.isFor(run, run.skill);
  const skill = deps.catalogue.asWritten(run.skill);
  if (hasChanged || run.pruned || !isWanted || !skill || tries >= MOST_TRIES) {
    // A run that failed has nothing to go on from, and its letter offers to run it again.
    if (!isParked) await dropHold(tx, runId);
    else await tx.db.updateTable("heldRuns").set({ state: "left" }).where("runId", "=", runId).execute();
    return false;
  }

  await audit(tx, "decision", { ...aboutRun(run), detail: `went on by itself: ${sayStored(run.reason)}` });
  if (isParked) await resumeRun(tx, run);
  const goingOn = isParked ? runId : await startOver(tx, skill, run);
  await tx.db
    .updateTable("heldRuns")
    .set({ runId: goingOn, state: "going", tries: tries + 1 })
    .where("runId", "=", runId)
    .execute();
  return true;
}

/** Whether another run has taken its place. The runs of a schedule or a watch all look at the same thing. */
async function isOutOfDate(db: Db, run: RunRow): Promise<boolean> {
  if ((await latestTryOf(db, run)).id !== run.id) return true;
  if ((await runsOfThread(db, run.threadId)).at(-1)?.id !== run.id) return true;
  // A person who asked for the same thing again wants it done once.
  const isRepeatable = run.source === "schedule" || run.trigger === null || (await hasWatch(db, run));
  return isRepeatable && isSupersededByAnotherRun(db, run);
}

async function startOver(tx: Tx, skill: Skill, run: RunRow): Promise<string> {
  const again = await startRun(tx, skill, { kind: "run-again", run, by: undefined, inBulk: true });
  await stopEscalating(tx, run.id);
  await passEventsOn(tx, run.id, again);
  return again;
}
