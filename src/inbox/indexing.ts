// Keeps the full-text index of runs up to date.
//
// A run's steps do nothing for it. They record activity as it is, and the indexer follows that log, some seconds
// behind. Its place in the log is committed with what it has indexed, so a crash loses nothing.

import { type Clock, SECOND } from "../lib/clock.ts";
import { sha256 } from "../lib/hash.ts";
import { termsOfText } from "../lib/index-terms.ts";
import type { Pass } from "../lib/loop.ts";
import { isIndexBehind, markIndexed, nextToIndex, putInIndex } from "../store/run-index.ts";
import type { Tx, Writer } from "../store/store.ts";
import { Refusal } from "../words/refusal.ts";
import { textsOfRuns } from "./run-texts.ts";

const PAUSE_MS = 15 * SECOND;
/** Nothing else can write during a batch, so it ends at whichever of these it reaches first. */
const BATCH = { runs: 25, terms: 20_000 };
const MOST_BATCHES_BEFORE_A_SEARCH = 8;

/** Lets a search go straight to one person's runs, however few of all the matches those are. */
export function personTerm(person: string): string {
  return `§§${sha256(person).slice(0, 16)}`;
}

/** Wake it on activity. It lets that gather, so that one commit covers many steps of many runs. */
export function indexer({ store, clock }: { store: Writer; clock: Clock }): Pass {
  let dueAt: number | undefined = clock.now();
  return async () => {
    const now = clock.now();
    // The `min` is for a clock that has been set back.
    dueAt = Math.min(dueAt ?? Number.POSITIVE_INFINITY, now + PAUSE_MS);
    if (now < dueAt) return dueAt;
    const hasMore = (await isIndexBehind(store.db)) && (await store.write(indexBatch));
    dueAt = hasMore ? now : undefined;
    return dueAt;
  };
}

/** Indexes what has just happened. False if more is left than a search should wait for, as after an upgrade. */
export async function catchUpIndex(store: Writer): Promise<boolean> {
  if (!(await isIndexBehind(store.db))) return true;
  try {
    for (let batch = 0; batch < MOST_BATCHES_BEFORE_A_SEARCH; batch++)
      if (!(await store.write(indexBatch))) return true;
  } catch (error) {
    // With a full disk, what has been indexed can still be searched.
    if (!(error instanceof Refusal)) throw error;
  }
  return false;
}

/** Newest first. Returns whether any run is left. */
export async function indexBatch(tx: Tx): Promise<boolean> {
  const seqs = await nextToIndex(tx, BATCH.runs);
  let [written, reached] = [0, seqs.at(-1)];
  for (const { seq, text, people } of await textsOfRuns(tx.db, tx.secrets, seqs)) {
    const terms = [...new Set(people.map(personTerm)), ...termsOfText(text)];
    await putInIndex(tx, seq, terms);
    written += terms.length;
    if (written < BATCH.terms) continue;
    reached = seq;
    break;
  }
  if (reached !== undefined) await markIndexed(tx, reached);
  return isIndexBehind(tx.db);
}
