// Narrows a list down to what a person searched for.

import type { Search } from "../lib/index-terms.ts";
import type { Secrets } from "../lib/secrets.ts";
import { lookUp } from "../store/run-index.ts";
import type { Db, Writer } from "../store/store.ts";
import { personTerm } from "./indexing.ts";
import { textsOfRuns } from "./run-texts.ts";

export const LONGEST_SEARCH = 200;
const MOST_LOOKED_UP = 5000;

export interface SearchDeps {
  store: Writer;
  secrets: Secrets;
}

/**
 * Up to `most` runs, newest first. `choose` is given the `seq` of the index's matches, and returns the newest `most` of them
 * that belong in the list: the index only speeds the search up, and never says who may see a run.
 */
export async function searchRuns<Run extends { seq: number }>(
  deps: SearchDeps,
  search: Search,
  { people, before, most }: { people: string[]; before: number; most: number },
  choose: (seqs: number[]) => Promise<Run[]>,
): Promise<Run[]> {
  const terms = [...people.map(personTerm), ...search.terms];
  const found: Run[] = [];
  for (let size = most, below = before; found.length < most; size = Math.min(size * 4, MOST_LOOKED_UP)) {
    const matches = await lookUp(deps.store.db, terms, below, size);
    if (matches.length === 0) break;
    const chosen = await choose(matches);
    found.push(...(await confirmed(deps.store.db, deps.secrets, search, chosen, ({ seq }) => seq)));
    const isChoiceCut = chosen.length === most;
    if (!isChoiceCut && matches.length < size) break;
    below = (isChoiceCut ? chosen.at(-1)?.seq : matches.at(-1)) ?? 0;
  }
  return found.slice(0, most);
}

/** Reads each match again as it is masked now, so that a value which became a secret after it was indexed finds nothing. */
export async function confirmed<Item>(
  db: Db,
  secrets: Secrets,
  search: Search,
  items: Item[],
  seqOfRun: (item: Item) => number,
): Promise<Item[]> {
  if (items.length === 0) return [];
  const texts = await textsOfRuns(db, secrets, items.map(seqOfRun));
  const hits = new Set(texts.filter(({ text }) => search.isIn(text)).map(({ seq }) => seq));
  return items.filter((item) => hits.has(seqOfRun(item)));
}

/** Reads a list page by page, until `most` of its items have been kept. */
export async function sift<Item extends { seq: number }>(
  most: number,
  readAfter: (last: Item | undefined) => Promise<Item[]>,
  keep: (items: Item[]) => Item[] | Promise<Item[]>,
): Promise<Item[]> {
  const kept: Item[] = [];
  for (let last: Item | undefined; kept.length < most; ) {
    const items = await readAfter(last);
    kept.push(...(await keep(items)));
    if (items.length < most) break;
    last = items.at(-1);
  }
  return kept.slice(0, most);
}
