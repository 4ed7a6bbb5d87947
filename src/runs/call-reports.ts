// Gathers one run's entries of the audit log into rows: one for each effect, and one for each other call that a person
// was asked about or a rule refused.

import {
  type ActionRow,
  type Approval,
  type AuditRow,
  type DecisionType,
  fromJson,
} from "../store/tables/index.ts";
import { placeOfCall } from "./audit.ts";

// biome-ignore format: a list
export type ReportedOutcome = "done" | "failed" | "unknown" | "happened" | "not-happened" | "rejected" | "answered"
  | "expired" | "withdrawn" | "refused" | "waiting" | "approved";

export interface ReportRow
  extends Omit<AuditRow, "editedArgs" | "call" | "asked" | "approvals" | "hash" | "type"> {
  /** `effect`, `call` for a call that had none, or else the type of an entry that is about no call. */
  type: string;
  outcome: ReportedOutcome | null;
  asked: string[];
  approvals: (Pick<Approval, "person"> & { via: string | null })[];
}

export type ActionFacts = Pick<ActionRow, "id" | "kind" | "step" | "position" | "status" | "decision">;

/** What is known so far of one call. */
interface Trail extends Pick<ReportRow, "asked" | "approvals" | "rule" | "actionId"> {
  /** Why it was allowed. */
  allowed?: string | null;
  /** The latest entry about its approval, for as long as no row tells what came of that. */
  untold?: { entry: AuditRow; action: ActionFacts } | undefined;
  effect?: ReportRow;
}

const CLOSED_BY: Partial<Record<DecisionType, ReportedOutcome>> = { reject: "rejected", respond: "answered" };

export function rowOf(entry: AuditRow): ReportRow {
  const { editedArgs, call, hash, ...same } = entry;
  return { ...same, args: editedArgs ?? entry.args, outcome: null, asked: [], approvals: [] };
}

/** Each row has the number and the time of the entry that settled it. `entries` are oldest first. */
export function reportCalls(entries: AuditRow[], actionsById: Map<string, ActionFacts>): ReportRow[] {
  const trails = new Map<string, Trail>();
  const rows: ReportRow[] = [];
  for (const entry of entries) {
    const action = actionsById.get(entry.actionId ?? "");
    if (action?.kind === "question" || action?.kind === "cap" || action?.kind === "login") continue;
    const place = action ? placeOfCall(action) : (entry.call ?? guessPlace(entry, trails));
    const trail = trails.get(place) ?? { asked: [], approvals: [], rule: null, actionId: null };
    trails.set(place, trail);
    if (action) followAction(trail, entry, action);
    else rows.push(...followCall(trail, entry));
  }
  return [...rows, ...[...trails.values()].flatMap(rowWithoutEffect)];
}

function followAction(trail: Trail, entry: AuditRow, action: ActionFacts): void {
  // A refusal here is of the wrong person's attempt, and changes nothing for the call.
  if (!["ask", "decision", "expiry"].includes(entry.type)) return;
  const [decision] = entry.type === "decision" ? (entry.detail ?? "").split(":") : [];
  if (decision === "snooze") return;
  trail.asked = [...new Set([...trail.asked, ...(entry.asked ? fromJson(entry.asked) : [])])];
  trail.rule = entry.rule ?? trail.rule;
  // A call that is asked about afresh keeps only the approvals that still count.
  if (entry.type === "ask" && action.kind === "approval" && trail.actionId !== action.id)
    trail.approvals = approvalsIn(entry) ?? [];
  trail.actionId = action.id;
  if (action.kind === "approval") trail.untold = { entry, action };

  const approval = { person: entry.by ?? "", via: entry.via };
  const others = trail.approvals.filter(({ person }) => person !== entry.by);
  if (decision === "approve") trail.approvals = [...others, approval];
  // Each of these allows another call than the one that was approved before.
  if (decision === "edit" || decision === "rerun") trail.approvals = [approval];
  if (trail.effect && (decision === "happened" || decision === "not-happened"))
    Object.assign(trail.effect, { outcome: decision, by: entry.by, via: entry.via });
}

function followCall(trail: Trail, entry: AuditRow): ReportRow[] {
  if (entry.type === "call") trail.allowed = entry.detail;
  const { asked, actionId } = trail;
  const approvals = approvalsIn(entry) ?? trail.approvals.filter(({ person }) => person === entry.by);
  const row = { ...rowOf(entry), asked, actionId, approvals, by: null };
  if (entry.type === "refusal") {
    trail.untold = undefined;
    return [{ ...row, type: "call", outcome: "refused" }];
  }
  // Any other outcome says that the call never reached its server, and will be sent again.
  const [, outcome, error] = entry.detail?.match(/^(done|failed|unknown)(?:$|: (.*))/s) ?? [];
  if (entry.type !== "outcome" || !outcome) return [];
  trail.untold = undefined;
  trail.effect = {
    ...row,
    type: "effect",
    outcome: outcome as ReportedOutcome,
    approvals: approvals.length === 0 && entry.by ? [{ person: entry.by, via: null }] : approvals,
    result: entry.result ?? error ?? null,
    detail: trail.allowed ?? null,
  };
  return [trail.effect];
}

function approvalsIn({ approvals }: AuditRow): ReportRow["approvals"] | undefined {
  return approvals ? fromJson(approvals).map(({ person, via }) => ({ person, via })) : undefined;
}

function rowWithoutEffect({ untold, asked, approvals, rule }: Trail): ReportRow[] {
  if (!untold) return [];
  const { status, decision } = untold.action;
  const outcome = status === "decided" ? ((decision && CLOSED_BY[decision]) ?? "approved") : status;
  // What the person wrote follows the name of their decision.
  const detail = untold.entry.detail?.replace(/^[\w-]+(: in bulk)?(: |$)/, "") || null;
  return [{ ...rowOf(untold.entry), type: "call", outcome, asked, approvals, rule, detail }];
}

/** An entry of the first release does not say which call it is about. It is known by its tool, arguments and approver. */
function guessPlace(entry: AuditRow, trails: Map<string, Trail>): string {
  const whatOf = ({ tool, args, editedArgs }: AuditRow): string => `${tool} ${editedArgs ?? args}`;
  if (!entry.by) return whatOf(entry);
  const isApproved = ([, { untold }]: [string, Trail]): boolean =>
    untold?.entry.by === entry.by && whatOf(untold.entry) === whatOf(entry);
  return [...trails].findLast(isApproved)?.[0] ?? whatOf(entry);
}
