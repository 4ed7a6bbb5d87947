// Sentences that are stored first, and worded when their reader is known.
import { nearest } from "../lib/nearest.ts";
import { en, type Words } from "./en/index.ts";
import { type Phrase, type Phrases, sayWith } from "./say.ts";
import { zh } from "./zh/index.ts";

export type { Phrase, Words };
export type Locale = Words["locale"];
export const WORDS: Record<Locale, Words> = { en, zh };

/** Words in which the reader is "you". */
export function wordsFor({ id, locale }: { id: string; locale: Locale }): Words {
  const words = WORDS[locale];
  return { ...words, phrases: { ...words.phrases, person: (key) => (key === id ? words.you : key) } };
}

/** Where a sentence takes any text, it takes another phrase too. */
type Args<Given> = { [At in keyof Given]: string extends Given[At] ? Phrase : Given[At] };

export function phrase<Key extends keyof Phrases>(key: Key, ...args: Args<Parameters<Phrases[Key]>>): Phrase {
  return { key, args: args as (Phrase | number)[] };
}

export function say(said: Phrase, words: Words = en): string {
  return sayWith(words.phrases, said);
}

/** Adds the known word nearest to `word`, if one is near. */
export function withGuess(said: Phrase, word: string, known: Iterable<string>): Phrase {
  const guess = nearest(word, known);
  return guess ? phrase("both", said, phrase("didYouMean", guess)) : said;
}
