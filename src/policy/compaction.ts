// How much of a long thread a model is still shown.

/** A passage of the thread as it was, and without its results. */
export interface Sizes {
  whole: number;
  folded: number;
}

/** The first `listed` passages are only listed, and the rest of the first `folded` are folded. */
export interface Compaction {
  listed: number;
  folded: number;
}

/** UTF-8 bytes for each token. Most text has more, so sizes err on the safe side, in Chinese too. */
export const BYTES_PER_TOKEN = 3;

/**
 * Goes through the thread as it grew, and makes half the room free whenever it is full. So the start of what
 * is sent stays the same for many steps, which is what a provider's cache needs. The last passage stays whole.
 */
export function compact(passages: Sizes[], room: number): Compaction {
  let listed = 0;
  let folded = 0;
  let total = 0;
  for (const [index, { whole }] of passages.entries()) {
    total += whole;
    if (total <= room) continue;
    for (const passage of passages.slice(folded, index)) {
      if (total <= room / 2) break;
      total -= passage.whole - passage.folded;
      folded++;
    }
    if (total <= room * 0.75) continue;
    for (const passage of passages.slice(listed, folded)) {
      if (total <= room / 2) break;
      total -= passage.folded;
      listed++;
    }
  }
  return { listed, folded };
}
