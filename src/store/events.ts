// The history of what has happened, for the timeline and the event stream. Not the events that a trigger takes in.
import type { JsonObject } from "../lib/json.ts";
import { nextNumber } from "./numbering.ts";
import { prepared } from "./prepared.ts";
import type { Db, Tx } from "./store.ts";
import { type EventRow, fromJson, toJson } from "./tables/index.ts";

export type EventType =
  | "run.queued"
  | "run.retrying"
  | "run.ended"
  | "turn.recorded"
  | "worktree.queued"
  | "call.started"
  | "call.ended"
  | "action.raised"
  | "action.decided"
  | "action.refused"
  | "action.withdrawn"
  | "action.escalated"
  | "action.expired"
  | "action.snoozed"
  | "action.handed"
  | "run.parked"
  | "run.retried"
  | "run.escalated"
  | "run.taken"
  | "trust.changed"
  | "stranger.refused"
  | "person.admitted"
  | "letter.written"
  | "letter.read"
  | "digest.asked"
  | "message.sent";

export type Event = Omit<EventRow, "data"> & { data: JsonObject };

const insertEvent = prepared((db, row: EventRow) => db.insertInto("events").values(row));

/** Appends to the history, in the transaction that makes it true. Returns the event's number. */
export async function recordEvent(
  tx: Tx,
  type: EventType,
  { runId = null, person = null, ...data }: { runId?: string | null; person?: string | null } & JsonObject,
): Promise<number> {
  const seq = await nextNumber(tx, "events");
  await insertEvent(tx.db, { seq, at: tx.now, type, runId, person, data: toJson<JsonObject>(data) });
  tx.wake("events");
  return seq;
}

export async function eventsAfter(db: Db, seq: number, limit: number): Promise<Event[]> {
  const rows = await db
    .selectFrom("events")
    .selectAll()
    .where("seq", ">", seq)
    .orderBy("seq")
    .limit(limit)
    .execute();
  return rows.map(toEvent);
}

export async function eventsOfRun(db: Db, runId: string): Promise<Event[]> {
  const rows = await db.selectFrom("events").selectAll().where("runId", "=", runId).orderBy("seq").execute();
  return rows.map(toEvent);
}

export async function lastEventNumber(db: Db): Promise<number> {
  const row = await db.selectFrom("counters").select("value").where("name", "=", "events").executeTakeFirst();
  return row?.value ?? 0;
}

function toEvent(row: EventRow): Event {
  return { ...row, data: fromJson(row.data) };
}
