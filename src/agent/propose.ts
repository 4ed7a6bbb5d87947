import { findPerson } from "../config/config.ts";
import { eventsOf } from "../inbox/arrivals.ts";
import { endRun } from "../inbox/endings.ts";
import { fingerprintOfRun } from "../inbox/incidents.ts";
import { historyOf, type NewCall, recordTurn } from "../inbox/ledger.ts";
import { getRun, runsOfThread } from "../inbox/runs.ts";
import { keepWatchedBefore, lastWatched, rememberWatched } from "../inbox/watches.ts";
import type { Db } from "../store/store.ts";
import type { RunRow } from "../store/tables.ts";
import { phrase } from "../words/phrase.ts";
import { askModel } from "./converse.ts";
import type { Job } from "./job.ts";
import { toNewCall } from "./judge.ts";
import type { Proposal, Situation } from "./proposal.ts";
import { nextStep, nextWatchCall } from "./steps.ts";
import { conduct } from "./worktree/conductor.ts";

/** Records the turn for this step, unless it already has one, or ends the run. */
export async function propose(job: Job, step: number): Promise<"proposed" | "ended"> {
  const { store, config } = job.deps;
  const history = await historyOf(store.db, job.lease.runId);
  if (step < history.length) return "proposed";
  job.signal.throwIfAborted();
  // A run accepted while a server was down has not yet been checked against its tools.
  if (history.length === 0) job.tools();

  const run = await getRun(store.db, job.lease.runId);
  const { timezone, locale } = findPerson(config(), run.owner) ?? config().admin;
  const earlier = await earlierInThread(store.db, run);
  const events = await eventsOf(store.db, earlier[0]?.run ?? run);
  const { trigger } = earlier[0]?.run ?? run;
  const { vars = {}, redact } = config().triggers.find(({ name }) => name === trigger) ?? {};
  const fingerprint = await fingerprintOfRun(store.db, run);
  const situation: Situation = {
    run,
    history,
    earlier,
    events,
    vars,
    isRedacted: !!redact,
    fingerprint,
    timezone,
    locale,
  };
  const watchCall = nextWatchCall(job, situation);
  const watch = watchCall ? undefined : await watched(job, situation);
  const { turn, outcome } = watchCall ?? (await afterWatching(job, { ...situation, watch }));

  await job.proceed(async (tx, run) => {
    if (turn) {
      const calls: NewCall[] = [];
      for (const request of turn.calls)
        calls.push(await toNewCall(job, { tx, run, step: history.length }, request));
      await recordTurn(tx, run, history.length, { ...turn, calls });
    }
    if (watch && watch.current !== watch.previous) {
      if (history.length === job.skill.watch.length) await keepWatchedBefore(tx, run, watch.previous);
      // A change counts as handled only now: a run that fails leaves it for the next one.
      if (outcome && (outcome.status === "done" || outcome.status === "silent"))
        await rememberWatched(tx, run, watch.current);
    }
    if (outcome) await endRun(tx, run, outcome);
  });
  return outcome ? "ended" : "proposed";
}

async function earlierInThread(db: Db, { id, threadId, seq }: RunRow): Promise<Situation["earlier"]> {
  if (id === threadId) return [];
  const runs = (await runsOfThread(db, threadId)).filter((run) => run.seq < seq);
  return Promise.all(runs.map(async (run) => ({ run, history: await historyOf(db, run.id) })));
}

async function watched(job: Job, { run, history }: Situation): Promise<Situation["watch"]> {
  const watchCalls = job.skill.watch.length;
  if (watchCalls === 0) return undefined;
  const call = history[watchCalls - 1]?.calls[0];
  return {
    call,
    current: call?.result ?? "",
    previous: history.length === watchCalls ? await lastWatched(job.deps.store.db, run) : run.watchedBefore,
  };
}

function afterWatching(job: Job, situation: Situation): Proposal | Promise<Proposal> {
  const { watch } = situation;
  if (watch && watch.current === watch.previous)
    return { outcome: { status: "silent", reason: phrase("unchanged") } };
  if (job.skill.worktree) return conduct(job, job.skill.worktree, situation);
  return job.skill.steps ? nextStep(job, job.skill.steps, situation) : askModel(job, situation);
}
