// Starting, retrying and cancelling runs.

import { personInCharge } from "../config/duty.ts";
import { stopEscalating } from "../inbox/acknowledging.ts";
import { addNotice } from "../inbox/notices.ts";
import { isObject, tryParseExactly } from "../lib/json.ts";
import { cancelRun } from "../lifecycle/endings.ts";
import { dropHold } from "../lifecycle/lasting-faults.ts";
import { giveUpRun, retryRun } from "../lifecycle/parking.ts";
import { changedSomething } from "../policy/silence.ts";
import { amendRun } from "../runs/amend.ts";
import { type Actor, aboutRun, audit } from "../runs/audit.ts";
import { callsWithDelegates } from "../runs/delegation.ts";
import type { Origin } from "../runs/enclosed.ts";
import { passEventsOn } from "../runs/grouped-events.ts";
import { openReplyWindow } from "../runs/reply-window.ts";
import { getRun, hasWatch, isSupersededByAnotherRun, latestTryOf } from "../runs/runs.ts";
import { startRun } from "../runs/start.ts";
import { stateOf } from "../runs/state.ts";
import type { Skill } from "../skills/skill.ts";
import type { Tx } from "../store/store.ts";
import { type RunRow, sayStored } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { requireManagedRun, requireSkill, requireSkillOfRun } from "./permissions.ts";

export interface RunRequest {
  skill: string;
  input: unknown;
  requestKey?: string | undefined;
  origin?: Origin | undefined;
}

/** Returns the id of the new run. */
export async function runSkill(
  deps: OperationDeps,
  { person, via }: Actor,
  request: RunRequest,
): Promise<string> {
  const skill = requireSkill(deps, person, request.skill);
  const input = inputFor(skill, via, request.input);
  return deps.store.write((tx) =>
    startRun(tx, skill, {
      kind: "command",
      by: { person, via },
      input,
      requestKey: request.requestKey,
      origin: request.origin,
    }),
  );
}

/** Chat and the page send only text, so JSON typed there is the one way to give fields to a skill's steps. */
export function inputFor(skill: Skill, via: Actor["via"], given: unknown): unknown {
  const fields = skill.steps && via !== "api" && typeof given === "string" && tryParseExactly(given);
  return isObject(fields) ? fields : given;
}

/** Takes the id of a run, or of one of its Actions. Returns the run's id. */
export function cancel({ store, config }: OperationDeps, actor: Actor, id: string): Promise<string> {
  return store.write(async (tx) => {
    const person = personOf({ config }, actor);
    const run = await requireManagedRun(tx.db, person, id);
    const reason = phrase("cancelledBy", person.id);
    if (run.endedAt === null) await cancelRun(tx, config(), run, reason);
    // A run that is held has not ended for good: it may yet go on by itself.
    else if (run.status === "parked" && (await dropHold(tx, run.id))) await giveUpRun(tx, run, reason);
    else throw new Refusal("closed", phrase("alreadyEnded"));
    await audit(tx, "decision", { ...aboutRun(run), by: person.id, via: actor.via, detail: "cancel" });
    const inCharge = personInCharge(config(), run);
    if (person.id !== inCharge) {
      await addNotice(tx, {
        person: inCharge,
        kind: "service",
        subject: run.skill,
        cause: phrase("cancelledTheirRun", person.id, run.id),
      });
    }
    return run.id;
  });
}

/** With `inBulk`, one request covers many runs, so their cards and letters wait for a ping or the digest. */
type RetryOptions = { inBulk?: boolean };

/** Takes the id of a run, or of one of its Actions or its letter. Returns the run's id. */
export function retry(
  { store, config }: OperationDeps,
  actor: Actor,
  id: string,
  options: RetryOptions = {},
): Promise<string> {
  return store.write(async (tx) => {
    const person = personOf({ config }, actor);
    const run = await requireManagedRun(tx.db, person, id);
    if (run.source === "client") throw new Refusal("closed", phrase("clientIsNoSkill", run.skill));
    // At a daily cap the owner is asked once a day, so only an admin may retry.
    if (run.waitsFor === "daily-cap" && !person.admin) throw new Refusal("forbidden", phrase("onlyAdmin"));
    await retryFromWhereItStopped(tx, run, actor, options);
    return run.id;
  });
}

async function retryFromWhereItStopped(
  tx: Tx,
  run: RunRow,
  { person, via }: Actor,
  { inBulk }: RetryOptions,
): Promise<void> {
  // Only the latest run of a watch can be retried, because its result is the baseline for the next.
  if ((await hasWatch(tx.db, run)) && (await isSupersededByAnotherRun(tx.db, run)))
    throw new Refusal("closed", phrase("overtaken"));
  await retryRun(tx, run, person);
  await audit(tx, "decision", {
    ...aboutRun(run),
    by: person,
    via,
    detail: `retry: ${sayStored(run.reason)}`,
  });
  if (inBulk && run.answersTo === "chat") await amendRun(tx, run.id, { answersTo: "digest" });
  if (!inBulk && via !== "api") await openReplyWindow(tx, run.threadId, person);
}

/**
 * Starts the same work afresh, for the same owner, or for whoever is now on duty in their place. If it has been run again
 * before, the request applies to the latest try, and `isUnderWay` is false where that has succeeded, or has ended after
 * changing something.
 */
export async function runAgain(
  deps: OperationDeps,
  actor: Actor,
  id: string,
  { inBulk = false }: RetryOptions = {},
): Promise<{ run: RunRow; isUnderWay: boolean }> {
  const requested = await requireManagedRun(deps.store.db, personOf(deps, actor), id);
  const skill = requireSkillOfRun(deps, { ...requested, owner: personInCharge(deps.config(), requested) });
  return deps.store.write(async (tx) => {
    const run = await latestTryOf(tx.db, requested);
    if (run.id !== requested.id) {
      if (stateOf(run) === "parked") await retryFromWhereItStopped(tx, run, actor, { inBulk });
      if (stateOf(run) !== "ended") return { run, isUnderWay: true };
      const endedWithoutEffects =
        ["failed", "expired", "cancelled"].includes(run.status) &&
        !(await callsWithDelegates(tx.db, run.id)).some(changedSomething);
      if (!endedWithoutEffects) return { run, isUnderWay: false };
    }
    const owner = personInCharge(deps.config(), run);
    const again = await startRun(tx, skill, { kind: "run-again", run: { ...run, owner }, by: actor, inBulk });
    await stopEscalating(tx, run.id);
    await passEventsOn(tx, run.id, again);
    await audit(tx, "decision", {
      ...aboutRun(run),
      by: actor.person,
      via: actor.via,
      detail: `run again: as ${again}`,
    });
    return { run: await getRun(tx.db, again), isUnderWay: true };
  });
}
