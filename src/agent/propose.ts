// Chooses and records a run's next turn: from its watch, its steps, its worktree's conductor or its model.

import { type Config, termsOfTrigger } from "../config/config.ts";
import { judgeTurn } from "../gate/judge.ts";
import { endRun } from "../lifecycle/endings.ts";
import { fingerprintOfRun } from "../lifecycle/incidents.ts";
import { budgetOf } from "../policy/caps.ts";
import { nextGateMove } from "../policy/turn-order.ts";
import { eventsOf } from "../runs/grouped-events.ts";
import { guidanceOfRun } from "../runs/guidance.ts";
import { historyOf } from "../runs/ledger.ts";
import { adminPause, Paused } from "../runs/pauses.ts";
import { trialOf } from "../runs/provenance.ts";
import { runsOfThread } from "../runs/runs.ts";
import { earlierRunsWereOwnerOnly, scheduleHistoryOf } from "../runs/schedule-history.ts";
import { addSpending, spendingDay } from "../runs/spending.ts";
import { beginHandlingChange, lastWatched, rememberWatched } from "../runs/watches.ts";
import type { Skill } from "../skills/skill.ts";
import type { Db } from "../store/store.ts";
import { fromJson, type RunRow } from "../store/tables/index.ts";
import { instructionsOf } from "../tools/mcp/instructions.ts";
import { phrase } from "../words/phrase.ts";
import { askModel } from "./model/turn.ts";
import type { Proposal, Situation } from "./proposal.ts";
import type { ProposerContext } from "./proposer-context.ts";
import type { RunContext } from "./run-context.ts";
import { vetFor } from "./send.ts";
import { nextStep, nextWatchCall } from "./steps.ts";
import { RunOver } from "./stops.ts";
import { claimFirstReads } from "./turn-calls.ts";
import { conduct } from "./worktree/conductor.ts";

/** Records the run's next turn and returns its step, or ends the run. */
export async function propose(ctx: RunContext): Promise<number | "ended"> {
  const history = await historyOf(ctx.deps.store.db, ctx.lease.runId, ctx.situation?.history);
  // The run may have come here from a checkpoint that was lost or out of date, with calls still to see to.
  const last = history.at(-1);
  if (last && nextGateMove(last.calls).kind !== "finished") return last.step;
  ctx.signal.throwIfAborted();
  // An event's run is stored as ever, so that nothing is lost, and it is here that it waits to begin.
  if (history.length === 0 && isStartedByTrigger(ctx.run) && (await adminPause(ctx.deps.store.db)))
    throw new Paused();
  ctx.requireAccess();
  // A run accepted while a server was down has not yet been checked against its tools.
  if (history.length === 0) ctx.tools();
  if (history.length === 0 && (await isShownOwnerOnlyRuns(ctx))) await ctx.keepToOwner();

  const situation = { ...(ctx.situation ?? (await situationOf(ctx))), run: ctx.run, history };
  ctx.situation = situation;
  const watchCall = await nextWatchCall(ctx, situation);
  const watch = watchCall ? undefined : await watched(ctx, situation);
  const { turn, outcome } = watchCall ?? (await afterWatching(ctx, { ...situation, watch }));

  const recorded = await ctx.record(async (tx, stored) => {
    // The tokens are spent even if the run has been cancelled meanwhile.
    if (turn?.tokens)
      await addSpending(tx, {
        day: spendingDay(ctx.deps.config(), tx.now).day,
        budget: budgetOf(ctx.skill),
        person: stored.owner,
        tokens: turn.tokens,
        cost: turn.cost ?? 0,
      });
    if (stored.stopping) return new RunOver(fromJson(stored.stopping));
    const change = watch?.current === watch?.previous ? undefined : watch;
    const isNew = change && history.length === ctx.skill.watch.length;
    const run = isNew ? await beginHandlingChange(tx, stored, change.previous) : stored;
    const calls = turn
      ? await judgeTurn(tx, ctx.atGate(run), history.length, turn, vetFor(ctx, tx.db, run))
      : [];
    // A change counts as handled only now: a run that fails leaves it for the next one.
    if (change && (outcome?.status === "done" || outcome?.status === "silent"))
      await rememberWatched(tx, run, change.current);
    if (!outcome) return { claimedReads: await claimFirstReads(ctx, tx, run, calls, turn?.calls ?? []) };
    await endRun(tx, ctx.deps.config(), run, outcome);
    await ctx.release(tx);
    return "ended" as const;
  });
  if (recorded instanceof RunOver) throw recorded;
  if (recorded === "ended") return recorded;
  ctx.claimedReads = recorded.claimedReads;
  return history.length;
}

/** A model is shown what the earlier runs of its schedule said. */
async function isShownOwnerOnlyRuns({ deps, run, skill }: RunContext): Promise<boolean> {
  return (
    !skill.steps && earlierRunsWereOwnerOnly(deps.store.db, asRunOfItsSchedule(deps.config(), run, skill))
  );
}

function isStartedByTrigger({ source, startedBy }: RunRow): boolean {
  return startedBy === null && source !== "command" && source !== "delegate";
}

/** What stays the same while one worker has the run. */
export async function situationOf({
  deps: { store, config },
  run,
  skill,
}: ProposerContext): Promise<Omit<Situation, "run" | "history">> {
  // A leaver's run goes on if someone else approves its call.
  const owner = [...config().people, ...config().disabled].find(({ id }) => id === run.owner);
  const { timezone, locale } = owner ?? config().admin;
  const earlierRuns = await earlierInThread(store.db, run);
  const first = earlierRuns[0]?.run ?? run;
  const work = asRunOfItsSchedule(config(), first, skill);
  const { vars = {}, redact, report } = termsOfTrigger(config(), work.trigger) ?? {};
  return {
    earlierRuns,
    vars,
    ownerVars: owner?.vars ?? {},
    guidance: skill.steps ? [] : await guidanceOfRun(store.db, run),
    timezone,
    locale,
    isRedacted: !!redact,
    events: await eventsOf(store.db, first),
    fingerprint: await fingerprintOfRun(store.db, run),
    scheduleHistory: skill.steps ? undefined : await scheduleHistoryOf(store.db, work, report),
  };
}

/** A trial of a schedule is told what the schedule's own run would be. Any other run is returned as it is. */
function asRunOfItsSchedule(config: Config, run: RunRow, skill: Skill): RunRow {
  const trigger = trialOf(run)?.schedule;
  if (!trigger) return run;
  const channel = run.ownerOnly
    ? null
    : (config.triggers.find(({ name }) => name === trigger)?.channel ?? null);
  const source = run.source === "delegate" ? run.source : "schedule";
  return { ...run, source, trigger, channel, shadow: skill.shadow ? 1 : 0 };
}

async function earlierInThread(db: Db, { id, threadId, seq }: RunRow): Promise<Situation["earlierRuns"]> {
  if (id === threadId) return [];
  const runs = (await runsOfThread(db, threadId)).filter((run) => run.seq < seq);
  return Promise.all(runs.map(async (run) => ({ run, history: await historyOf(db, run.id) })));
}

async function watched(ctx: RunContext, { run, history }: Situation): Promise<Situation["watch"]> {
  const watchCalls = ctx.skill.watch.length;
  if (watchCalls === 0) return undefined;
  const call = history[watchCalls - 1]?.calls[0];
  return {
    call,
    current: call?.result ?? "",
    previous: history.length === watchCalls ? await lastWatched(ctx.deps.store.db, run) : run.watchedBefore,
  };
}

async function afterWatching(ctx: RunContext, situation: Situation): Promise<Proposal> {
  const { watch } = situation;
  if (watch && watch.current === watch.previous)
    return { outcome: { status: "silent", reason: phrase("unchanged") } };
  const { skill, servers, deps } = ctx;
  if (skill.steps && !skill.worktree) return nextStep(ctx, skill.steps, situation);
  await deps.toolbox.catchUp(servers);
  const briefed = { ...situation, serverInstructions: instructionsOf(servers, ctx.toolbox, deps.secrets) };
  return skill.worktree ? conduct(ctx, skill.worktree, briefed) : askModel(ctx, briefed);
}
