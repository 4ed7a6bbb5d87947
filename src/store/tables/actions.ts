// What waits for a person, and for whom.

import type { JsonObject } from "../../lib/json.ts";
import type { Locale, Phrase } from "../../words/phrase.ts";
import type { Flag, Json } from "./columns.ts";
import type { Approval, CallState, Risk, RiskSource } from "./ledger.ts";
import type { Via } from "./runs.ts";

export type DecisionType =
  "approve" | "edit" | "reject" | "respond" | "happened" | "not-happened" | "rerun" | "stop";

/** An earlier call that this one would repeat. */
export interface Repeat {
  runId: string;
  state: CallState;
  by: string | null;
  agoMs: number;
  /** When it was made, and with which short values. Warnings from the first release have neither. */
  at?: number;
  values?: JsonObject;
}

/** What a card calls its call, beyond what the arguments show. */
export interface Naming {
  /** As the tool's server gives it. */
  toolTitle?: string | undefined;
  /** Kept, to be filled in again after an edit. */
  templates: { title?: string | undefined; link?: string | undefined };
  titles: Partial<Record<Locale, string>>;
  link?: string | undefined;
}

/** So many of these people have to approve. */
export interface Quorum {
  count: number;
  among: string[];
}

export interface Timeouts {
  escalateAfter?: number | undefined;
  expireAfter?: number | undefined;
}

/** Something that waits for a person. `kind` says what about. */
export type ActionRow = CallAction | CapAction | LoginAction;

/**
 * - `approval`: may this call be made?
 * - `question`: the call is to `builtin:ask`, and the person's answer is its result.
 * - `unknown`: the call was cut off, so its outcome is unknown. Did it take effect?
 */
export interface CallAction extends AnyAction {
  kind: "approval" | "question" | "unknown";
  /** With `runId` and `position`, its call. */
  step: number;
  position: number;
  tool: string;
  cap: null;
  capKey: null;
}

/** May a run go on past a cap? It has no call, so its `args` and `schema` are empty. */
export interface CapAction extends AnyAction {
  kind: "cap";
  step: null;
  position: null;
  tool: null;
  cap: "run-cap" | "daily-cap";
  /** The same for every run that this one answer covers, so that it is asked only once. */
  capKey: string;
}

/** Its run's owner has to sign in to the server `args.server`. It asks for all their runs that wait for that. */
export interface LoginAction extends AnyAction {
  kind: "login";
  step: null;
  position: null;
  tool: null;
  cap: null;
  capKey: null;
}

interface AnyAction {
  id: string;
  seq: number;
  runId: string;
  /** Whose decision it is. `recipients` has everyone who may make it. */
  person: string;
  args: Json<JsonObject>;
  schema: Json<JsonObject>;
  risk: Risk;
  riskSource: RiskSource;
  /** Why the model proposes the call, in its own words. Intray's words are in `cause`. */
  reason: string;
  /** What cut the call off, why it is asked again, which cap was reached, or why it was withdrawn. */
  cause: Json<Phrase> | null;
  allowed: Json<DecisionType[]>;
  preview: string | null;
  repeats: Json<Repeat> | null;
  naming: Json<Naming> | null;
  /** From the skill's `interruptOn`. */
  timeouts: Json<Timeouts>;
  status: "waiting" | "decided" | "withdrawn" | "expired";
  decision: DecisionType | null;
  decidedBy: string | null;
  /** The approvals that count. An Action that needs several has some while it still waits. */
  approvedBy: Json<Approval[]> | null;
  /** Who still has to approve. Null unless a rule sets a quorum that is not met. */
  needs: Json<Quorum[]> | null;
  message: string | null;
  via: Via | null;
  bulk: Flag;
  /** Whether its recipients and clocks, or only its clocks, have to be worked out again. */
  routing: "due" | "clocks-due" | "done";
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
  /** The Action waits, and they have not yet given their approval. An index finds by it what waits for a person. */
  waiting: Flag;
  since: number;
  toldAt: number | null;
  snoozedUntil: number | null;
  /** When they were last nudged, and by whom. */
  nudgedAt: number | null;
  nudgedBy: string | null;
  /** When that nudge reached them. No clock counts from it. */
  remindedAt: number | null;
}

export interface ActionTables {
  /** A query sees the columns one by one. Reading a whole row, cast it to `ActionRow`. */
  actions: Pick<ActionRow, keyof ActionRow>;
  recipients: RecipientRow;
}
