// What a run, a draft or a decision keeps of the chat message that it came from, besides the person's own words.
import type { Enclosure } from "../../lib/enclosure.ts";
import type { Phrase } from "../../words/phrase.ts";

/** Anybody may have written it. */
export interface Enclosed {
  items: Enclosure[];
  /** What was cut, or could not be fetched. */
  gaps: Phrase[];
  /** The thread of a channel or a group that the message is in, so that a later run can be told where to look. */
  writtenIn?: { chat: string; thread: string };
  /** The id of the chat that some of it comes from, unless everybody can join that. Several are joined by spaces. */
  privateChat?: string;
}

/** What its sender did to a message afterwards. */
export type MessageChange = { kind: "edited"; text: string } | { kind: "deleted" };
