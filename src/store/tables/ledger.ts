// A run's turns, and the calls in them.

import type { JsonObject } from "../../lib/json.ts";
import type { Phrase } from "../../words/phrase.ts";
import type { Enclosed } from "./chat-requests.ts";
import type { Flag, Json } from "./columns.ts";
import type { Via } from "./runs.ts";

export type Risk = "low" | "medium" | "high";

export type RiskSource =
  | "rule"
  | "skill"
  /** A client's `interruptOn`. */
  | "client"
  /** One of a client's own tools, of which nothing is said. */
  | "client-tool"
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

/** The transcript. Append-only: with the ledger, it holds everything that a model is shown. */
export interface TurnRow {
  runId: string;
  step: number;
  /** A `fault` is an answer that could not be used. The `breaker` asks for help in the model's place. */
  source: "watch" | "step" | "model" | "fault" | "breaker" | "worktree" | "client";
  /** What the model said, or the id of the step. */
  text: string;
  /** What the model's provider wants back of this turn. Only agent/model/clients/reasoning.ts reads it. */
  reasoning: string | null;
  /** The time that a model was told when it was asked for this turn, in the words that it was told. */
  toldTime: string | null;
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
  /** What they wrote with their edit. */
  editNote: string | null;
  /** What has happened since it was approved, and has to be seen by a person before it is made. */
  overtakenBy: Json<Phrase> | null;
  risk: Risk;
  riskSource: RiskSource;
  effect: Flag;
  /** Its result may hold anybody's words. */
  openWorld: Flag;
  /** The text of the rule that set its risk or refused it. */
  rule: string | null;
  /** Present where a decision on it counts towards trust. */
  standing: Json<Standing> | null;
  /** Equal for calls that repeat each other: by their arguments, by those before an edit, and by the skill's `once`. */
  sameKey: string | null;
  proposedKey: string | null;
  onceKey: string | null;
  /** What its preview showed when it was asked about. */
  preview: string | null;
  /** A hash of its tool's destination and schema, as they were when it was last asked about or sent. */
  binding: string | null;
  /** The id of its owner's own account, likewise. Null unless its server is `perPerson`. */
  account: string | null;
  /** The people whose decision it was by right, at the moment when it was approved. */
  approvedUnder: Json<string[]> | null;
  /** Who was on duty in each rota at that moment. Null if there was no rota. */
  approvedOnDuty: Json<Record<string, string>> | null;
  /** The approvals that last cleared it. */
  approvedBy: Json<Approval[]> | null;
  /** The run to which it handed its task. */
  delegate: string | null;
  state: CallState;
  /** Retrying a parked run proposes again what its end left unmade. Any other is the model's to propose: one that was handed back, or one that was cut off and, a person says, took no effect. One that was withdrawn is not to be proposed again. Only a client's call can be `expired`, when nobody decided it, or `unclaimed`, when the client never came for it. */
  unmadeBecause: "run-ended" | "handed-back" | "not-happened" | "withdrawn" | "expired" | "unclaimed" | null;
  result: string | null;
  decidedBy: string | null;
  /** What came in chat with their reason or their answer. */
  enclosed: Json<Enclosed> | null;
  startedAt: number | null;
  endedAt: number | null;
}

/** One person's yes to a call. */
export interface Approval {
  person: string;
  via: Via;
  /** They gave it by editing the call. */
  isEdit?: true;
}

export interface Standing {
  /** Its risk before any trust. */
  base: Risk;
  floor: Risk;
  toolHash: string;
}

export interface LedgerTables {
  turns: TurnRow;
  calls: CallRow;
  images: { runId: string; step: number; position: number; place: number; mimeType: string; base64: string };
}
