// A person's three boxes, a page at a time. Action is oldest first; Unread is newest first, and so is All, in run-list.ts.

import { searchFor } from "../lib/index-terms.ts";
import { runHasTerms } from "../store/run-index.ts";
import type { RunRow } from "../store/tables/index.ts";
import { catchUpIndex } from "./indexing.ts";
import { joinMasked } from "./run-texts.ts";
import { confirmed, type SearchDeps, sift } from "./searching.ts";
import { type ActionView, actionsWaitingFor, type LetterLine, letterLines, type RunFacts } from "./views.ts";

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

/** A search reads only what is on each card, since whoever is asked may have no right to the rest of the run. */
export async function actionBox(
  { store, secrets }: SearchDeps,
  { person, limit, cursor = 0, q }: BoxQuery,
): Promise<Page<ActionView>> {
  const search = searchFor(q);
  const query = actionsWaitingFor(store.db, person)
    .orderBy("actions.seq")
    .limit(limit + 1);
  const isWanted = ({ id, skill, tool, args, reason }: ActionView): boolean =>
    !search || search.isIn(joinMasked([id, skill, tool, reason, args], secrets));
  const actions = await sift<ActionView>(
    limit + 1,
    (last) => query.where("actions.seq", ">", last?.seq ?? cursor).execute(),
    (read) => read.filter(isWanted),
  );
  return toPage(actions, limit);
}

export async function unreadBox(
  { store, secrets }: SearchDeps,
  { person, limit, cursor = Number.MAX_SAFE_INTEGER, q }: BoxQuery,
): Promise<Page<LetterLine>> {
  const { db } = store;
  const search = searchFor(q);
  const query = letterLines(db)
    .where("person", "=", person)
    .where("readAt", "is", null)
    .orderBy("letters.seq", "desc")
    .limit(limit + 1);
  if (!search) return toPage(await query.where("letters.seq", "<", cursor).execute(), limit);
  await catchUpIndex(store);
  const matches = query.select("runs.seq as runSeq").where(runHasTerms(db, search.terms));
  const letters = await sift<LetterLine & { runSeq: number }>(
    limit + 1,
    (last) => matches.where("letters.seq", "<", last?.seq ?? cursor).execute(),
    (read) => confirmed(db, secrets, search, read, ({ runSeq }) => runSeq),
  );
  return toPage(letters, limit);
}

/** Takes up to one row more than `limit`, which shows that there is another page. */
export function toPage<Item extends { seq: number }>(rows: Item[], limit: number): Page<Item> {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? (items.at(-1)?.seq ?? null) : null };
}
