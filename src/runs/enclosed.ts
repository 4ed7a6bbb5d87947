// What came with a person's message, as a run reads it. It is stored beside their words, and never in them.
import type { Enclosure } from "../lib/enclosure.ts";
import type { Db } from "../store/store.ts";
import type { Enclosed } from "../store/tables/chat-requests.ts";
import { fromJson, type RunRow, toJson } from "../store/tables/index.ts";

type Stored = RunRow["enclosed"] | undefined;

/** The chat message that a request was made in. */
export interface Origin {
  /** Its platform and reference. */
  askedIn?: string | undefined;
  enclosed?: Enclosed | undefined;
}

export function enclosuresOf(stored: Stored): Enclosure[] {
  return stored ? fromJson(stored).items : [];
}

/** What came with the latest message, answer or reason that had anything, in the run's thread so far. */
export async function lastEnclosedIn(db: Db, { threadId, seq }: RunRow): Promise<RunRow["enclosed"]> {
  const last = await db
    .selectFrom("runs")
    .leftJoin("calls", (join) => join.onRef("runId", "=", "runs.id").on("calls.enclosed", "is not", null))
    .select(["runs.enclosed as withInput", "calls.enclosed as withDecision"])
    .where("threadId", "=", threadId)
    .where("runs.seq", "<=", seq)
    .where((eb) => eb("runs.enclosed", "is not", null).or("calls.enclosed", "is not", null))
    .orderBy("runs.seq", "desc")
    .orderBy("step", "desc")
    .limit(1)
    .executeTakeFirst();
  return last?.withDecision ?? last?.withInput ?? null;
}

/**
 * What is left after pruning. That something came, and from which private chat,
 * stays: a letter may repeat it, so a follow-up still has to count as having read outside text.
 */
export function prunedEnclosed(stored: NonNullable<Stored>): NonNullable<Stored> {
  const { items, ...rest } = fromJson(stored);
  const stub = items.slice(0, 1).map(({ kind }) => ({ kind, text: "[This has been pruned.]" }));
  return toJson<Enclosed>({ ...rest, items: stub });
}

/** For a template, in which a missing field would be an error. */
export function enclosedForTemplates(stored: Stored) {
  return enclosuresOf(stored).map(({ kind, author = "", at = "", link = "", text }) => ({
    kind,
    author,
    at,
    link,
    text,
  }));
}
