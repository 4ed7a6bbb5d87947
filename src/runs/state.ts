// A run's state machine, which docs/architecture.md has as a table.
// This is the only file that writes a run's status, and each transition checks the state
// that it comes from, so a mistake elsewhere undoes its transaction instead of reviving or losing a run.
import { type ExpressionBuilder, type Insertable, sql, type Updateable } from "kysely";
import type { Db, Tx } from "../store/store.ts";
import { type Ending, type RunRow, type Stop, type Tables, toJson } from "../store/tables/index.ts";
import type { Phrase } from "../words/phrase.ts";
import { joinLine } from "./shares.ts";

/** People see `parked` for two of these: a run that is `at-cap` is still open, and one that is `parked` has ended. */
export type RunState = "queued" | "running" | "waiting" | "at-cap" | "parked" | "ended";

/** Each transition, with the states that it may come from. */
const COMES_FROM = {
  start: ["queued"],
  pause: ["running"],
  requestStop: ["running"],
  wake: ["waiting"],
  waitWithClient: ["queued", "waiting"],
  leaveCap: ["at-cap"],
  reopen: ["parked"],
  giveUp: ["parked"],
  end: ["queued", "running", "waiting", "at-cap"],
} satisfies Record<string, RunState[]>;

export class IllegalTransition extends Error {
  override readonly name = "IllegalTransition";
}

export interface Outcome {
  status: Ending;
  text?: string;
  reason?: Phrase;
  /** A part of Intray stopped it, so it may go on once that is mended. */
  isHeldUp?: boolean;
}

/** Why a worker gives up a run that has not ended. */
export type Pause =
  | { waitsFor: "decision" | "delegate" }
  | { waitsFor: "worktree" | "login" | "resume" | "run-cap"; reason: Phrase }
  | { waitsFor: "retry" | "daily-cap"; reason: Phrase; until: number }
  /** It could go on at once, and only needs a worker. */
  | { waitsFor: null };

const QUEUED = { status: "queued", waitsFor: null, notBefore: 0 } as const;

export function stateOf({ status, endedAt }: Pick<RunRow, "status" | "endedAt">): RunState {
  if (status === "parked") return endedAt === null ? "at-cap" : "parked";
  return status === "queued" || status === "running" || status === "waiting" ? status : "ended";
}

function isIn(eb: ExpressionBuilder<Tables, "runs">, state: Exclude<RunState, "ended">) {
  if (state !== "at-cap" && state !== "parked") return eb("status", "=", state);
  return eb("status", "=", "parked").and("endedAt", state === "at-cap" ? "is" : "is not", null);
}

async function transition(
  tx: Tx,
  id: string,
  name: keyof typeof COMES_FROM,
  changes: Updateable<RunRow>,
): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("runs")
    .set(changes)
    .where("id", "=", id)
    // Inside `coalesce`, or PostgreSQL may look for the run among all in that state, which it last counted before a flood.
    .where((eb) => eb.fn.coalesce(eb.or(COMES_FROM[name].map((state) => isIn(eb, state))), sql.lit(false)))
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n)
    throw new IllegalTransition(`Run ${id} cannot ${name}: it is not ${COMES_FROM[name].join(" or ")}`);
  if (changes.status === "queued") await joinLine(tx, id);
  if (name !== "start") tx.wake("queue");
}

type StateColumn =
  keyof typeof QUEUED | "woken" | "retries" | "activeMs" | "capMultiplier" | "pastDailyCap" | "createdAt";

export async function insertQueuedRun(tx: Tx, run: Omit<Insertable<RunRow>, StateColumn>): Promise<void> {
  const wait = run.gatherUntil ? ({ waitsFor: "group", notBefore: run.gatherUntil } as const) : {};
  await tx.db
    .insertInto("runs")
    .values({
      ...run,
      ...QUEUED,
      ...wait,
      woken: 0,
      retries: 0,
      activeMs: 0,
      capMultiplier: 1,
      pastDailyCap: 0,
      createdAt: tx.now,
    })
    .execute();
  await joinLine(tx, run.id);
  tx.wake("queue");
}

/** queued → running */
export function markRunning(tx: Tx, id: string): Promise<void> {
  return transition(tx, id, "start", { status: "running", waitsFor: null, notBefore: 0, woken: 0 });
}

/** running → waiting, at-cap or queued */
export function pauseRun(tx: Tx, run: Pick<RunRow, "id" | "woken" | "retries">, pause: Pause): Promise<void> {
  const wait = {
    waitsFor: pause.waitsFor,
    notBefore: "until" in pause ? pause.until : 0,
    ...("reason" in pause && { reason: toJson(pause.reason) }),
  };
  // Whatever woke the run may have come too late for its worker to see. Only a cap holds it all the same.
  const unlessWoken = (changes: Updateable<RunRow>): Updateable<RunRow> => (run.woken ? QUEUED : changes);
  switch (pause.waitsFor) {
    case "run-cap":
    case "daily-cap":
      return transition(tx, run.id, "pause", { ...wait, status: "parked" });
    case "decision":
    case "delegate":
    case "worktree":
    case "login":
    case "resume":
      return transition(tx, run.id, "pause", unlessWoken({ ...wait, status: "waiting" }));
    case "retry":
      return transition(tx, run.id, "pause", {
        ...wait,
        ...unlessWoken({ status: "queued" }),
        retries: run.retries + 1,
      });
    case null:
      return transition(tx, run.id, "pause", QUEUED);
  }
}

/** queued or waiting → waiting. A client's run has no worker, so it is `waiting` for as long as it is open. */
export function waitWithClient(tx: Tx, id: string, waitsFor: "client" | "decision"): Promise<void> {
  return transition(tx, id, "waitWithClient", { status: "waiting", waitsFor });
}

/** waiting → queued. Makes sure that the run's driver looks at it again, and is harmless in any state. */
export async function wakeRun(tx: Tx, id: string): Promise<void> {
  const run = await tx.db
    .selectFrom("runs")
    .select(["status", "source"])
    .where("id", "=", id)
    .executeTakeFirstOrThrow();
  if (run.source === "client") return tx.wake("clients");
  if (run.status === "waiting") await transition(tx, id, "wake", { ...QUEUED, reason: null });
  if (run.status === "running")
    await tx.db.updateTable("runs").set({ woken: 1 }).where("id", "=", id).execute();
}

/** A running run cannot be ended from outside, because a call may be under way. Its worker ends it at a safe point. */
export function requestStop(tx: Tx, id: string, status: Stop, reason: Phrase): Promise<void> {
  return transition(tx, id, "requestStop", { stopping: toJson({ status, reason }), woken: 1 });
}

export type Allowance = Partial<Pick<RunRow, "capMultiplier" | "pastDailyCap">>;

/** at-cap → queued. Without a larger allowance or a new day, the run meets its cap again. */
export function leaveCap(tx: Tx, id: string, allowed: Allowance = {}): Promise<void> {
  return transition(tx, id, "leaveCap", { ...QUEUED, ...allowed, reason: null, retries: 0 });
}

/** parked → queued */
export function reopenRun(tx: Tx, id: string): Promise<void> {
  return transition(tx, id, "reopen", {
    ...QUEUED,
    endedAt: null,
    stopping: null,
    reason: null,
    tally: null,
    retries: 0,
  });
}

/** parked → ended */
export function markGivenUp(tx: Tx, id: string, reason: Phrase): Promise<void> {
  return transition(tx, id, "giveUp", { status: "cancelled", reason: toJson(reason) });
}

/** Any open state → parked or ended. `endRun` in lifecycle/ calls this, and does all else that an ending needs. */
export function markEnded(
  tx: Tx,
  id: string,
  { status, text, reason }: Outcome,
  tally?: Phrase,
): Promise<void> {
  return transition(tx, id, "end", {
    status,
    waitsFor: null,
    notBefore: 0,
    text: text ?? null,
    reason: reason ? toJson(reason) : null,
    tally: tally ? toJson(tally) : null,
    endedAt: tx.now,
  });
}

/** running → queued, for the threads whose workers have died. */
export async function requeueRunningIn(tx: Tx, threadId: string): Promise<void> {
  const requeued = await tx.db
    .updateTable("runs")
    .set(QUEUED)
    .where("threadId", "=", threadId)
    .where("status", "=", "running")
    .returning("id")
    .execute();
  for (const { id } of requeued) await joinLine(tx, id);
}

/** A group that is full waits for no more events. */
export async function stopGathering(tx: Tx, id: string): Promise<void> {
  await tx.db
    .updateTable("runs")
    .set({ ...QUEUED, gatherUntil: tx.now })
    .where((eb) => eb.and({ id, status: "queued" }))
    .execute();
  tx.wake("queue");
}

/** A run that has got further starts counting its retries afresh. */
export async function noteProgress(tx: Tx, { id, retries }: RunRow): Promise<void> {
  if (retries > 0)
    await tx.db.updateTable("runs").set({ retries: 0, reason: null }).where("id", "=", id).execute();
}

export async function addActiveTime(tx: Tx, id: string, ms: number): Promise<void> {
  await tx.db
    .updateTable("runs")
    .set((eb) => ({ activeMs: eb("activeMs", "+", ms) }))
    .where("id", "=", id)
    .execute();
}

export function runsAtDailyCap(db: Db) {
  // A literal, because a bound value would keep the query from using the partial index.
  return db.selectFrom("runs").where("waitsFor", "=", sql.lit("daily-cap"));
}
