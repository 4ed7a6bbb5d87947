// Whether this person may make this decision.

import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/config.ts";
import type { Rule } from "../config/rules.ts";
import type { Decision } from "../inbox/actions.ts";
import { aboutAction, openDecisions, refusalIfClosed } from "../inbox/actions.ts";
import { whoIsNeeded } from "../inbox/quorum-phrases.ts";
import { recipientsOfAction } from "../inbox/recipients.ts";
import type { JsonObject } from "../lib/json.ts";
import { either } from "../lib/text.ts";
import { approversIn, peopleIn } from "../policy/approvers.ts";
import { applyRules } from "../policy/rules.ts";
import { approvalsOf } from "../runs/approvals.ts";
import type { Actor } from "../runs/audit.ts";
import { audit } from "../runs/audit.ts";
import { recordActivity } from "../store/activity.ts";
import type { Db, Tx } from "../store/store.ts";
import type { ActionRow, CallAction, RunRow } from "../store/tables/index.ts";
import { fromJson, toJson } from "../store/tables/index.ts";
import { allFaults, editFaults } from "../tools/arguments.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";

const LONGEST_MESSAGE = 10_000;

/** The tool's own check of edited arguments, beyond its schema. Returns what is wrong with them, if anything is. */
export type VetEdit = (db: Db, run: RunRow, tool: string, args: JsonObject) => Promise<Phrase | undefined>;

export interface DecisionRequest {
  actionId: string;
  decision: Decision;
  actor: Actor;
  /** It is one of several that were ticked and approved with one press. */
  bulk?: boolean;
  /** Its message is to be kept as guidance. */
  remember?: boolean;
  vetEdit?: VetEdit;
}

/**
 * Undefined if the decision may be made. An attempt by the wrong person, or an edit that the rules forbid, is put on
 * record, so the refusal is returned and not thrown: throwing would undo the record.
 */
export async function authorise(
  tx: Tx,
  config: Config,
  run: RunRow,
  action: ActionRow,
  { decision, actor, bulk, vetEdit }: DecisionRequest,
): Promise<Refusal | undefined> {
  const notTheirs = await refusalOfPerson(tx.db, action, actor);
  if (notTheirs) return recordRefusal(tx, run, action, actor, notTheirs);
  const unfit = refusalIfClosed(action) ?? refusalOfDecision(action, run, decision);
  if (unfit) return unfit;
  if (bulk && (action.kind !== "approval" || action.repeats || action.cause))
    return new Refusal("invalid", phrase("notInBulk"));
  if (decision.type === "approve" || isUnchangedEdit(action, decision))
    return refusalIfNotNeeded(action, actor);
  if (decision.type !== "edit" || action.kind !== "approval") return undefined;

  const fault = await vetEdit?.(tx.db, run, action.tool, decision.args);
  if (fault) return new Refusal("invalid", fault, { "": fault });
  const forbidden = ruleAgainstEdit(config.rules, run, action, decision.args, actor);
  if (!forbidden) return undefined;
  const { cause, rule } = forbidden;
  const attempt = { editedArgs: toJson(decision.args), rule };
  return recordRefusal(tx, run, action, actor, new Refusal("invalid", cause, { "": cause }), attempt);
}

/** Only an Action's recipients may decide it. */
export async function refusalOfPerson(
  db: Db,
  action: ActionRow,
  { person }: Actor,
): Promise<Refusal | undefined> {
  const deciders = (await recipientsOfAction(db, action.id)).flatMap((recipient) =>
    recipient.role === "channel" ? [] : recipient.person,
  );
  if (deciders.includes(person)) return undefined;
  if (deciders.length === 0 && action.needs) return new Refusal("forbidden", whoIsNeeded(action));
  return new Refusal("forbidden", phrase("onlyDecider", deciders.join(", ") || action.person));
}

/** Each person counts once towards a quorum. */
function refusalIfNotNeeded(action: ActionRow, { person }: Actor): Refusal | undefined {
  if (!action.needs || peopleIn(fromJson(action.needs)).includes(person)) return undefined;
  const hasApproved = approvalsOf(action).some((one) => one.person === person);
  const needed = whoIsNeeded(action);
  return new Refusal("closed", hasApproved ? phrase("both", phrase("approvedAlready"), needed) : needed);
}

function refusalOfDecision(action: ActionRow, run: RunRow, decision: Decision): Refusal | undefined {
  const open = openDecisions(action, run.endedAt !== null || run.stopping !== null);
  if (!open.includes(decision.type))
    return new Refusal("invalid", phrase("takesOnly", either(open), decision.type));
  if (decision.type === "edit") {
    const faults = editFaults(fromJson(action.schema), fromJson(action.args), decision.args);
    if (Object.keys(faults).length > 0) return new Refusal("invalid", allFaults(faults), faults);
  }
  if (decision.type === "respond" && !decision.message?.trim())
    return new Refusal("invalid", phrase("emptyResponse"));
  if ((decision.message?.length ?? 0) > LONGEST_MESSAGE) return new Refusal("invalid", phrase("longMessage"));
  return undefined;
}

export function isUnchangedEdit(action: ActionRow, decision: Decision): boolean {
  return decision.type === "edit" && isDeepStrictEqual(decision.args, fromJson(action.args));
}

/** An edit is held to the rules as a proposal is: it cannot make a denied call, or one that others have to approve. */
function ruleAgainstEdit(
  rules: Rule[],
  run: RunRow,
  action: CallAction,
  args: JsonObject,
  { person }: Actor,
): { cause: Phrase; rule?: string } | undefined {
  const call = { skill: run.skill, tool: action.tool, schema: fromJson(action.schema) };
  const ruling = applyRules(rules, { ...call, args });
  if (ruling.denied)
    return { cause: phrase("editDenied", ruling.denied.deny ?? ""), rule: ruling.denied.text };
  const approvers = approversIn(ruling, run.owner);
  const approversBefore = approversIn(applyRules(rules, { ...call, args: fromJson(action.args) }), run.owner);
  const needsOthers =
    approvers.length > 0 && !approvers.includes(person) && !isDeepStrictEqual(approvers, approversBefore);
  return needsOthers ? { cause: phrase("editNeeds", approvers.join(", ")) } : undefined;
}

export async function recordRefusal(
  tx: Tx,
  run: RunRow,
  action: ActionRow,
  actor: Actor,
  refusal: Refusal,
  attempt = {},
): Promise<Refusal> {
  await recordActivity(tx, "action.refused", {
    ...actor,
    runId: run.id,
    actionId: action.id,
    reason: refusal.message,
  });
  await audit(tx, "refusal", { ...aboutAction(run, action, actor), ...attempt, detail: refusal.message });
  return refusal;
}
