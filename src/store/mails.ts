// The mail that runs were started by, kept so that a reply takes nothing from a model but its words.
import { HOUR } from "../lib/clock.ts";
import type { Db, Tx } from "./store.ts";
import type { MailRow, RunRow } from "./tables/index.ts";

export type Original = Omit<MailRow, "runId" | "position">;

function mailsOfRun(db: Db, runId: string): Promise<MailRow[]> {
  return db.selectFrom("mails").selectAll().where("runId", "=", runId).execute();
}

export async function keepMail(tx: Tx, runId: string, original: Original): Promise<void> {
  const position = (await mailsOfRun(tx.db, runId)).length;
  await tx.db
    .insertInto("mails")
    .values({ ...original, runId, position })
    .execute();
}

/** For a run that is started again. */
export async function passMailOn(tx: Tx, from: string, runId: string): Promise<void> {
  for (const mail of await mailsOfRun(tx.db, from)) {
    await tx.db
      .insertInto("mails")
      .values({ ...mail, runId })
      .onConflict((row) => row.doNothing())
      .execute();
  }
}

/** Those of this run, and of the runs before it in its thread. Oldest first. */
export function mailsOfThread(
  db: Db,
  { threadId, seq }: Pick<RunRow, "threadId" | "seq">,
): Promise<MailRow[]> {
  return db
    .selectFrom("mails")
    .innerJoin("runs", "runs.id", "runId")
    .selectAll("mails")
    .where("threadId", "=", threadId)
    .where("seq", "<=", seq)
    .orderBy("seq")
    .orderBy("position")
    .execute();
}

/** Before it is sent, since it may arrive though the server never says so. */
export async function keepSentMail(tx: Tx, runId: string, messageId: string, to: string[]): Promise<void> {
  await tx.db
    .insertInto("sentMails")
    .values({ runId, messageId, recipients: to.join(" ") })
    .onConflict((row) => row.doNothing())
    .execute();
}

/** Counts a reply that nobody approved. False, counting nothing, if the recipient has had `most` within the hour. */
export async function claimUnaskedReply(tx: Tx, recipient: string, most: number): Promise<boolean> {
  await tx.db
    .deleteFrom("unaskedReplies")
    .where("at", "<=", tx.now - HOUR)
    .execute();
  const sent = await tx.db
    .selectFrom("unaskedReplies")
    .select("at")
    .where("recipient", "=", recipient)
    .execute();
  if (sent.length >= most) return false;
  await tx.db.insertInto("unaskedReplies").values({ recipient, at: tx.now }).execute();
  return true;
}
