// Who is to be buzzed, and when. A buzz points at an urgent message that a person has been sent, and is made only while
// what it told them of still waits for someone.

import { sql } from "kysely";
import { HOUR } from "../lib/clock.ts";
import { runIdsWithDelegates } from "../runs/escalation.ts";
import type { Db } from "../store/store.ts";
import type { MessageRow } from "../store/tables/index.ts";

/** A buzz that is later than this, after a stop or a change of settings, would only startle. */
const STALE_MS = HOUR;

/** A message that told a person of an Action, a run or an alarm. */
export interface Telling extends Pick<MessageRow, "person" | "platform" | "address" | "ref" | "sentAt"> {
  matter: string;
}

export interface PlannedBuzz<Way> {
  way: Way;
  dueAt: number;
  /** The newest message about the matter. */
  message: Telling;
  /** The buzz has been made once this is taken. */
  key: string;
}

/** What people have done about a run. */
interface Handling {
  /** When each of its Actions closed, and each time that it was retried. */
  times: number[];
  /** Who was sent one of its Actions. */
  asked: Set<string | null>;
}

const sentIn = (db: Db) =>
  db
    .selectFrom("messages")
    .select(["messages.person", "platform", "address", "ref", "sentAt"])
    .where("messages.kind", "=", "urgent")
    .where("messages.state", "=", "sent");

const sentActionsIn = (db: Db) =>
  sentIn(db)
    .innerJoin("messageActions", "messageId", "messages.id")
    .innerJoin("actions", "actions.id", "messageActions.actionId");

// Literals, here and below, because a bound value would keep the queries from using the partial indexes.
const climbing = (db: Db, table: "runs" | "alarms") =>
  db.selectFrom(table).select("id").where(sql<boolean>`escalating = 1`);

/** Oldest first. */
export async function openTellings(db: Db): Promise<Telling[]> {
  const actions = await sentActionsIn(db)
    .innerJoin("recipients", (join) =>
      join.onRef("recipients.actionId", "=", "actions.id").onRef("recipients.person", "=", "messages.person"),
    )
    .select("actions.id as matter")
    .where("actions.id", "in", db.selectFrom("actions").select("id").where(sql<boolean>`status = 'waiting'`))
    .where("recipients.waiting", "=", 1)
    .where("recipients.quiet", "=", 0)
    .execute();
  const alarms = await sentIn(db)
    .innerJoin("notices", "digestId", "messages.id")
    .select("alarmId as matter")
    .where("alarmId", "in", climbing(db, "alarms"))
    .$narrowType<{ matter: string }>()
    .execute();
  return [...actions, ...alarms, ...(await tellingsOfRuns(db))].sort(
    (a, b) => Number(a.sentAt) - Number(b.sentAt),
  );
}

/**
 * A decision or a retry answers all that a run has said so far, and what goes wrong after it is a new matter. A run
 * that ends well does not ring those whom its Action has rung.
 */
async function tellingsOfRuns(db: Db): Promise<Telling[]> {
  const from = (table: "letters" | "notices") =>
    db.selectFrom(table).select(["digestId", "runId"]).where("runId", "in", climbing(db, "runs"));
  const told = await sentIn(db)
    .innerJoin(from("notices").unionAll(from("letters")).as("told"), "digestId", "messages.id")
    .innerJoin("runs", "runs.id", "told.runId")
    .select(["runs.id as runId", "runs.status"])
    .execute();
  if (told.length === 0) return [];
  const handlings = await handlingsOfClimbingRuns(db);
  return told.flatMap(({ runId, status, ...message }) => {
    const { times = [], asked } = handlings.get(runId) ?? {};
    const isAnswered = times.some((at) => at > Number(message.sentAt));
    if (isAnswered || (status === "done" && asked?.has(message.person))) return [];
    return { ...message, matter: `${runId}#${times.length}` };
  });
}

async function handlingsOfClimbingRuns(db: Db): Promise<Map<string, Handling>> {
  const runs = climbing(db, "runs");
  const delegating = db.selectFrom("calls").select("runId").distinct().where("runId", "in", runs);
  const topOf = new Map<string, string>();
  for (const { runId } of await delegating.where("delegate", "is not", null).execute())
    for (const id of await runIdsWithDelegates(db, runId)) topOf.set(id, runId);

  const handlings = new Map<string, Handling>();
  const of = (id: string): Handling => {
    const top = topOf.get(id) ?? id;
    const handling = handlings.get(top) ?? { times: [], asked: new Set() };
    handlings.set(top, handling);
    return handling;
  };
  const family =
    topOf.size === 0
      ? runs
      : runs.unionAll(
          db
            .selectFrom("runs")
            .select("id")
            .where("id", "in", [...topOf.keys()]),
        );
  const closed = db.selectFrom("actions").select(["runId", "closedAt as at"]).where("runId", "in", family);
  const retried = db.selectFrom("activity").select(["runId", "at"]).where("runId", "in", family);
  for (const { runId, at } of [
    ...(await closed.execute()),
    ...(await retried.where("type", "=", "run.retried").execute()),
  ])
    if (runId && at !== null) of(runId).times.push(at);
  const sent = sentActionsIn(db).select("actions.runId").where("actions.runId", "in", family);
  for (const { runId, person } of await sent.execute()) of(runId).asked.add(person);
  return handlings;
}

/** Each way has its wait, which counts from when the person was first told. Pure. */
export function planBuzzes<Way extends string>(
  tellings: Telling[],
  waits: [Way, number][],
  now: number,
): PlannedBuzz<Way>[] {
  const matters = new Map<string, { since: number; message: Telling }>();
  for (const message of tellings) {
    const key = `${message.address} ${message.matter}`;
    matters.set(key, { since: matters.get(key)?.since ?? message.sentAt ?? 0, message });
  }
  return waits.flatMap(([way, waitMs]) =>
    [...matters.values()].flatMap(({ since, message }): PlannedBuzz<Way>[] => {
      const key = `buzz:${way}:${message.address}:${message.matter}`;
      const dueAt = since + waitMs;
      return now - dueAt > STALE_MS ? [] : [{ way, dueAt, message, key }];
    }),
  );
}
