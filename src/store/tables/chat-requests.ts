// What a run, a draft or a decision keeps of the chat message that it came from, besides the person's own words.
import type { Enclosure } from "../../lib/enclosure.ts";
import type { Phrase } from "../../words/phrase.ts";

/** Anybody may have written it. */
export interface Enclosed {
  items: Enclosure[];
  /** What was cut, or could not be fetched. */
  gaps: Phrase[];
  /** The id of the chat that some of it was read in, unless everybody can join that. */
  privateChat?: string;
}

/** What its sender did to a message afterwards. */
export type MessageChange = { kind: "edited"; text: string } | { kind: "deleted" };
