// What there is to say, and the outbox that says it.

import type { Platform } from "../../lib/platforms.ts";
import type { Phrase } from "../../words/phrase.ts";
import type { Flag, Json } from "./columns.ts";

/** The place of a letter or a notice in the message that carries it. */
interface Placed {
  digestId: string | null;
  /** That message, as the platform took it, does not show it. */
  leftOut: Flag;
  /** How many earlier messages had no room for it. */
  carried: number;
}

export interface LetterRow extends Placed {
  id: string;
  seq: number;
  runId: string;
  person: string;
  /** Who was on duty when it was written, if that was not its run's owner. */
  writtenTo: string | null;
  /** It goes in this channel's digest, and not in the person's. */
  channel: string | null;
  /** The URLs in the run's text that came verbatim from its input or a tool. */
  links: Json<string[]>;
  urgent: Flag;
  /** Its trigger has `deliver: now`. A schedule's letter is free, and any other asks for a ping. */
  goesEarly: "free" | "with-ping" | null;
  useful: Flag | null;
  /** It ends with a "Needs you:" line. */
  needsYou: Flag;
  /** A hash of its trigger and its group or dedupe key. Null if no later letter may replace it. */
  topic: string | null;
  /** The newest letter on its topic, which is shown in its place and with which it is marked read. */
  replacedBy: string | null;
  createdAt: number;
  readAt: number | null;
}

/** Something that waits for the digest. Repeats are counted on one row. */
export interface NoticeRow extends Placed {
  person: string;
  kind:
    | "skipped"
    | "missed"
    | "replaced"
    | "unavailable"
    | "service"
    /** A fault that lasts. It is written afresh for each digest. */
    | "unwell"
    | "change"
    | "applicant"
    /** Its reader has come on duty, or one of their shifts has changed hands. */
    | "duty"
    | "recovered"
    | "resolved"
    | "parked"
    | "event"
    | "left-out"
    | "trust";
  urgent: Flag;
  subject: string;
  cause: Json<Phrase>;
  times: number;
  /** The urgent run whose event it carries. */
  runId: string | null;
  /** The alarm that it tells of. */
  alarmId: string | null;
}

export type MessageKind =
  /** Actions, and letters that asked for one, at the cost of a ping. */
  | "ping"
  /** The letters of one schedule with `deliver: now`. */
  | "letters"
  /** Actions of a thread that the person is at. */
  | "reply"
  /** Actions, because the person asked for the list. */
  | "pending"
  /** The Actions, letters and notices of urgent triggers. */
  | "urgent"
  | "digest"
  | "asked-digest"
  | "acknowledgement"
  /** The letter of a run that was started in chat. */
  | "answer"
  /** For someone who has just been admitted. */
  | "welcome"
  /** A letter or an Action in full, which an adapter posted by itself. Kept so that replies under it are understood. */
  | "opened"
  /** A standing pending list, such as Slack's Home tab. Updated, never posted. */
  | "home";

/** The outbox. A row says whom to tell about what; the words are chosen when it is sent. */
export interface MessageRow {
  id: string;
  person: string;
  kind: MessageKind;
  runId: string | null;
  /** `unsure` from just before a post until its outcome is known. */
  state: "unsent" | "unsure" | "sent";
  platform: Platform | null;
  address: string | null;
  under: string | null;
  ref: string | null;
  /** It went as plain text, and cannot be updated. */
  plain: Flag;
  /** Counts changes that the person has not been shown. */
  changes: number;
  failures: number;
  /** The cause of the last one. */
  failure: string | null;
  notBefore: number;
  seq: number;
  createdAt: number;
  /** When it was posted, or last may have been. */
  sentAt: number | null;
}

export interface MessageActionRow {
  messageId: string;
  actionId: string;
  position: number;
  /** Added by a silent edit, which tells nobody. */
  held: Flag;
}

export interface MessageTables {
  letters: LetterRow;
  notices: NoticeRow;
  messages: MessageRow;
  messageActions: MessageActionRow;
}
