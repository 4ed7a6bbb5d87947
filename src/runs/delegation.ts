// The tie between a delegate's run and the call that waits for it.

import { wasWithdrawn } from "../policy/turn-order.ts";
import type { Db, Tx } from "../store/store.ts";
import { type CallRow, type RunRow, sayStored } from "../store/tables/index.ts";
import { callsOf, endCall, handBack } from "./ledger.ts";
import { shareReplyWindow } from "./reply-window.ts";
import { getRun } from "./runs.ts";
import { wakeRun } from "./state.ts";

export interface Delegator {
  run: RunRow;
  call: CallRow;
}

async function delegatorOf(
  db: Db,
  { id, answersTo }: Pick<RunRow, "id" | "answersTo">,
): Promise<Delegator | undefined> {
  if (answersTo !== "delegator") return undefined;
  const call = await db.selectFrom("calls").selectAll().where("delegate", "=", id).executeTakeFirst();
  return call && { call, run: await getRun(db, call.runId) };
}

/** The chain of runs that delegated to this one, nearest first. */
export async function delegatorsOf(db: Db, run: Pick<RunRow, "id" | "answersTo">): Promise<Delegator[]> {
  const delegator = await delegatorOf(db, run);
  return delegator ? [delegator, ...(await delegatorsOf(db, delegator.run))] : [];
}

/** Gives an ended run's outcome to the call that delegated to it. Returns false if no call is waiting. */
export async function answerDelegator(tx: Tx, runId: string): Promise<boolean> {
  const ended = await getRun(tx.db, runId);
  const { run, call } = (await delegatorOf(tx.db, ended)) ?? {};
  if (!run || call?.state !== "started") return false;
  const { status, text, skill } = ended;
  const reason = [ended.tally, ended.reason]
    .map((said) => sayStored(said))
    .join(" ")
    .trim();
  const isTurnedDown = (one: CallRow): boolean => one.state === "rejected" || wasWithdrawn(one);
  const decided = (await callsWithDelegates(tx.db, runId)).filter(({ decidedBy }) => decidedBy);
  const answer = status === "silent" ? `${skill} had nothing to report.` : (text ?? reason);
  if (status !== "silent" && status !== "done")
    await endCall(tx, run, call, "failed", `Run ${runId} of ${skill} ended as ${status}. ${reason}`);
  else await endCall(tx, run, call, decided.slice(-1).some(isTurnedDown) ? "failed" : "done", answer);

  const because = decided.find((one) => one.editedArgs !== null || isTurnedDown(one));
  const planned = (await callsOf(tx.db, run.id, call.step)).filter(({ state }) => state === "proposed");
  if (because) await handBack(tx, planned, because);
  await shareReplyWindow(tx, ended.threadId, run.threadId);
  await wakeRun(tx, run.id);
  return true;
}

/** The calls of a run and of its delegates, however deep. Each delegate's come after the call that started it. */
export async function callsWithDelegates(db: Db, runId: string): Promise<CallRow[]> {
  const calls: CallRow[] = [];
  for (const call of await callsOf(db, runId))
    calls.push(call, ...(call.delegate ? await callsWithDelegates(db, call.delegate) : []));
  return calls;
}
