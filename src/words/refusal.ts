import { phrases } from "./en/phrases.ts";
import { type Phrase, sayWith } from "./say.ts";

export type RefusalCode =
  | "malformed"
  | "unauthorized"
  | "not_found"
  | "forbidden"
  | "closed"
  | "invalid"
  | "too_large"
  | "too_many"
  | "not_ready"
  | "unavailable";

/** A request that Intray will not carry out. It is worded for the person who made it; `message` is the English. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: RefusalCode,
    readonly phrase: Phrase,
    /** For invalid arguments: the fault of each one, by name. */
    readonly faults: Record<string, Phrase> = {},
  ) {
    super(sayWith(phrases, phrase));
  }
}
