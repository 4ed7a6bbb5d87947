// Which thread a message answers.

import type { Trigger } from "../../config/config.ts";
import { getRun, latestTryOf } from "../../runs/runs.ts";
import type { Original } from "../../store/mails.ts";
import type { Db } from "../../store/store.ts";

/**
 * `ids` are the messages that it refers to, the nearest first. An id proves nothing, since it travels with every
 * forward. So the sender must also have written that message, or have been one of its recipients.
 */
export async function threadAnsweredBy(
  db: Db,
  trigger: Trigger,
  { sender }: Original,
  ids: string[],
): Promise<string | undefined> {
  for (const id of ids) {
    const known = await findMessage(db, trigger, id);
    if (!known?.people.toLowerCase().split(" ").includes(sender.toLowerCase())) continue;
    const run = await latestTryOf(db, await getRun(db, known.runId));
    // The thread's cards will quote this mail, so they must be for no one who could not read it anyway.
    if (run.trigger === trigger.name || (run.owner === trigger.owner && !run.channel)) return run.threadId;
  }
  return undefined;
}

/**
 * The first to have this id. Anybody can send a later one with the same, to draw its answers into their own thread.
 * One mail may have started a run of several triggers, and each goes on with its own.
 */
async function findMessage(
  db: Db,
  trigger: Trigger,
  id: string,
): Promise<{ runId: string; people: string } | undefined> {
  const sent = await db.selectFrom("sentMails").selectAll().where("messageId", "=", id).executeTakeFirst();
  if (sent) return { runId: sent.runId, people: sent.recipients };
  const all = await db
    .selectFrom("mails")
    .innerJoin("runs", "runs.id", "runId")
    .select(["runId", "sender", "recipients", "trigger"])
    .where("messageId", "=", id)
    .orderBy("seq")
    .execute();
  const copies = all.filter(({ sender }) => sender === all[0]?.sender);
  const received = copies.find((copy) => copy.trigger === trigger.name) ?? copies[0];
  return received && { runId: received.runId, people: `${received.sender} ${received.recipients}` };
}
