// Runs, newest first and a page at a time, by person, skill, status and failing tool.

import { type SqlBool, sql } from "kysely";
import type { Secrets } from "../lib/secrets.ts";
import { clip, oneLine } from "../lib/text.ts";
import type { Db } from "../store/store.ts";
import type { RunStatus } from "../store/tables/index.ts";
import { type BoxQuery, type Page, type RunLine, runLines, toPage } from "./boxes.ts";

// biome-ignore format: a list
export const RUN_STATUSES = ["failed", "parked", "waiting", "running", "queued", "done", "silent", "expired",
  "cancelled"] as const satisfies RunStatus[];

export interface RunChoice extends Omit<BoxQuery, "person"> {
  owner?: string | undefined;
  skill?: string | undefined;
  status?: RunStatus | undefined;
  /** A pattern, in which `*` matches anything. */
  failingTool?: string | undefined;
}

/** A run's last call that failed or was cut off, even if the run then went on. */
export type ListedRun = RunLine & { failure: { tool: string; error: string } | null };

const LONGEST_ERROR = 200;

/** Literals, because bound values would keep the query from using the partial index. */
const HAS_FAILED = sql<SqlBool>`calls.state in ('failed', 'unknown')`;

/** With a `person`, it chooses only among the runs in their All box. */
export async function findRuns(
  db: Db,
  secrets: Secrets,
  choice: RunChoice & { person: string | undefined },
): Promise<Page<ListedRun>> {
  const { owner, skill, status, failingTool, limit } = choice;
  let query = runLines(db, choice);
  if (owner) query = query.where("owner", "=", owner);
  if (skill) query = query.where("skill", "=", skill);
  if (status) query = query.where("status", "=", status);
  if (failingTool) query = query.where("id", "in", failedCalls(db, failingTool).select("runId"));
  const { items, next } = toPage(await query.execute(), limit);

  const calls = await failedCalls(db, failingTool)
    .select(["runId", "tool", "result"])
    .where(
      "runId",
      "in",
      items.map(({ id }) => id),
    )
    .orderBy("step")
    .orderBy("position")
    .execute();
  const lastOf = new Map(calls.map((call) => [call.runId, call]));
  const failureOf = (id: string): ListedRun["failure"] => {
    const call = lastOf.get(id);
    return call
      ? { tool: call.tool, error: clip(oneLine(secrets.mask(call.result ?? "")), LONGEST_ERROR) }
      : null;
  };
  return { items: items.map((run) => ({ ...run, failure: failureOf(run.id) })), next };
}

function failedCalls(db: Db, pattern?: string) {
  const calls = db.selectFrom("calls").where(HAS_FAILED);
  if (!pattern) return calls;
  if (!pattern.includes("*")) return calls.where("tool", "=", pattern);
  const like = pattern.replace(/[!%_]/g, "!$&").replaceAll("*", "%");
  return calls.where(sql<SqlBool>`calls.tool like ${like} escape '!'`);
}

/** Every tool that has failed in any run. */
export async function failingTools(db: Db): Promise<string[]> {
  const rows = await failedCalls(db).select("tool").distinct().orderBy("tool").execute();
  return rows.map(({ tool }) => tool);
}
