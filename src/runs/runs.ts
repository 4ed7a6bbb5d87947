// Finding runs, and the skills that they started with.

import { clip } from "../lib/text.ts";
import { parseSkill, type Skill } from "../skills/skill.ts";
import { prepared } from "../store/prepared.ts";
import type { Db } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { unindexed } from "../store/unindexed.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { runAgainKey } from "./provenance.ts";

export const MAX_RUNS_IN_A_THREAD = 100;

const runWithId = prepared((db, { id }: { id: string }) =>
  db.selectFrom("runs").selectAll().where("id", "=", id),
);

export async function getRun(db: Db, id: string): Promise<RunRow> {
  const [run] = await runWithId(db, { id });
  if (!run) throw new Refusal("not_found", phrase("noSuchRun", clip(id, 40)));
  return run;
}

const stopOfRun = prepared((db, { id }: { id: string }) =>
  db.selectFrom("runs").select("stopping").where("id", "=", id),
);

/** How the run has been asked to end, if it has. */
export async function stoppingOf(db: Db, id: string): Promise<RunRow["stopping"]> {
  return (await stopOfRun(db, { id }))[0]?.stopping ?? null;
}

export function findRunByRequest(db: Db, requestKey: string): Promise<RunRow | undefined> {
  return db.selectFrom("runs").selectAll().where("requestKey", "=", requestKey).executeTakeFirst();
}

/** Follows "run again" from this run to its latest try, which may be the run itself. */
export async function latestTryOf(db: Db, run: RunRow): Promise<RunRow> {
  const next = await findRunByRequest(db, runAgainKey(run.id));
  return next ? latestTryOf(db, next) : run;
}

/** Given the id of a run, an Action or a letter, returns the id of the run. */
export async function resolveRunId(db: Db, id: string): Promise<string> {
  const table = id.startsWith("a") ? "actions" : "letters";
  const item = await db.selectFrom(table).select("runId").where("id", "=", id).executeTakeFirst();
  return item?.runId ?? id;
}

const MAX_PARSED = 100;
const parsed = new Map<string, Skill>();

/** The run's skill, as it was when the run started. */
export async function skillOfRun(db: Db, run: RunRow): Promise<Skill> {
  const skill = await storedSkill(db, run);
  return run.localOnly ? { ...skill, localOnly: true } : skill;
}

async function storedSkill(db: Db, { skill: id, skillHash }: RunRow): Promise<Skill> {
  const known = parsed.get(id + skillHash);
  if (known) return known;
  const { text } = await db
    .selectFrom("skillTexts")
    .select("text")
    .where("hash", "=", skillHash)
    .executeTakeFirstOrThrow();
  const { skill } = parseSkill(id, "SKILL.md", text);
  if (parsed.size === MAX_PARSED) parsed.clear();
  parsed.set(id + skillHash, skill);
  return skill;
}

/** Oldest first. */
export function runsOfThread(db: Db, threadId: string): Promise<RunRow[]> {
  return db.selectFrom("runs").selectAll().where("threadId", "=", threadId).orderBy("seq").execute();
}

export function openRunsOfTrigger(db: Db, trigger: string): Promise<RunRow[]> {
  return db
    .selectFrom("runs")
    .selectAll()
    .where("trigger", "=", trigger)
    .where("source", "!=", "delegate")
    .where("endedAt", "is", null)
    .execute();
}

export async function hasWatch(db: Db, run: RunRow): Promise<boolean> {
  return run.id === run.threadId && (await skillOfRun(db, run)).watch.length > 0;
}

/** Whether, since this run ended, another for the same trigger or input has done its work, or is doing it. */
export async function isSupersededByAnotherRun(
  db: Db,
  { id, skill, owner, trigger, input, endedAt }: RunRow,
): Promise<boolean> {
  if (endedAt === null) return false;
  const other = db
    .selectFrom("runs")
    .select("id")
    .where((eb) =>
      trigger
        ? eb.and({ skill, trigger })
        : eb.and({ skill, trigger, input }).and(unindexed("owner"), "=", owner),
    )
    .where("id", "!=", id)
    .where("trial", "is", null)
    .where((eb) =>
      eb("endedAt", "is", null).or(eb("endedAt", ">=", endedAt).and("status", "in", ["done", "silent"])),
    );
  return !!(await other.limit(1).executeTakeFirst());
}
