// What mail triggers and replies remember.
import type { Flag } from "./columns.ts";

/** How far a trigger has read its folder. */
export interface MailCursorRow {
  trigger: string;
  /** The server, user and folder. With another, the trigger starts afresh. */
  source: string;
  /** The two UIDs below mean something only while the folder has this one. */
  uidValidity: string;
  lastUid: number;
  /** Mail up to this UID was there before the trigger was. */
  lastOldUid: number;
  /** Mail up to this one may have been handled after a backup. Null from a restore until the folder is next opened. */
  lastUidAtRestore: number | null;
}

/** What a reply needs of a message that started or joined a run. It is never redacted. */
export interface MailRow {
  runId: string;
  position: number;
  sender: string;
  /** Its To and Cc, in lower case and between spaces. */
  recipients: string;
  subject: string;
  messageId: string | null;
  /** The ids of the messages before it, between spaces. */
  ancestors: string;
  /** A list or a program sent it. */
  automated: Flag;
}

export interface MailTables {
  mailCursors: MailCursorRow;
  /** Every message that a cursor has passed, by a hash that outlives its UID. */
  knownMail: { trigger: string; key: string };
  /** Mailboxes that cannot be read now. `cause` is a phrase, as JSON. */
  mailFaults: { trigger: string; cause: string; since: number; noticed: Flag };
  mails: MailRow;
  /** What runs have sent, so that an answer finds its thread. */
  sentMails: { messageId: string; runId: string; recipients: string };
  /** The last hour's replies that nobody approved. */
  unaskedReplies: { recipient: string; at: number };
}
