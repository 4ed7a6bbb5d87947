// Runs, newest first and a page at a time, by person, skill, status, failing tool and words.

import { type RawBuilder, type SqlBool, sql } from "kysely";
import { searchFor } from "../lib/index-terms.ts";
import { clip, oneLine } from "../lib/text.ts";
import type { Db } from "../store/store.ts";
import type { RunStatus } from "../store/tables/index.ts";
import { type BoxQuery, type Page, type RunLine, toPage } from "./boxes.ts";
import { catchUpIndex } from "./indexing.ts";
import { type SearchDeps, searchRuns } from "./searching.ts";
import { OPENING, RUN_FACTS } from "./views.ts";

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

export interface RunPage extends Page<ListedRun> {
  /** Some runs have not been indexed yet, so the search may have missed them. */
  isIndexing: boolean;
}

/** With a `person`, it chooses only among the runs in their All box. Add the same `owner` for their own runs alone. */
export async function findRuns(
  deps: SearchDeps,
  choice: RunChoice & { person: string | undefined },
): Promise<RunPage> {
  const { store, secrets } = deps;
  const { db } = store;
  const { person, owner, skill, status, failingTool, limit, cursor = Number.MAX_SAFE_INTEGER } = choice;
  const search = searchFor(choice.q);
  let query = db
    .selectFrom("runs")
    .select(["id", "threadId", "seq", ...RUN_FACTS, "urgent", "status", "reason", "createdAt", OPENING])
    .orderBy("seq", "desc")
    .limit(limit + 1);
  if (person !== undefined) query = query.where(isInAllBox(person, { ofFew: !!search }));
  if (owner) query = query.where("owner", "=", owner);
  if (skill) query = query.where("skill", "=", skill);
  if (status) query = query.where("status", "=", status);
  if (failingTool) query = query.where("id", "in", failedCalls(db, failingTool).select("runId"));

  const isIndexing = !!search && !(await catchUpIndex(store));
  const range = { people: [person, owner].flatMap((one) => one || []), before: cursor, most: limit + 1 };
  const runs = search
    ? await searchRuns(deps, search, range, (seqs) => query.where("seq", "in", seqs).execute())
    : await query.where("seq", "<", cursor).execute();
  const { items, next } = toPage(runs, limit);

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
  return { items: items.map((run) => ({ ...run, failure: failureOf(run.id) })), next, isIndexing };
}

/** The runs that are the person's own, and those in which they decided something. */
function isInAllBox(person: string, { ofFew }: { ofFew: boolean }): RawBuilder<SqlBool> {
  // Listing all of a person's decisions pays off for a whole box, but not to check the few runs that a search found.
  const hasDecided = ofFew
    ? sql`(select count(*) from actions where "runId" = runs.id and "decidedBy" = ${person}) > 0`
    : sql`id in (select "runId" from actions where "decidedBy" = ${person})`;
  // A line gives the start of the run's letter, which may hold anything that is in its owner's account.
  return sql`(owner = ${person} or (${hasDecided} and "ownerOnly" = 0))`;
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
