// The activity log, trust, and the audit log.

import type { JsonObject } from "../../lib/json.ts";
import type { Json } from "./columns.ts";
import type { Approval, Risk, Standing } from "./ledger.ts";

export interface ActivityRow {
  seq: number;
  at: number;
  type: string;
  runId: string | null;
  person: string | null;
  data: Json<JsonObject>;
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
  /** Which of its run's calls it is about: the step and the position, such as `3.0`. */
  call: string | null;
  /** The people and channels to whom an Action was put. */
  asked: Json<string[]> | null;
  /** The approvals on which a call was made. */
  approvals: Json<Approval[]> | null;
  /** The start of what an effect returned. */
  result: string | null;
  hash: string;
}

/** The rules, a person, a group, a rota or a skill, as the audit log last knew them. */
export interface AuditedSettingRow {
  kind: "rules" | "person" | "group" | "rota" | "client" | "skill";
  name: string;
  /** Differs whenever the setting does. */
  digest: string;
  /** For saying what has changed. Secrets are masked. */
  fields: Json<JsonObject>;
}

export interface OversightTables {
  activity: ActivityRow;
  trust: TrustRow;
  audit: AuditRow;
  auditedSettings: AuditedSettingRow;
}
