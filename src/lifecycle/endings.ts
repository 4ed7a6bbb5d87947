// Ends a run: withdraws its Actions, settles its unfinished calls, answers its delegator, and writes its
// letter.

import type { Config } from "../config/config.ts";
import { stopEarlierFailures } from "../inbox/acknowledging.ts";
import { withdrawActions } from "../inbox/actions.ts";
import { sendEarlyIfAsked } from "../inbox/early-letters.ts";
import { writeLetter } from "../inbox/letters.ts";
import { afterUrgentRunEnded } from "../inbox/urgent-news.ts";
import { changedSomething } from "../policy/silence.ts";
import { isReplayable } from "../policy/turn-order.ts";
import { answerDelegator } from "../runs/delegation.ts";
import { callsOf, endCall, moveCall } from "../runs/ledger.ts";
import { receivedLinksFinder } from "../runs/received-links.ts";
import { getRun } from "../runs/runs.ts";
import type { Outcome } from "../runs/state.ts";
import { markEnded, requestStop } from "../runs/state.ts";
import { recordActivity } from "../store/activity.ts";
import { enqueueMessage, refreshCardsOfCall, refreshMessageOfRun } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import type { CallRow, Ending, RunRow, Stop } from "../store/tables/index.ts";
import { isClientTool } from "../tools/tool.ts";
import { START } from "../tools/worktree/conductor-tools.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";
import { recordCutOff } from "./cut-off.ts";
import { noteFailure, noteSuccess } from "./failure-streaks.ts";
import { noteReport } from "./gone-silent.ts";
import { learnFromEnding } from "./lasting-faults.ts";
import { tallyOfRun } from "./tallying.ts";

const ENDED_FIRST = "The run ended first.";

export async function endRun(tx: Tx, config: Config, run: RunRow, ending: Outcome): Promise<void> {
  // Whoever tries a skill is told of its silence too.
  const tellsOfSilence = ending.status === "silent" && !!run.trial && run.answersTo !== "delegator";
  const outcome = tellsOfSilence ? { ...ending, reason: phrase("wouldBeSilent") } : ending;
  const { status, text, reason } = outcome;
  await withdrawActions(tx, run.id, reason ?? phrase("runEnded"));
  for (const call of await callsOf(tx.db, run.id)) await settleUnfinishedCall(tx, config, run, call);
  await markEnded(tx, run.id, outcome, await tallyOfRun(tx.db, run, status));
  await recordActivity(tx, "run.ended", {
    runId: run.id,
    person: run.owner,
    status,
    reason: reason && say(reason),
  });
  await refreshMessageOfRun(tx, run.id, "acknowledgement");

  const calls = await callsOf(tx.db, run.id);
  if (run.urgent) await afterUrgentRunEnded(tx, config, run.id);
  if (!run.trial) await noteHowItWent(tx, config, run, outcome, calls);
  if (calls.some(({ tool }) => tool === START.ref)) tx.wake("worktrees");
  if (run.source === "client") tx.wake("clients");
  const hasAnsweredDelegator = run.answersTo === "delegator" && (await answerDelegator(tx, run.id));
  if (!tellsOfSilence && !leavesLetter(status, calls, hasAnsweredDelegator)) return;
  const linksIn = await receivedLinksFinder(tx.db, run, calls);
  await writeLetter(tx, config, run, linksIn(text ?? ""));
  await sendEarlyIfAsked(tx, config, run);
  if (run.answersTo === "chat")
    await enqueueMessage(tx, { person: run.owner, kind: "answer", runId: run.id });
}

/** Updates what is known of how well its skill, its trigger and its tools are working. */
async function noteHowItWent(
  tx: Tx,
  config: Config,
  run: RunRow,
  outcome: Outcome,
  calls: CallRow[],
): Promise<void> {
  const { status } = outcome;
  if (status === "failed" || status === "parked") await noteFailure(tx, run);
  if (status === "done" || status === "silent") {
    await noteSuccess(tx, run);
    await noteReport(tx, config, run, outcome);
    if (run.urgent) await stopEarlierFailures(tx, run);
  }
  await learnFromEnding(tx, run, outcome, calls);
}

function leavesLetter(status: Ending, calls: CallRow[], hasAnsweredDelegator: boolean): boolean {
  if (status === "cancelled") return calls.some(changedSomething);
  // The delegator may end silently, so a delegate that changed something (or would have, in shadow mode)
  // needs its own letter.
  if (status === "done" && hasAnsweredDelegator)
    return calls.some((call) => changedSomething(call) || call.state === "shadowed");
  return status !== "silent";
}

async function settleUnfinishedCall(tx: Tx, config: Config, run: RunRow, call: CallRow): Promise<void> {
  if (call.state === "started" && call.delegate) {
    await endCall(tx, run, call, "failed", ENDED_FIRST);
    return cancelRun(tx, config, await getRun(tx.db, call.delegate), phrase("delegatorEnded"));
  }
  if (call.state === "started" && !isReplayable(call)) {
    const cutOff = isClientTool(call.tool) ? { cause: phrase("endedBeforeOutcome", run.skill) } : undefined;
    return recordCutOff(tx, config, run, call, cutOff);
  }
  if (call.state === "cleared" && call.startedAt !== null) {
    // The call was cut off and then cleared for a second try. The outcome of the first try is still unknown.
    await moveCall(tx, call, "cleared", {
      state: "unknown",
      result: "It was cut off, and was not made again.",
    });
  } else if (["proposed", "asking", "cleared", "started"].includes(call.state)) {
    await moveCall(tx, call, call.state, {
      state: "unmade",
      unmadeBecause: "run-ended",
      result: ENDED_FIRST,
    });
  } else if (call.state !== "unknown") return;
  await refreshCardsOfCall(tx, call);
}

/**
 * Ends a run. A running run stops at its next safe point, so that a call in progress is finished and
 * recorded.
 */
export async function cancelRun(
  tx: Tx,
  config: Config,
  run: RunRow,
  reason: Phrase,
  status: Stop = "cancelled",
): Promise<void> {
  if (run.endedAt !== null) return;
  if (run.status !== "running") return endRun(tx, config, run, { status, reason });
  await withdrawActions(tx, run.id, reason);
  await requestStop(tx, run.id, status, reason);
}
