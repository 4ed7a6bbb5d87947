// What happened since the digest before, and asks nothing of the reader. It rides along, and never causes a digest.

import { sql } from "kysely";
import { isChannel } from "../config/config.ts";
import { DAY } from "../lib/clock.ts";
import { groupBy } from "../lib/collections.ts";
import { decidersOf } from "../runs/approvals.ts";
import type { Db } from "../store/store.ts";
import type { MessageRow } from "../store/tables/index.ts";
import { type ActionView, getActionView, type RunFacts } from "./views.ts";

const LONGEST_PERIOD_MS = 7 * DAY;
const MOST_KINDS_OF_CALL = 20;

/** The calls to one tool that one person approved, and that were made. */
export interface Approved {
  first: ActionView;
  count: number;
  isByReader: boolean;
}

export interface Period {
  approved: Approved[];
  /** The skills that triggers ran, and whose every run was silent. */
  quiet: Pick<RunFacts, "skill" | "skillName">[];
}

interface Times {
  from: number;
  to: number;
}

export async function readPeriod(db: Db, { person, seq, sentAt }: MessageRow): Promise<Period> {
  const to = sentAt ?? 0;
  const before = await db
    .selectFrom("messages")
    .select("sentAt")
    .where("person", "=", person)
    .where("kind", "in", ["digest", "asked-digest"])
    .where("state", "=", "sent")
    .where((eb) => eb("sentAt", "<", to).or(eb("sentAt", "=", to).and("seq", "<", seq)))
    .orderBy("sentAt", "desc")
    .limit(1)
    .executeTakeFirst();
  const times = { from: Math.max(before?.sentAt ?? 0, to - LONGEST_PERIOD_MS), to };
  return { approved: await approvedCalls(db, person, times), quiet: await quietSkills(db, person, times) };
}

async function approvedCalls(db: Db, person: string, { from, to }: Times): Promise<Approved[]> {
  const rows = await db
    .selectFrom("actions")
    .innerJoin("runs", "runs.id", "actions.runId")
    .innerJoin("calls", (join) =>
      join
        .onRef("calls.runId", "=", "actions.runId")
        .onRef("calls.step", "=", "actions.step")
        .onRef("calls.position", "=", "actions.position"),
    )
    .select([
      "actions.id",
      "actions.decidedBy",
      "actions.approvedBy",
      "calls.tool",
      "calls.runId",
      "calls.step",
      "calls.position",
    ])
    .where("closedAt", ">", from)
    .where("closedAt", "<=", to)
    .where("actions.kind", "=", "approval")
    .where("decision", "in", ["approve", "edit"])
    .where("calls.state", "=", "done")
    .where((eb) => eb("owner", "=", person).or("channel", "=", person).or("actions.decidedBy", "=", person))
    .orderBy("actions.seq", "desc")
    .execute();
  // A call that was asked about again was made once, on its last approval.
  const calls = groupBy(rows, ({ runId, step, position }) => `${runId} ${step} ${position}`).map(
    ([last]) => last,
  );
  const kinds = groupBy(calls, (call) => `${decidersOf(call)} ${call.tool}`).sort(
    (a, b) => b.length - a.length,
  );
  return Promise.all(
    kinds.slice(0, MOST_KINDS_OF_CALL).map(async (same) => ({
      first: await getActionView(db, same[0].id),
      count: same.length,
      isByReader: decidersOf(same[0]).join() === person,
    })),
  );
}

function quietSkills(db: Db, person: string, { from, to }: Times): Promise<Period["quiet"]> {
  const runs = db
    .selectFrom("runs")
    .select(["skill", sql<string | null>`max("skillName")`.as("skillName")])
    .where("createdAt", ">=", from)
    .where("createdAt", "<=", to)
    .where("trigger", "is not", null)
    .where("source", "!=", "delegate")
    .groupBy("skill")
    .having(sql<boolean>`min(status) = 'silent' and max(status) = 'silent'`)
    .orderBy("skill");
  return (
    isChannel(person)
      ? runs.where("channel", "=", person)
      : runs.where("owner", "=", person).where("channel", "is", null)
  ).execute();
}
