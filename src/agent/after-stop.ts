// What becomes of a run when its worker stops working on it: retry what is transient, ask where a person can
// help, and park the rest. Pure.

import { MINUTE } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import type { CapReached } from "../policy/caps.ts";
import { RETRY_DELAYS_MS } from "../policy/retries.ts";
import { nextGateMove } from "../policy/turn-order.ts";
import { Paused } from "../runs/pauses.ts";
import type { Outcome, Pause } from "../runs/state.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import { fromJson } from "../store/tables/index.ts";
import type { LoginWanted } from "../tools/tool.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { AtCap, Draining, NeedsLogin, RunOver, TransientFault, WorktreeBusy } from "./stops.ts";

/** Someone is waiting for it. */
const RETRIES_OF_A_TRIAL = 2;
const LONGEST_RETRY_AFTER_MS = 15 * MINUTE;

export type Next = { outcome: Outcome } | { cap: CapReached } | { login: LoginWanted } | { pause: Pause };

interface LatestTurn {
  calls: CallRow[];
  areIndependent: boolean;
}

/** `error` is what stopped the work, if it did not come to a wait. */
export function afterStop(run: RunRow, turn: LatestTurn, error: unknown, now: number): Next {
  if (run.stopping) return { outcome: fromJson(run.stopping) };
  if (error === undefined) return { pause: waitIn(turn) };
  if (error instanceof RunOver) return { outcome: error.outcome };
  // A trial asks nobody, so it ends where another run would wait for a person.
  if (error instanceof AtCap) return run.trial ? failed(error.cap.reason) : { cap: error.cap };
  if (error instanceof NeedsLogin)
    return run.trial ? failed(phrase("trialNeedsLogin", error.login.server)) : { login: error.login };
  if (error instanceof WorktreeBusy) return { pause: { waitsFor: "worktree", reason: error.reason } };
  if (error instanceof Paused) return { pause: { waitsFor: "resume", reason: phrase("waitsForResume") } };
  if (error instanceof Draining) return { pause: { waitsFor: null } };

  // Going on is safe after any error, a full disk included, because the ledger knows what was made.
  const reason = error instanceof TransientFault ? error.reason : phrase("ownError", messageOf(error));
  // An approval is not thrown away because its server is down, however long that lasts.
  const keepsTrying = error instanceof TransientFault && turn.calls.some(({ state }) => state === "cleared");
  const delays = run.trial ? RETRY_DELAYS_MS.slice(0, RETRIES_OF_A_TRIAL) : RETRY_DELAYS_MS;
  const delayMs = delays[run.retries] ?? (keepsTrying ? RETRY_DELAYS_MS.at(-1) : undefined);
  if (delayMs === undefined) {
    const isHeldUp =
      error instanceof TransientFault || (error instanceof Refusal && error.code === "not_ready");
    return { outcome: { status: "parked", reason: phrase("gaveUp", reason, run.retries + 1), isHeldUp } };
  }
  const askedMs = error instanceof TransientFault ? Math.min(error.retryAfterMs, LONGEST_RETRY_AFTER_MS) : 0;
  return { pause: { waitsFor: "retry", reason, until: now + Math.max(delayMs, askedMs) } };
}

function failed(reason: Phrase): Next {
  return { outcome: { status: "failed", reason } };
}

/** The ledger says whether the run really has to wait, whatever its checkpoint said. */
function waitIn({ calls, areIndependent }: LatestTurn): Pause {
  if (nextGateMove(calls, areIndependent).kind !== "wait") return { waitsFor: null };
  const needsPerson = calls.some(({ state }) => state === "asking" || state === "unknown");
  return { waitsFor: needsPerson ? "decision" : "delegate" };
}
