// Which thread a message answers.

import { getRun, latestTryOf } from "../../runs/runs.ts";
import type { Original } from "../../store/mails.ts";
import type { Db } from "../../store/store.ts";

/**
 * `ids` are the messages that it refers to, the nearest first. An id proves nothing, since it travels with every
 * forward. So the sender must also have written that message, or have been one of its recipients.
 */
export async function threadAnsweredBy(
  db: Db,
  { sender }: Original,
  ids: string[],
): Promise<string | undefined> {
  for (const id of ids) {
    const known = await findMessage(db, id);
    if (!known?.people.toLowerCase().split(" ").includes(sender.toLowerCase())) continue;
    return (await latestTryOf(db, await getRun(db, known.runId))).threadId;
  }
  return undefined;
}

/** The first to have this id. Anybody can send a later one with the same, to draw its answers into their own thread. */
async function findMessage(db: Db, id: string): Promise<{ runId: string; people: string } | undefined> {
  const sent = await db.selectFrom("sentMails").selectAll().where("messageId", "=", id).executeTakeFirst();
  if (sent) return { runId: sent.runId, people: sent.recipients };
  const received = await db
    .selectFrom("mails")
    .innerJoin("runs", "runs.id", "runId")
    .select(["runId", "sender", "recipients"])
    .where("messageId", "=", id)
    .orderBy("seq")
    .limit(1)
    .executeTakeFirst();
  return received && { runId: received.runId, people: `${received.sender} ${received.recipients}` };
}
