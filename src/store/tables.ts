// The database, as Kysely sees it. Times are milliseconds since the epoch. `seq` is the number of the
// event that created the row, which gives one order across all tables.

import type { JsonObject } from "../lib/json.ts";
import { type Phrase, say, type Words } from "../words/phrase.ts";
import type { ChatTables } from "./tables/chat.ts";
import type { LoginTables } from "./tables/logins.ts";
import type { MailTables } from "./tables/mail.ts";
import type { WorktreeTables } from "./tables/worktrees.ts";

declare const content: unique symbol;
export type Json<T> = string & { readonly [content]: T };
export const toJson = <T>(value: T): Json<T> => JSON.stringify(value ?? null) as Json<T>;
export const fromJson = <T>(text: Json<T>): T => JSON.parse(text);

export const sayStored = (stored: Json<Phrase> | null, words?: Words): string =>
  stored === null ? "" : say(fromJson(stored), words);

type Flag = 0 | 1;

export type Risk = "low" | "medium" | "high";
export type RiskSource =
  | "rule"
  | "skill"
  | "no-effect"
  | "contained"
  | "destructive"
  | "outward"
  | "unannotated"
  | "trust"
  | "tainted"
  | "question"
  | "code"
  | "covered"
  | "scope"
  | "restored";
export type Origin = "schedule" | "webhook" | "mail" | "delegate" | "chat" | "page" | "api";
/** A run is also `parked`, without having ended, while it is at a cap. */
export type Ending = "done" | "silent" | "failed" | "parked" | "expired" | "cancelled";
export type RunStatus = "queued" | "running" | "waiting" | Ending;
export type DecisionType = "approve" | "edit" | "reject" | "respond" | "happened" | "rerun" | "stop";

export type CallState =
  | "proposed"
  | "asking"
  /** May be made, once. */
  | "cleared"
  | "started"
  | "done"
  | "failed"
  /** Cut off after it started. */
  | "unknown"
  /** Cut off, and a person says that it took effect. */
  | "happened"
  | "rejected"
  /** A person's text stands in for its result. */
  | "answered"
  /** Names no granted tool, or does not fit the tool's schema. */
  | "invalid"
  /** A rule denies it. */
  | "refused"
  /** Its skill is in shadow mode. */
  | "shadowed"
  | "unmade";

export interface ThreadRow {
  id: string;
  /** Rises with every claim, so that a worker which lost its lease cannot write. */
  fence: number;
  leasedUntil: number | null;
  /** Until then `attendedBy` is taken to be at this thread, and its cards to them are free. */
  attendedUntil: number;
  attendedBy: string | null;
}

export interface RunRow {
  id: string;
  seq: number;
  threadId: string;
  skill: string;
  skillHash: string;
  owner: string;
  origin: Origin;
  trigger: string | null;
  /** Unique, so that a redelivered command or a repeated slot starts nothing. */
  requestKey: string | null;
  /** The channel that its trigger delivers to. */
  channel: string | null;
  /** For a follow-up: the message under which it was asked for, and is answered. */
  under: string | null;
  input: Json<unknown>;
  lateMs: number;
  /** What its watch had last handled when this run found a change. */
  watchedBefore: string | null;
  /** Whom the agent acts as. */
  identity: string;
  shadow: Flag;
  urgent: Flag;
  /** It is urgent, and has been heard from, or its event has been sent in its place. */
  alerted: Flag;
  /** Its input came from outside, and may hold anybody's words. */
  outside: Flag;
  headers: Json<JsonObject> | null;
  /** Until `gatherUntil`, events with this key join it. */
  groupKey: string | null;
  gatherUntil: number | null;
  /** How many events it stands for, repeats included. */
  sightings: number;
  /** How many times over it may use its caps. */
  allowance: number;
  pastDailyCap: Flag;
  /** It may have gone further after the backup that it was restored from, so each of its effects asks. */
  doubtful: Flag;
  /** Its transcript has been cleared. */
  pruned: Flag;
  status: RunStatus;
  reason: Json<Phrase> | null;
  text: string | null;
  /** Set to stop a running run at its next safe point. */
  stopping: Json<{ status: "cancelled" | "expired"; reason: Phrase }> | null;
  /** A decision arrived while it ran, so it must not go to sleep. */
  woken: Flag;
  notBefore: number;
  /** Transient failures since it last made progress. */
  retries: number;
  activeMs: number;
  createdAt: number;
  endedAt: number | null;
}

/** The transcript. Append-only: with the ledger, it holds everything that a model is shown. */
export interface TurnRow {
  runId: string;
  step: number;
  /** A `fault` is an answer that could not be used. The `breaker` asks for help in the model's place. */
  source: "watch" | "step" | "model" | "fault" | "breaker" | "worktree";
  /** What the model said, or the id of the step. */
  text: string;
  tokens: number;
  cost: number;
  at: number;
}

/** The ledger. */
export interface CallRow {
  runId: string;
  step: number;
  position: number;
  tool: string;
  proposedArgs: Json<JsonObject>;
  /** Present when a person changed the arguments. */
  editedArgs: Json<JsonObject> | null;
  risk: Risk;
  riskSource: RiskSource;
  effect: Flag;
  /** Its result may hold anybody's words. */
  openWorld: Flag;
  /** The text of the rule that set its risk or refused it. */
  rule: string | null;
  /** Present where a decision on it counts towards trust. */
  standing: Json<Standing> | null;
  /** Equal for calls that repeat each other: by their arguments, and by the skill's `once`. */
  sameKey: string | null;
  onceKey: string | null;
  /** What its preview showed when it was asked about. */
  preview: string | null;
  /** The run to which it handed its task. */
  delegate: string | null;
  state: CallState;
  result: string | null;
  decidedBy: string | null;
  startedAt: number | null;
  endedAt: number | null;
}

export interface Standing {
  /** Its risk before any trust. */
  base: Risk;
  floor: Risk;
  toolHash: string;
}

/** An earlier call that this one would repeat. */
export interface Repeat {
  runId: string;
  state: CallState;
  by: string | null;
  agoMs: number;
}

export interface Timeouts {
  escalateAfter?: number | undefined;
  expireAfter?: number | undefined;
}

export interface ActionRow {
  id: string;
  seq: number;
  runId: string;
  /** With `position`, its call. A question about a cap has none. */
  step: number;
  position: number;
  /** Whose decision it is. `recipients` has everyone who may make it. */
  person: string;
  kind: "approval" | "question" | "unknown";
  tool: string;
  args: Json<JsonObject>;
  schema: Json<JsonObject>;
  risk: Risk;
  riskSource: RiskSource;
  /** The model's words. */
  reason: string;
  /** What cut the call off, why it is asked again, which cap was reached, or why it was withdrawn. */
  cause: Json<Phrase> | null;
  allowed: Json<DecisionType[]>;
  preview: string | null;
  repeats: Json<Repeat> | null;
  /** Names the cap that it asks about. */
  cap: string | null;
  /** The skill's. */
  timeouts: Json<Timeouts>;
  status: "waiting" | "decided" | "withdrawn" | "expired";
  decision: DecisionType | null;
  decidedBy: string | null;
  message: string | null;
  via: Origin | null;
  bulk: Flag;
  /** Its recipients and its clocks are those that things now call for. At 2, only its clocks have yet to be set. */
  addressed: Flag | 2;
  /** How many times it has escalated. Above zero it is overdue. */
  level: number;
  handedTo: string | null;
  /** The approvers whom the rules named when it was handed over. */
  handedUnder: string | null;
  /** There is someone to hand it to. */
  handable: Flag;
  escalateAt: number | null;
  expireAt: number | null;
  createdAt: number;
  /** When the first of its recipients was told. */
  toldAt: number | null;
  closedAt: number | null;
}

/** A person who may decide an Action, or a channel that shows it. */
export interface RecipientRow {
  actionId: string;
  person: string;
  role: "owner" | "approver" | "channel" | "handed" | "deputy" | "stand-in" | "escalation";
  /** The escalation that brought them in. */
  level: number;
  /** It is in their pending list, but they are not told. */
  quiet: Flag;
  /** The Action's status, repeated here so that an index finds what waits for a person. */
  waiting: Flag;
  since: number;
  toldAt: number | null;
  snoozedUntil: number | null;
}

export interface LetterRow {
  id: string;
  seq: number;
  runId: string;
  person: string;
  /** It goes in this channel's digest, and not in the person's. */
  channel: string | null;
  /** The URLs in the run's text that came verbatim from its input or a tool. */
  links: Json<string[]>;
  urgent: Flag;
  useful: Flag | null;
  digestId: string | null;
  createdAt: number;
  readAt: number | null;
}

/** Something that waits for the digest. Repeats are counted on one row. */
export interface NoticeRow {
  person: string;
  kind:
    | "skipped"
    | "missed"
    | "replaced"
    | "unavailable"
    | "service"
    | "change"
    | "applicant"
    | "recovered"
    | "resolved"
    | "parked"
    | "event"
    | "trust";
  urgent: Flag;
  subject: string;
  cause: Json<Phrase>;
  times: number;
  digestId: string | null;
}

export type MessageKind =
  /** Actions, at the cost of a ping. */
  | "ping"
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
  platform: "slack" | "feishu" | "local" | null;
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

export interface EventRow {
  seq: number;
  at: number;
  type: string;
  runId: string | null;
  person: string | null;
  data: Json<JsonObject>;
}

/** A person or a channel that is listed, or once was. */
export interface PersonRow {
  id: string;
  digestHandledAt: number;
  /** When the planner has to look at them again. */
  planAt: number;
  /** `gone` is no longer written to. In an `outage` of their platform, messages are still tried. */
  absence: "gone" | "outage" | null;
  absentSince: number | null;
  absenceCause: string | null;
  awayUntil: number | null;
  deputy: string | null;
  /** What they set in chat, as it would be written in the file. */
  preferences: Json<JsonObject> | null;
}

/** A stranger who has asked for access. */
export interface ApplicantRow {
  id: string;
  platform: "slack" | "feishu";
  address: string;
  /** Their own word for who they are. */
  note: string;
  declined: Flag;
  createdAt: number;
}

/** How far one skill is trusted with one tool, for one owner and under one rule. */
export interface TrustRow extends Standing {
  id: string;
  skill: string;
  tool: string;
  /** Empty where an admin lowered it for everyone. */
  owner: string;
  rule: string;
  skillHash: string;
  level: Risk;
  /** Single approvals towards the next level, and when the first of them came. */
  approvals: number;
  since: number;
  loweredBy: string | null;
}

export interface AuditRow {
  seq: number;
  at: number;
  type: string;
  agent: string | null;
  onBehalfOf: string | null;
  skill: string | null;
  runId: string | null;
  actionId: string | null;
  tool: string | null;
  resource: string | null;
  /** The person who allowed, refused or changed it, and their way in. */
  by: string | null;
  via: string | null;
  rule: string | null;
  detail: string | null;
  args: Json<JsonObject> | null;
  editedArgs: Json<JsonObject> | null;
  hash: string;
}

export interface Tables extends MailTables, LoginTables, ChatTables, WorktreeTables {
  audit: AuditRow;
  /** The events of a grouped burst. */
  arrivals: { runId: string; position: number; key: string | null; input: Json<unknown> };
  /** The run that a dedupe key last started. */
  incidents: { trigger: string; key: string; runId: string; coolsAt: number };
  trust: TrustRow;
  /** A budget is a skill with daily caps of its own, or empty for the one that the rest share. */
  spending: { day: string; budget: string; tokens: number; cost: number };
  /** Runs of failures that no success has ended yet. */
  troubles: { key: string; times: number };
  counters: { name: string; value: number };
  /** Of several replicas. It has one row at most. */
  leader: { id: string; until: number };
  events: EventRow;
  people: PersonRow;
  applicants: ApplicantRow;
  skillTexts: { hash: string; text: string };
  threads: ThreadRow;
  runs: RunRow;
  turns: TurnRow;
  calls: CallRow;
  images: { runId: string; step: number; position: number; place: number; mimeType: string; base64: string };
  actions: ActionRow;
  recipients: RecipientRow;
  letters: LetterRow;
  notices: NoticeRow;
  messages: MessageRow;
  messageActions: MessageActionRow;
  /** What a person typed, kept until they say what it is for. */
  drafts: { id: string; person: string; text: string; createdAt: number };
  /** The commands that were lately carried out, which a platform may deliver again. */
  heard: { key: string; at: number };
  schedules: { trigger: string; timing: string; handledUntil: number };
  watches: { key: string; result: string; doubtful: Flag };
  approvedServers: { name: string; fingerprint: string };
}
