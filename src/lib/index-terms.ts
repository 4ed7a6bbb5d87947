// How a text is cut up for an index in which any part of a word can be looked up, and how a search is cut to match.
//
// The parts are terms of their own. Looking up one exact term costs the same in an index of any size, whereas a
// prefix query reads every entry of every word that has the prefix.

import { FILLERS, segmenter, UNSPACED } from "./search-terms.ts";

const SHORTEST_PART = 3;
const LONGEST_TERM = 24;
/** Anything longer is a hash or an encoded file, and is found by its first `LONGEST_TERM` characters. */
const LONGEST_WORD_WITH_PARTS = 48;
const MOST_PARTS = 10_000;

const UNSPACED_RUN = new RegExp(`((?:${UNSPACED.source})+)`, "u");
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const SYMBOL = /[\p{P}\p{S}]/gu;

/** Letters that Unicode does not split into a plain letter and an accent. */
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/** Without case, accents, width or invisible characters. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter] ?? letter)
    .normalize("NFC");
}

/** Every whole word of the text, and as many of their parts as fit, from its start: first their ends, then their middles. */
export function termsOfText(text: string): string[] {
  const folded = fold(text);
  const terms = new Set(symbolsIn(folded).map(symbolTerm));
  const words: string[][] = [];
  for (const word of wordsIn(folded)) {
    const letters = [...word];
    if (UNSPACED_RUN.test(word)) {
      for (const term of [...letters, ...pairsOf(letters)]) terms.add(term);
      continue;
    }
    terms.add(clipped(word));
    if (letters.length > LONGEST_WORD_WITH_PARTS) continue;
    for (const piece of word.match(/\d+|\D+/g) ?? []) terms.add(clipped(piece));
    words.push(letters);
  }
  const most = terms.size + MOST_PARTS;
  for (const partsOf of [endsOf, middlesOf])
    for (const letters of words) if (terms.size < most) for (const part of partsOf(letters)) terms.add(part);
  return [...terms];
}

export interface Search {
  /** What to look up in an index made with `termsOfText`. All have to be there. */
  terms: string[];
  /** The terms only narrow the choice down. This has the last word. */
  isIn(text: string): boolean;
}

/** Undefined if nothing was asked for. Punctuation only separates words, unless it is all that there is. */
export function searchFor(typed: string | undefined): Search | undefined {
  const folded = fold(typed ?? "");
  const words = wordsIn(folded).flatMap((word) => (UNSPACED_RUN.test(word) ? splitUnspaced(word) : word));
  const wanted = words.length > 0 ? words : symbolsIn(folded);
  if (wanted.length === 0) return undefined;
  return {
    terms: words.length > 0 ? [...new Set(words.flatMap(termsOfWord))] : wanted.map(symbolTerm),
    isIn(text) {
      const within = fold(text);
      return wanted.every((word) => within.includes(word));
    },
  };
}

function termsOfWord(word: string): string[] {
  const letters = [...word];
  return UNSPACED_RUN.test(word) && letters.length > 1 ? pairsOf(letters) : [clipped(word)];
}

/** Chinese is typed without spaces. Characters that the dictionary leaves single, as in a name, stay together. */
function splitUnspaced(text: string): string[] {
  const words: string[] = [];
  let followsSingle = false;
  for (const { segment } of segmenter.segment(text)) {
    const isSingle = segment.length === 1 && !FILLERS.has(segment);
    words.push(isSingle && followsSingle ? words.pop() + segment : segment);
    followsSingle = isSingle;
  }
  return words;
}

function wordsIn(folded: string): string[] {
  const runs = [...new Set(folded.match(WORD))];
  return [...new Set(runs.flatMap((run) => run.split(UNSPACED_RUN)))].filter(Boolean);
}

function symbolsIn(folded: string): string[] {
  return [...new Set(folded.match(SYMBOL))];
}

/** No word has a `§`, and no database takes it for syntax. */
function symbolTerm(symbol: string): string {
  return `§${symbol.codePointAt(0)}`;
}

function clipped(word: string): string {
  return word.length <= LONGEST_TERM ? word : [...word].slice(0, LONGEST_TERM).join("");
}

function pairsOf(letters: string[]): string[] {
  return letters.slice(1).map((letter, at) => letters[at] + letter);
}

function* endsOf(letters: string[]): Generator<string> {
  for (let length = SHORTEST_PART; length <= Math.min(letters.length, LONGEST_TERM); length++) {
    yield letters.slice(0, length).join("");
    yield letters.slice(-length).join("");
  }
}

function* middlesOf(letters: string[]): Generator<string> {
  for (let from = 1; from < letters.length; from++)
    for (let to = from + SHORTEST_PART; to < letters.length && to - from <= LONGEST_TERM; to++)
      yield letters.slice(from, to).join("");
}
