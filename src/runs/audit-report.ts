// The audit log as an auditor wants it: a row for each effect, for each call that was stopped, and for each change.

import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { groupBy } from "../lib/collections.ts";
import type { Db } from "../store/store.ts";
import type { AuditRow } from "../store/tables/index.ts";
import { auditPages, lastAuditNumber, type Period } from "./audit-pages.ts";
import { type ReportRow, reportCalls, rowOf } from "./call-reports.ts";

/** The entries at which a call's row can stand. */
const SETTLING = ["outcome", "refusal", "ask", "decision", "expiry"];

export async function* reportPages(db: Db, period: Period): AsyncGenerator<ReportRow[]> {
  const last = await lastAuditNumber(db);
  // By run, and then by the number of the entry. A long run spans many pages, and is read only once.
  let known = new Map<string, Map<number, ReportRow>>();
  for await (const page of auditPages(db, period, last)) {
    const runIds = [...new Set(page.flatMap((entry) => (isAboutCall(entry) && entry.runId) || []))];
    const unread = runIds.filter((id) => !known.has(id));
    const read = await readRuns(db, unread, last);
    known = new Map(runIds.map((id) => [id, known.get(id) ?? read.get(id) ?? new Map()]));
    yield page.flatMap((entry) =>
      isAboutSettings(entry) ? rowOf(entry) : (known.get(entry.runId ?? "")?.get(entry.seq) ?? []),
    );
  }
}

function isAboutCall({ type, tool }: AuditRow): boolean {
  return tool !== null && SETTLING.includes(type);
}

/** A change of rules, people, skills, trust or schedules, a pause, and the like. */
function isAboutSettings({ type, actionId }: AuditRow): boolean {
  return actionId === null && type !== "call" && !SETTLING.includes(type);
}

/** Reads each run from its start, since a call may have been asked about long before the period. */
async function readRuns(
  db: Db,
  runIds: string[],
  last: number,
): Promise<Map<string, Map<number, ReportRow>>> {
  if (runIds.length === 0) return new Map();
  const entries = await db
    .selectFrom("audit")
    .selectAll()
    .where("runId", "in", runIds)
    .where("type", "in", [...SETTLING, "call"])
    .where("tool", "is not", null)
    .orderBy("runId")
    .orderBy("seq")
    .execute();
  await yieldToEventLoop();
  const actions = await db
    .selectFrom("actions")
    .select(["id", "kind", "step", "position", "status", "decision"])
    .where("runId", "in", runIds)
    .execute();
  const actionsById = new Map(actions.map((action) => [action.id, action]));
  const inTime = entries.filter(({ seq }) => seq <= last);
  return new Map(
    groupBy(inTime, ({ runId }) => runId ?? "").map((ofRun) => [
      ofRun[0].runId ?? "",
      new Map(reportCalls(ofRun, actionsById).map((row) => [row.seq, row])),
    ]),
  );
}
