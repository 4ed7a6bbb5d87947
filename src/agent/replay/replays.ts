// The replays that are under way, and the reports of the latest. Reports quote runs that may later be pruned, so they
// are kept in memory only. A replay takes no worker, and has one request to its model open at a time.

import { randomBytes } from "node:crypto";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { messageOf } from "../../lib/errors.ts";
import type { Log } from "../../lib/log.ts";
import { type Spent, totalOf } from "../../policy/caps.ts";
import { adminPause, whoPaused } from "../../runs/pauses.ts";
import type { Skill } from "../../skills/skill.ts";
import type { Store } from "../../store/store.ts";
import type { RunRow } from "../../store/tables/index.ts";
import { type Phrase, phrase } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { RunOver, TransientFault } from "../stops.ts";
import type { ReplayDeps } from "./context.ts";
import { meterFor, ReplayStopped } from "./meter.ts";
import type { NotJudged } from "./obstacles.ts";
import { type Judged, replayRun } from "./replay-run.ts";

const MAX_AT_ONCE = 2;
const MAX_KEPT = 20;

export type ChosenRun = Pick<RunRow, "id" | "owner" | "createdAt" | "about" | "text">;

export interface ReplayPlan {
  /** Who asked for it. */
  person: string;
  /** As it is today, with the model to use. */
  skill: Skill;
  /** Null for a skill of steps. */
  model: string | null;
  /** Newest first. */
  chosen: ChosenRun[];
  /** How many older runs the limit has left out. */
  leftOut: number;
  /** An admin may replay during a pause, to check a mended skill. Any other pause than this one stops it. */
  pausedSince: number | undefined;
}

export type ReplayedRun = (Judged | NotJudged) & { run: ChosenRun };

export interface Replay extends ReplayPlan {
  id: string;
  startedAt: number;
  status: "running" | "done" | "stopped";
  stoppedBecause: Phrase | undefined;
  /** Those that it has got to, in the order of `chosen`. */
  runs: ReplayedRun[];
  spent: Spent;
}

export class Replays {
  /** Newest first. */
  #all: Replay[] = [];
  readonly #underWay = new Map<Replay, { stop: AbortController; ended: Promise<void> }>();

  constructor(private readonly deps: ReplayDeps & { store: Store; log: Log }) {}

  get all(): readonly Replay[] {
    return this.#all;
  }

  /** Throws Refusal if too many are under way. */
  start(plan: ReplayPlan): Replay {
    const own = [...this.#underWay.keys()].find(({ person }) => person === plan.person);
    if (own) throw new Refusal("too_many", phrase("replayUnderWay", own.id));
    if (this.#underWay.size >= MAX_AT_ONCE)
      throw new Refusal("too_many", phrase("tooManyReplays", MAX_AT_ONCE));
    const replay: Replay = {
      ...plan,
      id: `p${randomBytes(4).toString("hex")}`,
      startedAt: this.deps.clock.now(),
      status: "running",
      stoppedBecause: undefined,
      runs: [],
      spent: { tokens: 0, cost: 0 },
    };
    this.#all = [replay, ...this.#all].filter((each, index) => index < MAX_KEPT || each.status === "running");
    const stop = new AbortController();
    const ended = this.#work(replay, stop.signal).finally(() => {
      replay.status = replay.stoppedBecause ? "stopped" : "done";
      this.#underWay.delete(replay);
    });
    this.#underWay.set(replay, { stop, ended });
    return replay;
  }

  /** Resolves once it has stopped. */
  async cancel(replay: Replay, reason: Phrase): Promise<void> {
    const work = this.#underWay.get(replay);
    work?.stop.abort(new ReplayStopped(reason));
    await work?.ended;
  }

  async stop(): Promise<void> {
    await Promise.all(this.#all.map((replay) => this.cancel(replay, phrase("replayShutDown"))));
  }

  async #work(replay: Replay, signal: AbortSignal): Promise<void> {
    const { deps } = this;
    const { skill, person } = replay;
    const onSpent = (spent: Spent): void => {
      replay.spent = totalOf([replay.spent, spent]);
    };
    const meter = meterFor(deps, { skill, person, signal, onSpent });
    try {
      for (const run of replay.chosen) {
        await yieldToEventLoop();
        signal.throwIfAborted();
        const pause = await adminPause(deps.store.db);
        if (pause && pause.since !== replay.pausedSince) throw new ReplayStopped(whoPaused(pause));
        replay.runs.push({ run, ...(await replayRun(deps, run.id, skill, { meter, signal })) });
      }
    } catch (error) {
      replay.stoppedBecause = this.#reasonFor(error);
      const rest = {
        verdict: "not-judged",
        cause: "stopped",
        reason: phrase("replayDidNotGetThere"),
      } as const;
      replay.runs.push(...replay.chosen.slice(replay.runs.length).map((run) => ({ run, ...rest })));
    }
  }

  #reasonFor(error: unknown): Phrase {
    if (error instanceof ReplayStopped || error instanceof TransientFault) return error.reason;
    if (error instanceof RunOver) return error.outcome.reason ?? error.message;
    this.deps.log.error({ err: error }, "A replay met an unexpected error");
    return messageOf(error);
  }
}
