// The activity log: what has happened inside Intray, for a run's timeline and for `GET /api/events`.
// In the code, an *event* is only ever something that a trigger takes in from outside.
import type { JsonObject } from "../lib/json.ts";
import { nextNumber } from "./numbering.ts";
import { prepared } from "./prepared.ts";
import type { Db, Tx } from "./store.ts";
import { type ActivityRow, fromJson, toJson } from "./tables/index.ts";

export type ActivityType =
  | "run.queued"
  | "run.retrying"
  | "run.ended"
  | "turn.recorded"
  | "worktree.queued"
  | "call.started"
  | "call.ended"
  | "action.raised"
  | "action.approved"
  | "action.decided"
  | "action.refused"
  | "action.withdrawn"
  | "action.escalated"
  | "action.expired"
  | "action.snoozed"
  | "action.handed"
  | "action.nudged"
  | "run.parked"
  | "run.retried"
  | "run.escalated"
  | "run.taken"
  | "trust.changed"
  | "guidance.added"
  | "guidance.removed"
  | "stranger.refused"
  | "person.admitted"
  | "letter.written"
  | "letter.read"
  | "service.paused"
  | "service.resumed"
  | "digest.asked"
  | "message.sent";

export type Activity = Omit<ActivityRow, "data"> & { data: JsonObject };

const insertActivity = prepared((db, row: ActivityRow) => db.insertInto("activity").values(row));

/** Appends an entry, in the transaction that makes it true. Returns the entry's number. */
export async function recordActivity(
  tx: Tx,
  type: ActivityType,
  { runId = null, person = null, ...data }: { runId?: string | null; person?: string | null } & JsonObject,
): Promise<number> {
  const seq = await nextNumber(tx, "activity");
  await insertActivity(tx.db, { seq, at: tx.now, type, runId, person, data: toJson<JsonObject>(data) });
  tx.wake("activity");
  return seq;
}

export async function activityAfter(db: Db, seq: number, limit: number): Promise<Activity[]> {
  const rows = await db
    .selectFrom("activity")
    .selectAll()
    .where("seq", ">", seq)
    .orderBy("seq")
    .limit(limit)
    .execute();
  return rows.map(toActivity);
}

export async function activityOfRun(db: Db, runId: string): Promise<Activity[]> {
  const rows = await db
    .selectFrom("activity")
    .selectAll()
    .where("runId", "=", runId)
    .orderBy("seq")
    .execute();
  return rows.map(toActivity);
}

const activityCounter = prepared((db) =>
  db.selectFrom("counters").select("value").where("name", "=", "activity"),
);

export async function lastActivityNumber(db: Db): Promise<number> {
  const [row] = await activityCounter(db, {});
  return row?.value ?? 0;
}

function toActivity(row: ActivityRow): Activity {
  return { ...row, data: fromJson(row.data) };
}
