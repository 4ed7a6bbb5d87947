// For a while after a person acts on a thread, they are taken to be reading it. Its next card is then a reply to
// them, which goes at once and costs no ping.
import { MINUTE } from "../lib/clock.ts";
import { replan, retryMessagesNow } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";

export const REPLY_WINDOW_MS = 10 * MINUTE;

export async function openReplyWindow(tx: Tx, threadId: string, person: string): Promise<void> {
  await retryMessagesNow(tx, person);
  await tx.db
    .updateTable("threads")
    .set({ replyWindowUntil: tx.now + REPLY_WINDOW_MS, replyWindowFor: person })
    .where("id", "=", threadId)
    .execute();
  // The thread's cards may go to a channel.
  const channels = await tx.db.selectFrom("people").select("id").where("id", "like", "#%").execute();
  await replan(tx, person, ...channels.map(({ id }) => id));
}

/** When work passes from one thread to another, as it does to a delegate and back, the window goes with it. */
export async function shareReplyWindow(tx: Tx, from: string, to: string): Promise<void> {
  const window = await tx.db
    .selectFrom("threads")
    .select(["replyWindowUntil", "replyWindowFor"])
    .where("id", "=", from)
    .executeTakeFirstOrThrow();
  await tx.db
    .updateTable("threads")
    .set(window)
    .where("id", "=", to)
    .where("replyWindowUntil", "<", window.replyWindowUntil)
    .execute();
}

export async function replyWindowUntil(db: Db, runId: string): Promise<number> {
  const thread = await db
    .selectFrom("runs")
    .innerJoin("threads", "threads.id", "runs.threadId")
    .select("replyWindowUntil")
    .where("runs.id", "=", runId)
    .executeTakeFirstOrThrow();
  return thread.replyWindowUntil;
}
