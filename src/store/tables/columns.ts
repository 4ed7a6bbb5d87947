// The two kinds of column that SQLite has no type for: JSON, kept as text, and booleans.
import { type Phrase, say, type Words } from "../../words/phrase.ts";

declare const content: unique symbol;

export type Json<T> = string & { readonly [content]: T };

export const toJson = <T>(value: T): Json<T> => JSON.stringify(value ?? null) as Json<T>;

export const fromJson = <T>(text: Json<T>): T => JSON.parse(text);

export const sayStored = (stored: Json<Phrase> | null, words?: Words): string =>
  stored === null ? "" : say(fromJson(stored), words);

export type Flag = 0 | 1;
