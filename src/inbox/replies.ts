// When someone replies under a message, finds the threads, Actions and letters that the message is about.

import { isChannel } from "../config/config.ts";
import { CARD_QUESTION } from "../runs/card-question.ts";
import { resolveRunId } from "../runs/runs.ts";
import { enqueueMessage } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import type { MessageRow } from "../store/tables/index.ts";
import { type ActionView, actionViews, type LetterLine, letterLines, MOST_PRESSING } from "./views.ts";

/** More than any card shows. */
const MAX_READ = 50;

export interface RepliedTo {
  /** Where an answer would go, if the conversation is the person's own. */
  under: string | undefined;
  threadIds: string[];
  waiting: ActionView[];
  /** The letters in the message, if it is a digest. */
  letters: LetterLine[];
}

type Place = Pick<MessageRow, "person"> & { platform: NonNullable<MessageRow["platform"]> };

/**
 * Uses the first of `refs` that is known, as either one of Intray's messages or a command that started a run.
 */
export async function findRepliedTo(
  db: Db,
  { person, platform }: Place,
  refs: string[],
): Promise<RepliedTo | undefined> {
  for (const ref of refs) {
    const message =
      (await db
        .selectFrom("messages")
        .select(["id", "person", "runId"])
        .where((eb) => eb.and({ ref, platform }))
        .executeTakeFirst()) ??
      (await db
        .selectFrom("runs")
        .select(["id", "owner as person", "id as runId"])
        .where("requestKey", "=", `${platform}:${ref}`)
        .executeTakeFirst());
    if (!message || (message.person !== person && !isChannel(message.person))) continue;

    const attached = db.selectFrom("messageActions").select("actionId").where("messageId", "=", message.id);
    const shown = await actionViews(db)
      .where("actions.id", "in", attached)
      .orderBy(MOST_PRESSING)
      .limit(MAX_READ)
      .execute();
    const letters = await letterLines(db)
      // An answer carries its own letter, and is no digest.
      .where("digestId", "=", message.runId ? null : message.id)
      .where("leftOut", "=", 0)
      .orderBy("letters.seq", "desc")
      .limit(MAX_READ)
      .execute();
    const own = await db
      .selectFrom("runs")
      .select(["threadId", "skill"])
      .where("id", "=", message.runId)
      .execute();
    // A reply to an answer under a card is about that card, which is further up.
    if (own[0]?.skill === CARD_QUESTION) continue;
    const threadIds = [...new Set([...own, ...shown, ...letters].map(({ threadId }) => threadId))];
    const waiting = await actionViews(db)
      .where("threadId", "in", threadIds)
      .where("actions.status", "=", "waiting")
      .orderBy(MOST_PRESSING)
      .limit(MAX_READ)
      .execute();
    return { under: message.person === person ? ref : undefined, threadIds, waiting, letters };
  }
  return undefined;
}

/**
 * Records that an adapter posted a letter or Action in full, so that replies under that post can be traced.
 * `subject` is its id.
 */
export async function noteOpened(tx: Tx, place: Place, subject: string, ref: string): Promise<void> {
  const runId = await resolveRunId(tx.db, subject);
  await tx.db.deleteFrom("messages").where("ref", "=", ref).where("kind", "=", "opened").execute();
  await enqueueMessage(tx, { ...place, kind: "opened", runId, ref, state: "sent", changes: 0 });
}
