// What a schedule's earlier runs said, did and were refused. The model is shown it, so that it does not say, do or
// propose the same thing every day.
import { sql } from "kysely";
import type { TriggerTerms } from "../config/config.ts";
import { DAY } from "../lib/clock.ts";
import type { Db } from "../store/store.ts";
import { type CallRow, fromJson, type LostSlots, type RunRow } from "../store/tables/index.ts";
import { addUp } from "./lost-slots.ts";
import { IS_PRIVATE } from "./private-runs.ts";
import { triggersOfRotas } from "./trigger-terms.ts";

const MAX = { letters: 3, calls: 10, unfinishedRuns: 3, unfinishedCalls: 100 };
const LONGEST_AGO_MS = 35 * DAY;

type PastCall = Pick<
  CallRow,
  "tool" | "proposedArgs" | "editedArgs" | "decidedBy" | "result" | "unmadeBecause"
> & {
  at: number;
};

/** The latest few, and how many there are. */
export interface PastCalls {
  calls: PastCall[];
  total: number;
}

/** Since the schedule's last run that finished, that run included. */
export interface UnfinishedWork {
  runs: (Pick<RunRow, "status" | "tally"> & { at: number })[];
  unmade: PastCalls;
  lostSlots: LostSlots;
}

/** Each list is newest first. */
export interface ScheduleHistory {
  /** Its reader wants the whole report each time, so there are no letters to compare with. */
  reportsAlways: boolean;
  letters: { at: number; text: string | null }[];
  rejections: PastCall[];
  /**
   * Calls with an effect that no letter here tells of: their run was replaced, expired or failed after making them,
   * it left work undone, or the schedule reports always.
   */
  untoldEffects: PastCalls;
  unfinished: UnfinishedWork;
}

/** Where a rota owns the schedule, that includes the runs of those who were on duty before, except the private ones. */
function earlierRuns(db: Db, { trigger, skill, owner, channel, seq }: RunRow) {
  const isOwnedByRota = triggersOfRotas(db).select("name").where("name", "=", trigger);
  return db
    .selectFrom("runs")
    .where((eb) => eb.and({ trigger, skill, channel }))
    .where((eb) => eb("owner", "=", owner).or(eb.and([eb.exists(isOwnedByRota), eb.not(IS_PRIVATE)])))
    .where("runs.seq", "<", seq)
    .orderBy("runs.seq", "desc");
}

function recentCalls(db: Db, run: RunRow) {
  return earlierRuns(db, run)
    .where((eb) => eb("runs.endedAt", "is", null).or("runs.endedAt", ">", run.createdAt - LONGEST_AGO_MS))
    .innerJoin("calls", "runId", "runs.id");
}

/** The last letter is kept however old it is, or a schedule that has long been silent would report the same again. */
async function lastLetters(db: Db, run: RunRow) {
  const letters = await earlierRuns(db, run)
    .select(["id", "createdAt as at", "text"])
    .where("endedAt", "<=", run.createdAt)
    .where("text", "is not", null)
    .where("shadow", "=", run.shadow)
    .limit(MAX.letters)
    .execute();
  return letters.filter(({ at }, index) => index === 0 || at > run.createdAt - LONGEST_AGO_MS);
}

/** It has only what had happened when this run began, so that it reads the same at every step. */
export async function scheduleHistoryOf(
  db: Db,
  run: RunRow,
  report?: TriggerTerms["report"],
): Promise<ScheduleHistory | undefined> {
  if (run.source !== "schedule") return undefined;
  const reportsAlways = report === "always";
  const lastFinished = await earlierRuns(db, run)
    .select("seq")
    .where("status", "in", ["done", "silent"])
    .where("endedAt", "<=", run.createdAt)
    .where("shadow", "=", run.shadow)
    .limit(1)
    .executeTakeFirst();
  const fromSeq = lastFinished?.seq ?? 0;
  const rejected = recentCalls(db, run)
    .where("state", "=", "rejected")
    .where("runs.endedAt", "<=", run.createdAt);
  return {
    reportsAlways,
    // A person who runs it by hand wants its whole report, and not only what is new since the last.
    letters: reportsAlways || run.startedBy ? [] : await lastLetters(db, run),
    rejections: (await latestOf(rejected, MAX.calls)).calls,
    untoldEffects: await untoldEffects(db, run, fromSeq, reportsAlways),
    unfinished: await unfinishedWork(db, run, fromSeq),
  };
}

/** More are given while a half-done batch is news, since this run has to know which of its items to leave alone. */
async function untoldEffects(
  db: Db,
  run: RunRow,
  fromSeq: number,
  reportsAlways: boolean,
): Promise<PastCalls> {
  const isHalfDone = sql<boolean>`(runs.seq >= ${fromSeq} and
    (runs.tally is not null or runs."endedAt" is null or runs."endedAt" > ${run.createdAt}))`;
  const made = recentCalls(db, run)
    .where("effect", "=", 1)
    .where("state", "in", ["done", "happened"])
    .where("calls.endedAt", "<=", run.createdAt)
    .$if(!reportsAlways, (calls) =>
      calls.where((eb) => eb("runs.text", "is", null).or("runs.endedAt", ">", run.createdAt).or(isHalfDone)),
    );
  const isNews = await made.select("runId").where(isHalfDone).limit(1).executeTakeFirst();
  return latestOf(made, isNews ? MAX.unfinishedCalls : MAX.calls);
}

async function unfinishedWork(db: Db, run: RunRow, fromSeq: number): Promise<UnfinishedWork> {
  const since = earlierRuns(db, run).where("runs.seq", ">=", fromSeq).where("source", "=", "schedule");
  const runs = await since
    .select(["id", "createdAt as at", "status", "tally"])
    .where("tally", "is not", null)
    .where("endedAt", "<=", run.createdAt)
    .where("endedAt", ">", run.createdAt - LONGEST_AGO_MS)
    .limit(MAX.unfinishedRuns)
    .execute();
  const unmade = recentCalls(db, run)
    .where(
      "runs.id",
      "in",
      runs.map(({ id }) => id),
    )
    .where("effect", "=", 1)
    .where("unmadeBecause", "in", ["run-ended", "withdrawn"]);
  const lost = await since.select("lostSlots").where("lostSlots", "is not", null).execute();
  return {
    runs,
    unmade: await latestOf(unmade, MAX.unfinishedCalls),
    lostSlots: addUp(lost.flatMap(({ lostSlots }) => (lostSlots ? fromJson(lostSlots) : []))),
  };
}

async function latestOf(chosen: ReturnType<typeof recentCalls>, most: number): Promise<PastCalls> {
  const calls = await chosen
    .select(["createdAt as at", "tool", "proposedArgs", "editedArgs", "decidedBy", "result", "unmadeBecause"])
    .select(sql<number>`count(*) over ()`.as("total"))
    .orderBy("step", "desc")
    .orderBy("position", "desc")
    .limit(most)
    .execute();
  return { calls, total: calls[0]?.total ?? 0 };
}

/** Whether its history may repeat what an earlier run read for its owner only. */
export async function earlierRunsWereOwnerOnly(db: Db, run: RunRow): Promise<boolean> {
  if (run.source !== "schedule") return false;
  return !!(await earlierRuns(db, run).select("id").where("ownerOnly", "=", 1).limit(1).executeTakeFirst());
}

/** Whether an earlier run in this schedule's history read text that anyone could have written, with any tool or with one of `tools`. */
export async function earlierRunsReadOutsideText(db: Db, run: RunRow, tools?: string[]): Promise<boolean> {
  if (run.source !== "schedule") return false;
  const [last] = await lastLetters(db, run);
  const read = earlierRuns(db, run)
    .innerJoin("calls", "runId", "runs.id")
    .select("runId")
    .where((eb) =>
      eb.or([
        eb("runs.endedAt", "is", null).and("calls.endedAt", "<=", run.createdAt),
        eb("runs.endedAt", ">", run.createdAt - LONGEST_AGO_MS),
        eb("runs.id", "=", last?.id ?? ""),
      ]),
    )
    .where("status", "!=", "silent")
    .where("openWorld", "=", 1)
    .where("state", "in", ["done", "failed"]);
  return !!(await (tools ? read.where("tool", "in", tools) : read).limit(1).executeTakeFirst());
}
