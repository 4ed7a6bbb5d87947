// A person's three boxes, a page at a time. Action is oldest first; Unread and All are newest first.

import { type RawBuilder, sql } from "kysely";
import type { Db } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import {
  type ActionView,
  actionsWaitingFor,
  type LetterLine,
  letterLines,
  OPENING,
  RUN_FACTS,
  type RunFacts,
} from "./views.ts";

export interface BoxQuery {
  person: string;
  limit: number;
  /** The `next` of the page before. */
  cursor?: number | undefined;
  q?: string | undefined;
}

export interface Page<Item> {
  items: Item[];
  next: number | null;
}

export type RunLine = RunFacts &
  Pick<RunRow, "id" | "threadId" | "seq" | "status" | "reason" | "createdAt"> & { opening: string | null };

export async function actionBox(
  db: Db,
  { person, limit, cursor = 0, q }: BoxQuery,
): Promise<Page<ActionView>> {
  const query = actionsWaitingFor(db, person)
    .where("actions.seq", ">", cursor)
    .where(mentions(q, ["actions.id", "runs.skill", "actions.tool", "actions.args", "actions.reason"]));
  return toPage(
    await query
      .orderBy("actions.seq")
      .limit(limit + 1)
      .execute(),
    limit,
  );
}

export async function unreadBox(db: Db, { person, limit, cursor, q }: BoxQuery): Promise<Page<LetterLine>> {
  const query = letterLines(db)
    .where("person", "=", person)
    .where("readAt", "is", null)
    .where("letters.seq", "<", cursor ?? Number.MAX_SAFE_INTEGER)
    .where(mentions(q, RUN_TEXTS));
  return toPage(
    await query
      .orderBy("letters.seq", "desc")
      .limit(limit + 1)
      .execute(),
    limit,
  );
}

export async function allBox(db: Db, query: BoxQuery): Promise<Page<RunLine>> {
  return toPage(await runLines(db, query).execute(), query.limit);
}

/** The runs that are the person's own, and those in which they decided something. With no person, everyone's. */
export function runLines(
  db: Db,
  { person, limit, cursor, q }: Omit<BoxQuery, "person"> & { person: string | undefined },
) {
  const runs = db
    .selectFrom("runs")
    .select(["id", "threadId", "seq", ...RUN_FACTS, "urgent", "status", "reason", "createdAt", OPENING])
    .where("seq", "<", cursor ?? Number.MAX_SAFE_INTEGER)
    .where(mentions(q, RUN_TEXTS))
    .orderBy("seq", "desc")
    .limit(limit + 1);
  if (person === undefined) return runs;
  const decidedIn = db.selectFrom("actions").select("runId").where("decidedBy", "=", person);
  // A line gives the start of the run's letter, which may hold anything that is in its owner's account.
  return runs.where((eb) =>
    eb("owner", "=", person).or(eb("id", "in", decidedIn).and("usesOwnAccount", "=", 0)),
  );
}

const RUN_TEXTS = [
  "runs.id",
  "runs.skill",
  "runs.trigger",
  "runs.about",
  "runs.input",
  "runs.text",
  "runs.reason",
];

function mentions(words: string | undefined, columns: string[]): RawBuilder<boolean> {
  if (!words) return sql<boolean>`1 = 1`;
  const pattern = `%${words.replace(/[!%_]/g, "!$&")}%`;
  const tests = columns.map((column) => sql`lower(${sql.ref(column)}) like lower(${pattern}) escape '!'`);
  return sql<boolean>`(${sql.join(tests, sql` or `)})`;
}

/** Takes up to one row more than `limit`, which shows that there is another page. */
export function toPage<Item extends { seq: number }>(rows: Item[], limit: number): Page<Item> {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? (items.at(-1)?.seq ?? null) : null };
}
