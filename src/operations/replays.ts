// Starting a replay, and reading or stopping one.

import type { Replay } from "../agent/replay/replays.ts";
import { chooseModel } from "../catalogue/readiness.ts";
import type { Person } from "../config/config.ts";
import { type ModelRef, nameOfModel } from "../config/providers.ts";
import { clip } from "../lib/text.ts";
import type { Actor } from "../runs/audit.ts";
import { adminPause, whoPaused } from "../runs/pauses.ts";
import { resolveRunId } from "../runs/runs.ts";
import type { Skill } from "../skills/skill.ts";
import type { Db } from "../store/store.ts";
import { toJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import { readTime } from "./audit-log.ts";
import type { OperationDeps } from "./deps.ts";
import { readsEveryRun } from "./permissions.ts";
import { requireRightToModel } from "./trials.ts";

export const REPLAY_RUNS = { usual: 50, most: 500 };

export interface ReplayRequest {
  /** A skill, or the id of a run. */
  target: string;
  model?: ModelRef | undefined;
  /** A date, a time or an age. */
  since?: string | undefined;
  limit?: number | undefined;
}

const SHOWN = ["id", "owner", "createdAt", "about", "text"] as const;

/** An admin replays everyone's runs, and anyone else their own. That an auditor may read a run gives no right to spend on it. */
export async function startReplay(
  deps: OperationDeps,
  actor: Actor,
  request: ReplayRequest,
): Promise<Replay> {
  const { db } = deps.store;
  const person = personOf(deps, actor);
  const pause = await adminPause(db);
  if (pause && !person.admin) throw new Refusal("unavailable", whoPaused(pause));
  const since = readTime("since", request.since, person.timezone, deps.clock.now());
  const run = deps.catalogue.asWritten(request.target) ? undefined : await findRun(db, request.target);
  if (run && run.owner !== person.id && !person.admin)
    throw new Refusal("forbidden", phrase("replayOnlyOwn"));
  if (run?.source === "client") throw new Refusal("invalid", phrase("clientIsNoSkill", run.skill));

  const skill = skillToReplay(deps, person, run?.skill ?? request.target, request.model);
  const model = skill.steps ? undefined : chooseModel(skill, deps.config());
  if (model && "reason" in model)
    throw new Refusal("invalid", phrase("replayCannotUseModel", skill.id, model.reason));
  const { chosen, leftOut } = run
    ? { chosen: [run], leftOut: 0 }
    : await latestRuns(db, person, skill.id, since, request.limit);
  return deps.replays.start({
    person: person.id,
    skill,
    model: model ? nameOfModel(model) : null,
    chosen,
    leftOut,
    pausedSince: pause?.since,
  });
}

async function findRun(db: Db, id: string) {
  const runId = await resolveRunId(db, id);
  return db
    .selectFrom("runs")
    .select([...SHOWN, "skill", "source"])
    .where("id", "=", runId)
    .executeTakeFirst();
}

/** The skill need not be ready, since none of its servers is called. */
function skillToReplay(deps: OperationDeps, person: Person, id: string, model: ModelRef | undefined): Skill {
  const { catalogue } = deps;
  const user = { owner: person.id };
  const written = person.admin || catalogue.isFor(user, id) ? catalogue.asWritten(id) : undefined;
  const skill = written ?? catalogue.require(id, { user: person.admin ? undefined : user });
  if (skill.worktree) throw new Refusal("invalid", phrase("replayNoWorktree", id));
  if (skill.steps && model) throw new Refusal("invalid", phrase("replayHasNoModel", id));
  if (model) requireRightToModel(deps, person, skill, model);
  return { ...skill, model: model ?? skill.model };
}

/** Leaves out trials, and runs whose watch found no change. Those would crowd out the runs that can be judged. */
async function latestRuns(
  db: Db,
  { id, admin }: Person,
  skill: string,
  since = 0,
  limit = REPLAY_RUNS.usual,
) {
  const all = db
    .selectFrom("runs")
    .where("skill", "=", skill)
    .where("trial", "is", null)
    .where("source", "!=", "client")
    .where("createdAt", ">=", since)
    .where((eb) => eb("reason", "is", null).or("reason", "!=", toJson(phrase("unchanged"))))
    .$if(!admin, (runs) => runs.where("owner", "=", id));
  const chosen = await all.select(SHOWN).orderBy("seq", "desc").limit(limit).execute();
  const { total } = await all.select(({ fn }) => fn.countAll<number>().as("total")).executeTakeFirstOrThrow();
  return { chosen, leftOut: Math.max(0, total - chosen.length) };
}

/** Newest first. A report quotes its runs, so it is for those who may read all of them. */
export function listReplays(deps: OperationDeps, actor: Actor): Replay[] {
  const reader = personOf(deps, actor);
  const isOwn = ({ person, chosen }: Replay): boolean =>
    person === reader.id && chosen.every(({ owner }) => owner === reader.id);
  return deps.replays.all.filter((replay) => readsEveryRun(reader) || isOwn(replay));
}

export function getReplay(deps: OperationDeps, actor: Actor, id: string): Replay {
  const replay = listReplays(deps, actor).find((each) => each.id === id);
  if (!replay) throw new Refusal("not_found", phrase("noSuchReplay", clip(id, 40)));
  return replay;
}

export function mayCancelReplay({ id, admin }: Person, replay: Replay): boolean {
  return admin || replay.person === id;
}

export async function cancelReplay(deps: OperationDeps, actor: Actor, id: string): Promise<Replay> {
  const replay = getReplay(deps, actor, id);
  if (!mayCancelReplay(personOf(deps, actor), replay))
    throw new Refusal("forbidden", phrase("onlyOverseer", replay.person));
  await deps.replays.cancel(replay, phrase("replayCancelled", actor.person));
  return replay;
}
