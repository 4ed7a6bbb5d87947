// Works on one run, from a claimed lease to a released one, and settles what comes next however it went.

import type { Config } from "../config/config.ts";
import { modelRef } from "../config/providers.ts";
import { addNotice } from "../inbox/notices.ts";
import { withDeadline } from "../lib/clock.ts";
import { waitForLogin } from "../lifecycle/awaiting-login.ts";
import { askAboutUnknownOutcomes } from "../lifecycle/cut-off.ts";
import { endRun } from "../lifecycle/endings.ts";
import { parkAtCap } from "../lifecycle/parking.ts";
import { waitForResume } from "../lifecycle/waiting-for-resume.ts";
import { capsFor } from "../policy/caps.ts";
import { RETRY_DELAYS_MS } from "../policy/retries.ts";
import { callsOf, findTurn, latestStep } from "../runs/ledger.ts";
import { Paused } from "../runs/pauses.ts";
import { trialOf } from "../runs/provenance.ts";
import { type Lease, LeaseLost, releaseLease } from "../runs/queue.ts";
import { getRun, skillOfRun } from "../runs/runs.ts";
import { type Pause, pauseRun } from "../runs/state.ts";
import { recordActivity } from "../store/activity.ts";
import { refreshCardsOfCall } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import { type CallRow, type RunRow, toJson } from "../store/tables/index.ts";
import { phrase, say } from "../words/phrase.ts";
import { afterStop } from "./after-stop.ts";
import type { Graph } from "./graph.ts";
import { type AgentDeps, RunContext, underLease } from "./run-context.ts";
import { AtCap, Draining, NeedsLogin, RunOver, TransientFault, WorktreeBusy } from "./stops.ts";

export async function executeRun(
  deps: AgentDeps,
  graph: Graph,
  lease: Lease,
  stop: AbortSignal,
): Promise<void> {
  const { store, clock, log } = deps;
  const startedAt = clock.elapsed();
  let error: unknown;
  const progress = await advance(deps, graph, lease, stop).catch((thrown: unknown) => {
    error = thrown;
  });
  if (progress === "ended") return graph.forget(lease.runId);
  if (error instanceof LeaseLost) return;

  const next = await underLease(store, lease, async (tx, run) => {
    const step = await latestStep(tx.db, run.id);
    const calls = await callsOf(tx.db, run.id, step);
    const areIndependent = calls.length > 1 && (await findTurn(tx.db, run.id, step))?.source === "step";
    const next = afterStop(run, { calls, areIndependent }, error, tx.now);
    if ("outcome" in next) await endRun(tx, deps.config(), run, next.outcome);
    else if ("cap" in next) await parkAtCap(tx, deps.config(), run, next.cap);
    else if ("login" in next) await waitForLogin(tx, deps.config(), run, next.login, calls);
    else await pause(tx, deps.config(), run, next.pause, calls);
    await releaseLease(tx, lease, clock.elapsed() - startedAt);
    return next;
  });
  if (error && !isForeseen(error))
    log.error({ err: error, run: lease.runId }, "A run met an unexpected error");
  // A checkpoint that stops the graph where the ledger has nothing to wait for would stop it there again.
  const stoppedForNothing = progress === "waits" && "pause" in next && next.pause.waitsFor === null;
  if ("outcome" in next || stoppedForNothing) await graph.forget(lease.runId);
}

async function advance(
  deps: AgentDeps,
  graph: Graph,
  lease: Lease,
  stop: AbortSignal,
): Promise<"ended" | "waits"> {
  const run = await getRun(deps.store.db, lease.runId);
  if (run.stopping) return "waits";
  const written = await skillOfRun(deps.store.db, run);
  // A follow-up answers a person, whether or not anything has changed.
  const watch = run.id === run.threadId ? written.watch : [];
  const model = trialOf(run)?.model;
  const skill = { ...written, watch, ...(model && { model: modelRef.parse(model) }) };
  const runTime = capsFor(skill, deps.config().limits).runTime * run.capMultiplier;
  const outOfTime = new AtCap({ name: "runTime", reason: phrase("outOfTime", runTime) });
  if (run.activeMs >= runTime) throw outOfTime;
  return withDeadline(deps.clock, runTime - run.activeMs, outOfTime, (deadline) =>
    graph.advance(new RunContext(deps, lease, run, skill, AbortSignal.any([stop, deadline]))),
  );
}

async function pause(tx: Tx, config: Config, run: RunRow, wait: Pause, calls: CallRow[]): Promise<void> {
  if (wait.waitsFor === "resume") return waitForResume(tx, config, run, wait, calls);
  await pauseRun(tx, run, wait);
  if (wait.waitsFor === "decision") await askAboutUnknownOutcomes(tx, config, run, calls);
  if (wait.waitsFor !== "retry") return;
  if (toJson(wait.reason) !== run.reason) {
    await recordActivity(tx, "run.retrying", { runId: run.id, reason: say(wait.reason) });
    // The card of an approved call says what holds it up.
    for (const call of calls) if (call.state === "cleared") await refreshCardsOfCall(tx, call);
  }
  if (run.retries < RETRY_DELAYS_MS.length) return;
  const cause = phrase("approvalHeldUp", run.id, wait.reason);
  await addNotice(tx, { person: run.owner, kind: "service", subject: run.skill, cause }, 0);
}

function isForeseen(error: unknown): boolean {
  return [RunOver, AtCap, NeedsLogin, Paused, TransientFault, WorktreeBusy, Draining].some(
    (kind) => error instanceof kind,
  );
}
