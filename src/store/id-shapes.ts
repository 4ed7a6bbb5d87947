// What an id looks like. Apart from numbering.ts, so that a short command can read one without loading the store.

// Nothing that reads as something else (0 and o, 1 and l), and no vowels to spell words with.
export const ALPHABET = "23456789bcdfghjkmnpqrstvwxz";
export const PREFIXES = {
  runs: "r",
  actions: "a",
  letters: "l",
  drafts: "d",
  applicants: "p",
  trust: "t",
  guidance: "g",
  asks: "k",
};

/** Tells an id from an ordinary word. */
export const ID_SHAPE = new RegExp(`^[ral][${ALPHABET}]{5,}$`);

export function isActionId(word: string): boolean {
  return ID_SHAPE.test(word) && word.startsWith(PREFIXES.actions);
}
