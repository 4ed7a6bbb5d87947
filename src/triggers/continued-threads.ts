// Whether an event that answers an earlier thread may go on in it. If not, it starts a thread of its own.

import type { Trigger } from "../config/config.ts";
import { MAX_RUNS_IN_A_THREAD, runsOfThread } from "../runs/runs.ts";
import type { Skill } from "../skills/skill.ts";
import { mailsOfThread } from "../store/mails.ts";
import type { Db } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";

/** The thread's runs so far, if it may. */
export async function threadToContinue(
  db: Db,
  trigger: Trigger,
  skill: Skill,
  threadId: string,
): Promise<RunRow[] | undefined> {
  // Only a model in a conversation can make use of what came before.
  if (skill.steps || skill.worktree) return undefined;
  const thread = await runsOfThread(db, threadId);
  const [first] = thread;
  // Another trigger's thread may hold what this one's terms would hide, and another owner's is not this one's to read.
  const isSameWork =
    first?.trigger === trigger.name && first.skill === skill.id && first.owner === trigger.owner;
  if (!isSameWork || first.source !== "mail" || first.pruned) return undefined;
  if (first.waitsFor === "group" || thread.length >= MAX_RUNS_IN_A_THREAD) return undefined;
  // The model would answer one sender with the others' mail in front of it.
  const senders = (await mailsOfThread(db, first)).map(({ sender }) => sender.toLowerCase());
  return new Set(senders).size > 1 ? undefined : thread;
}
