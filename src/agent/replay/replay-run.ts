// Makes one past run again, in memory, and judges it. A replay is not a run: it has no row, no lease and no toolbox.

import { type Spent, totalOf } from "../../policy/caps.ts";
import {
  type Difference,
  judgeReplay,
  type ReplayEnding,
  type Verdict,
} from "../../policy/replay-verdict.ts";
import { presentGuidance } from "../../runs/guidance.ts";
import { historyOf, type Turn } from "../../runs/ledger.ts";
import type { Outcome } from "../../runs/state.ts";
import type { Skill } from "../../skills/skill.ts";
import { fromJson } from "../../store/tables/index.ts";
import { instructionsOf } from "../../tools/mcp/instructions.ts";
import { phrase } from "../../words/phrase.ts";
import { askModel } from "../model/turn.ts";
import type { Proposal, Situation } from "../proposal.ts";
import { situationOf } from "../propose.ts";
import { nextStep, nextWatchCall } from "../steps.ts";
import { AtCap, RunOver } from "../stops.ts";
import { ReplayContext, type ReplayDeps } from "./context.ts";
import { ReplayGate, Unrecorded } from "./gate.ts";
import { type NotJudged, obstacleTo } from "./obstacles.ts";
import { asProposed, endingOf, pastRunOf, proposedIn } from "./past-run.ts";

export interface Judged {
  verdict: Verdict;
  differences: Difference[];
  /** The replay's letter, if it wrote one. */
  text: string | undefined;
  spent: Spent;
  /** What the run itself spent. */
  spentBefore: Spent;
}

/** Every request to a model goes through it, so that it is allowed and paid for. */
export type Meter = (ask: () => Promise<Proposal>) => Promise<Proposal>;

/** `today` is the skill as it is now, with the model to use. Throws whatever would stop any other replay too. */
export async function replayRun(
  deps: ReplayDeps,
  runId: string,
  today: Skill,
  { meter, signal }: { meter: Meter; signal: AbortSignal },
): Promise<Judged | NotJudged> {
  const { db } = deps.store;
  const run = await db.selectFrom("runs").selectAll().where("id", "=", runId).executeTakeFirst();
  // Pruning deletes an old run that was silent.
  if (!run) return { verdict: "not-judged", cause: "pruned", reason: phrase("replayPruned") };
  const pastTurns = await historyOf(db, run.id);
  // A follow-up answers a person, whether or not anything has changed.
  const skill = { ...today, watch: run.id === run.threadId ? today.watch : [] };
  // The meter holds a replay to the daily caps of whoever asked for it, and not to those of the run's owner.
  const ctx = new ReplayContext(deps, { ...run, pastDailyCap: 2 }, skill, signal, pastTurns);
  const obstacle = await obstacleTo(ctx);
  if (obstacle) return { verdict: "not-judged", ...obstacle };

  const gate = new ReplayGate(ctx, pastTurns);
  const { text, ...ending } = await play(ctx, gate, meter, pastTurns).then(
    (outcome) => endingFrom(outcome, ctx.history),
    (error) => endingAfter(error, ctx, gate),
  );
  const calls = proposedIn(ctx.history).filter(({ state }) => state !== "proposed");
  return {
    ...judgeReplay(await pastRunOf(db, run, pastTurns), { ...ending, calls: calls.map(asProposed) }),
    text,
    spent: totalOf(ctx.history),
    spentBefore: totalOf(pastTurns),
  };
}

async function play(ctx: ReplayContext, gate: ReplayGate, meter: Meter, pastTurns: Turn[]): Promise<Outcome> {
  const { run, skill, history } = ctx;
  const serverInstructions = instructionsOf(ctx.servers, ctx.toolbox, ctx.deps.secrets);
  // A run is given the guidance that was in force when it was queued, and a replay today's.
  const guidance = await presentGuidance(ctx.deps.store.db, run.owner, skill.id);
  const situation: Situation = { ...(await situationOf(ctx)), serverInstructions, guidance, run, history };
  const afterWatching = async (): Promise<Proposal> => {
    const watch = watchOf(ctx, pastTurns);
    if (watch && watch.current === watch.previous) return { outcome: { status: "silent" } };
    return skill.steps
      ? nextStep(ctx, skill.steps, { ...situation, watch })
      : meter(() => askModel(ctx, { ...situation, watch }));
  };
  for (;;) {
    ctx.signal.throwIfAborted();
    const { turn, outcome } = (await nextWatchCall(ctx, situation)) ?? (await afterWatching());
    if (turn) {
      const unset = { reasoning: null, toldTime: null, tokens: 0, cost: 0 };
      const taken: Turn = {
        ...unset,
        ...turn,
        runId: run.id,
        step: history.length,
        at: ctx.timeOfStep(),
        calls: [],
      };
      history.push(taken);
      await gate.pass(taken, turn.calls);
    }
    if (outcome) return outcome;
  }
}

/** A run keeps what its watch had seen before only if it found a change. */
function watchOf({ skill, history, run }: ReplayContext, pastTurns: Turn[]): Situation["watch"] {
  if (skill.watch.length === 0) return undefined;
  const call = history[skill.watch.length - 1]?.calls[0];
  const reason = run.reason && fromJson(run.reason);
  const wasUnchanged = typeof reason === "object" && reason?.key === "unchanged";
  const previous = wasUnchanged ? (pastTurns.at(-1)?.calls[0]?.result ?? "") : run.watchedBefore;
  return { call, current: call?.result ?? "", previous };
}

type Ending = ReplayEnding & { text?: string | undefined };

function endingFrom(outcome: Outcome, history: Turn[]): Ending {
  const { text, reason } = outcome;
  const ending = endingOf(outcome, history);
  return ending === "failed" ? { ending, text, reason: reason ?? "" } : { ending, text };
}

function endingAfter(
  error: unknown,
  { skill, history }: ReplayContext,
  { firstNewCall }: ReplayGate,
): Ending {
  if (error instanceof Unrecorded) return { ending: "unrecorded", needs: asProposed(error.call) };
  if (error instanceof AtCap) return { ending: "failed", reason: error.cap.reason };
  if (!(error instanceof RunOver) || error.outcome.isHeldUp) throw error;
  // A template may have failed only because that call has no result.
  if (skill.steps && firstNewCall) return { ending: "unrecorded", needs: asProposed(firstNewCall) };
  return endingFrom(error.outcome, history);
}
