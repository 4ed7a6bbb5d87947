// Continuing a thread with another message.

import { letterOfRun, markRead } from "../inbox/letters.ts";
import type { Actor } from "../runs/audit.ts";
import type { Origin } from "../runs/enclosed.ts";
import { getRun, MAX_RUNS_IN_A_THREAD, runsOfThread } from "../runs/runs.ts";
import { startRun } from "../runs/start.ts";
import type { Skill } from "../skills/skill.ts";
import type { Db } from "../store/store.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { OperationDeps } from "./deps.ts";
import { requireSkillOfRun } from "./permissions.ts";

export interface FollowUp {
  threadId: string;
  text: string;
  /** The same key starts only one run, however often the request is delivered. */
  requestKey: string;
  /** The chat message under which the answer should go. */
  under?: string | undefined;
  origin?: Origin | undefined;
}

/** Starts the thread's next run, which waits for those before it. Returns its id. */
export async function continueThread(
  deps: OperationDeps,
  actor: Actor,
  { threadId, text, requestKey, under, origin }: FollowUp,
): Promise<string> {
  const skill = await skillToContinue(deps, actor, threadId);
  return deps.store.write(async (tx) => {
    const runs = await runsOfThread(tx.db, threadId);
    if (runs.length >= MAX_RUNS_IN_A_THREAD)
      throw new Refusal("too_large", phrase("longThread", MAX_RUNS_IN_A_THREAD));
    // Whoever answers a letter has read it. But a later letter may have come since the one that they answer.
    const letter = await letterOfRun(tx.db, runs.at(-1)?.id ?? threadId);
    if (letter && (runs.length === 1 || (await isInTheirChat(tx.db, letter.runId, actor))))
      await markRead(tx, actor.person, { id: letter.id });
    return startRun(tx, skill, {
      kind: "follow-up",
      threadId,
      thread: runs,
      by: actor,
      input: text,
      requestKey,
      under,
      origin,
    });
  });
}

async function isInTheirChat(db: Db, runId: string, { person, via }: Actor): Promise<boolean> {
  const answer = db
    .selectFrom("messages")
    .select("id")
    .where((eb) => eb.and({ runId, person, kind: "answer", state: "sent" }));
  return via === "chat" && !!(await answer.executeTakeFirst());
}

/** Throws Refusal unless the actor owns the thread, and its skill has a model to talk to. */
export async function skillToContinue(deps: OperationDeps, actor: Actor, threadId: string): Promise<Skill> {
  const first = await getRun(deps.store.db, threadId);
  if (first.owner !== actor.person) throw new Refusal("forbidden", phrase("onlyContinuer", first.owner));
  const skill = requireSkillOfRun(deps, first);
  if (skill.steps) throw new Refusal("invalid", phrase("noModelToAnswer", skill.id));
  return skill;
}

/** For leaving out a Reply button that would only be refused. */
export function mayFollowUp(deps: OperationDeps, actor: Actor, threadId: string): Promise<boolean> {
  return skillToContinue(deps, actor, threadId).then(
    () => true,
    (error) => (error instanceof Refusal ? false : Promise.reject(error)),
  );
}
