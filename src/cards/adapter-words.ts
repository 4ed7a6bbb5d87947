import { WORDS, type Words } from "../words/phrase.ts";
import type { Locale } from "./card.ts";

export type AdapterWords = Words["adapter"];

/** The few words that an adapter adds by itself, where its platform needs some and the card has none. */
export function adapterWords(locale: Locale = "en"): AdapterWords {
  return WORDS[locale].adapter;
}
