// Whether an event that answers an earlier thread may go on in it. If not, it starts a thread of its own.

import type { Trigger } from "../config/config.ts";
import { MAX_RUNS_IN_A_THREAD, runsOfThread } from "../runs/runs.ts";
import type { Skill } from "../skills/skill.ts";
import { mailsOfThread } from "../store/mails.ts";
import type { Db } from "../store/store.ts";
import type { MailRow, RunRow } from "../store/tables/index.ts";

export interface ReplyByMail {
  threadId: string;
  sender: string;
}

/** The thread's runs so far, if it may. */
export async function threadToContinue(
  db: Db,
  trigger: Trigger,
  skill: Skill,
  { threadId, sender }: ReplyByMail,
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
  const mails = await mailsOfThread(db, thread.at(-1) ?? first);
  const opening = mails.filter(({ runId }) => runId === first.id);
  if (new Set(opening.map((mail) => mail.sender.toLowerCase())).size > 1) return undefined;
  // So too once those on the first mail write apart. Someone whom a run wrote to, such as a supplier, is answering the run.
  const wasOnFirst = (address: string): boolean => opening.some((mail) => wasOn(mail, address));
  const isLeftOut =
    wasOnFirst(sender) && mails.some((mail) => wasOnFirst(mail.sender) && !wasOn(mail, sender));
  return isLeftOut ? undefined : thread;
}

function wasOn({ sender, recipients }: MailRow, address: string): boolean {
  return `${sender} ${recipients}`.toLowerCase().split(" ").includes(address.toLowerCase());
}
