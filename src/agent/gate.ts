// The one place where a tool is called.

import { askApproval, askOutcome } from "../inbox/actions.ts";
import { argsOf, callsOf, endCall, findTurn, moveCall, startCall } from "../inbox/ledger.ts";
import { allowedDecisions } from "../policy/risk.ts";
import { isReplayable, nextGateMove } from "../policy/turn-order.ts";
import type { CallRow } from "../store/tables.ts";
import { say } from "../words/phrase.ts";
import type { Job } from "./job.ts";

/** Asks about, makes or hands back the calls of one turn, until all are settled or one needs a person. */
export async function passGate(job: Job, step: number): Promise<"wait" | "finished"> {
  for (;;) {
    const move = nextGateMove(await callsOf(job.deps.store.db, job.lease.runId, step));
    if (move.kind === "wait" || move.kind === "finished") return move.kind;
    job.signal.throwIfAborted();
    if (move.kind === "recover") await recover(job, move.call);
    else if (move.kind === "ask") await ask(job, step, move.calls);
    else if (move.kind === "make") await make(job, move.call);
    else await handBack(job, move.calls, move.because);
  }
}

function recover(job: Job, call: CallRow): Promise<void> {
  return job.record((tx, run) =>
    isReplayable(call) ? moveCall(tx, call, "started", { state: "proposed" }) : askOutcome(tx, run, call),
  );
}

function ask(job: Job, step: number, calls: CallRow[]): Promise<void> {
  return job.proceed(async (tx, run) => {
    const turn = await findTurn(tx.db, run.id, step);
    for (const call of calls) {
      await askApproval(tx, run, call, {
        reason: turn?.source === "model" ? turn.text : "",
        schema: job.tool(call.tool).schema,
        allowed: allowedDecisions(job.skill, call.tool),
      });
    }
  });
}

async function make(job: Job, call: CallRow): Promise<void> {
  // Throws while the server is down, before the claim: an approval is not spent on a call that cannot start.
  job.tool(call.tool);
  await job.proceed((tx) => startCall(tx, call));
  const outcome = await job.deps.toolbox.call(call.tool, argsOf(call));
  // A read that was cut off by a shutdown stays started, and so is made again afterwards.
  if (outcome.kind === "cut-off" && isReplayable(call)) job.signal.throwIfAborted();
  await job.record((tx, run) => {
    if (outcome.kind !== "cut-off") return endCall(tx, run, call, outcome.kind, outcome.text);
    return isReplayable(call)
      ? endCall(tx, run, call, "failed", say(outcome.cause))
      : askOutcome(tx, run, call, outcome.cause);
  });
}

function handBack(job: Job, calls: CallRow[], because: CallRow): Promise<void> {
  const result = `It was planned together with a call to ${because.tool}, which did not go as proposed.`;
  return job.proceed(async (tx) => {
    for (const call of calls) await moveCall(tx, call, "proposed", { state: "unmade", result });
  });
}
