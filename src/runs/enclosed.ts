// What came with a person's message, as a run reads it. It is stored beside their words, and never in them.
import type { Enclosure } from "../lib/enclosure.ts";
import type { Enclosed } from "../store/tables/chat-requests.ts";
import { fromJson, type RunRow } from "../store/tables/index.ts";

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
