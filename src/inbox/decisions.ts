import { isDeepStrictEqual } from "node:util";
import type { CurrentConfig } from "../config/config.ts";
import type { JsonObject } from "../lib/json.ts";
import { either } from "../lib/text.ts";
import { approversIn, consult } from "../policy/rules.ts";
import { recordEvent } from "../store/events.ts";
import { wakeRun } from "../store/queue.ts";
import type { Store, Tx } from "../store/store.ts";
import {
  type ActionRow,
  type DecisionType,
  fromJson,
  type Origin,
  type RunRow,
  toJson,
} from "../store/tables.ts";
import { allFaults, editFaults } from "../tools/arguments.ts";
import { findBuiltin } from "../tools/builtins/index.ts";
import { READ_SKILL_FILE } from "../tools/builtins/read-skill-file.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { closeAction, getAction, isDailyCap } from "./actions.ts";
import { aboutRun, audit } from "./audit.ts";
import { cancelRun } from "./endings.ts";
import { findCall, moveCall } from "./ledger.ts";
import { liftCap } from "./parking.ts";
import { recipientsOfAction } from "./recipients.ts";
import { attend, getRun, skillOfRun } from "./runs.ts";
import { countAgainst, countApproval } from "./trust.ts";

export const LONGEST_MESSAGE = 10_000;

export type Decision =
  { type: "edit"; args: JsonObject } | { type: Exclude<DecisionType, "edit">; message?: string };

/** Who acts, and by which way in. */
export interface Actor {
  person: string;
  via: Extract<Origin, "chat" | "page" | "api">;
}

export interface DecisionDeps {
  store: Store;
  config: CurrentConfig;
}

/** The only way in which an Action is decided. The first valid decision wins; others throw Refusal. */
export async function decide(
  deps: DecisionDeps,
  id: string,
  given: Decision,
  actor: Actor,
  { bulk = false } = {},
): Promise<ActionRow> {
  const asked = await requireDecider(deps.store, id, actor);
  if (given.type === "edit" && !isUnchangedEdit(asked, given))
    await requireLeaveToEdit(deps, asked, given.args, actor);
  return deps.store.write(async (tx) => {
    const action = await getAction(tx.db, id);
    const run = await getRun(tx.db, action.runId);
    requireOpen(action);
    checkDecision(action, run, given);
    if (bulk && (action.kind !== "approval" || action.repeats || action.cause))
      throw new Refusal("invalid", phrase("notInBulk"));
    const decision: Decision = isUnchangedEdit(action, given) ? { type: "approve" } : given;

    const message = ("message" in decision && decision.message?.trim()) || null;
    const closing = {
      status: "decided",
      decision: decision.type,
      decidedBy: actor.person,
      message,
      via: actor.via,
      bulk: bulk ? 1 : 0,
    } as const;
    if (!(await closeAction(tx, action, closing))) requireOpen(await getAction(tx.db, id));
    await recordEvent(tx, "action.decided", {
      ...actor,
      runId: run.id,
      actionId: id,
      decision: decision.type,
      bulk,
    });
    await audit(tx, "decision", {
      ...aboutAction(run, action, actor),
      editedArgs: decision.type === "edit" ? toJson(decision.args) : null,
      detail: [decision.type, bulk && "in bulk", message].filter(Boolean).join(": "),
    });
    if (action.cap) await applyToCap(tx, action.cap, run, decision, actor.person);
    else await applyToCall(tx, action, run, decision, actor.person, message);
    await applyToTrust(tx, action, run, decision, actor.person, bulk);
    if (actor.via !== "api") await attend(tx, run.threadId, actor.person);
    await wakeRun(tx, run.id);
    return { ...action, ...closing, closedAt: tx.now };
  });
}

export function aboutAction(run: RunRow, { id, tool, args }: ActionRow, actor?: Actor) {
  return { ...aboutRun(run), actionId: id, tool, args, by: actor?.person, via: actor?.via };
}

/** Refuses anyone but the Action's recipients, and keeps a record of the attempt. */
export async function requireDecider(store: Store, id: string, actor: Actor): Promise<ActionRow> {
  const action = await getAction(store.db, id);
  const deciders = (await recipientsOfAction(store.db, id)).flatMap(({ person, role }) =>
    role === "channel" ? [] : person,
  );
  if (deciders.includes(actor.person)) return action;
  return refuse(
    store,
    action,
    actor,
    new Refusal("forbidden", phrase("onlyDecider", deciders.join(", ") || action.person)),
  );
}

/** An edit is held to the rules as a proposal is, so it cannot turn one person's call into another's. */
async function requireLeaveToEdit(
  { store, config }: DecisionDeps,
  action: ActionRow,
  args: JsonObject,
  actor: Actor,
): Promise<void> {
  const run = await getRun(store.db, action.runId);
  requireOpen(action);
  checkDecision(action, run, { type: "edit", args });
  const overreach = await overreachOf({ store, config }, run, action.tool, args);
  if (overreach) throw new Refusal("invalid", overreach, { "": overreach });
  const call = { skill: run.skill, tool: action.tool, schema: fromJson(action.schema) };
  const ruling = consult(config().rules, { ...call, args });
  const approvers = approversIn(ruling, run.owner);
  const isAsBefore = isDeepStrictEqual(
    approvers,
    approversIn(consult(config().rules, { ...call, args: fromJson(action.args) }), run.owner),
  );
  const needsOthers = approvers.length > 0 && !isAsBefore && !approvers.includes(actor.person);
  const cause = ruling.denied
    ? phrase("editDenied", ruling.denied.deny ?? "")
    : needsOthers && phrase("editNeeds", approvers.join(", "));
  if (!cause) return;
  const attempt = { editedArgs: toJson(args), rule: ruling.denied?.text };
  await refuse(store, action, actor, new Refusal("invalid", cause, { "": cause }), attempt);
}

/** A built-in tool would refuse such an edit when it is called, and by then the Action would be closed. */
async function overreachOf(
  { store: { db }, config }: DecisionDeps,
  run: RunRow,
  tool: string,
  args: JsonObject,
): Promise<string | undefined> {
  const builtin = findBuiltin(tool);
  if (!builtin || tool === READ_SKILL_FILE.ref) return undefined;
  const { reach } = await skillOfRun(db, run);
  const vetted = await builtin.vet(args, { db, run, reach, config: config(), skillFolder: undefined });
  return "fault" in vetted ? vetted.fault : undefined;
}

async function refuse(
  store: Store,
  action: ActionRow,
  actor: Actor,
  refusal: Refusal,
  attempt = {},
): Promise<never> {
  await store.write(async (tx) => {
    await recordEvent(tx, "action.refused", {
      ...actor,
      runId: action.runId,
      actionId: action.id,
      reason: refusal.message,
    });
    await audit(tx, "refusal", {
      ...aboutAction(await getRun(tx.db, action.runId), action, actor),
      ...attempt,
      detail: refusal.message,
    });
  });
  throw refusal;
}

export function requireOpen(action: ActionRow): void {
  if (action.decision)
    throw new Refusal("closed", phrase("alreadyDecided", action.decision, action.decidedBy ?? ""));
  if (action.status === "expired") throw new Refusal("closed", phrase("alreadyExpired"));
  if (action.status === "withdrawn")
    throw new Refusal("closed", phrase("alreadyWithdrawn", action.cause ? fromJson(action.cause) : ""));
}

/** Once its run is over, an unknown outcome can still be answered, but nothing can be made again. */
export function openDecisions(action: ActionRow, runIsOver: boolean): DecisionType[] {
  return fromJson(action.allowed).filter((type) => !(runIsOver && type === "rerun"));
}

function checkDecision(action: ActionRow, run: RunRow, decision: Decision): void {
  const open = openDecisions(action, run.endedAt !== null || run.stopping !== null);
  if (!open.includes(decision.type)) {
    throw new Refusal("invalid", phrase("takesOnly", either(open), decision.type));
  }
  if (decision.type === "edit") {
    const faults = editFaults(fromJson(action.schema), fromJson(action.args), decision.args);
    if (Object.keys(faults).length > 0) throw new Refusal("invalid", allFaults(faults), faults);
  } else if (decision.type === "respond" && !decision.message?.trim()) {
    throw new Refusal("invalid", phrase("emptyResponse"));
  } else if ((decision.message?.length ?? 0) > LONGEST_MESSAGE) {
    throw new Refusal("invalid", phrase("longMessage"));
  }
}

function isUnchangedEdit(action: ActionRow, decision: Decision): boolean {
  return decision.type === "edit" && isDeepStrictEqual(decision.args, fromJson(action.args));
}

async function applyToCap(tx: Tx, cap: string, run: RunRow, { type }: Decision, by: string): Promise<void> {
  if (type === "approve") await liftCap(tx, run, cap, by);
  // At a daily cap, no means "not today".
  else if (!isDailyCap(cap)) await cancelRun(tx, run, phrase("cancelledBy", by));
}

async function applyToTrust(
  tx: Tx,
  action: ActionRow,
  run: RunRow,
  { type }: Decision,
  by: string,
  bulk: boolean,
): Promise<void> {
  const call = action.kind === "approval" && (await findCall(tx.db, action));
  if (!call) return;
  if (type !== "approve") await countAgainst(tx, run, call, by);
  else if (!bulk && !call.editedArgs) await countApproval(tx, run, call);
}

function applyToCall(
  tx: Tx,
  action: ActionRow,
  run: RunRow,
  decision: Decision,
  decidedBy: string,
  message: string | null,
): Promise<void> {
  switch (decision.type) {
    case "approve":
      return moveCall(tx, action, "asking", { state: "cleared", decidedBy });
    case "edit":
      return moveCall(tx, action, "asking", {
        state: "cleared",
        decidedBy,
        editedArgs: toJson(decision.args),
      });
    case "reject":
      return moveCall(tx, action, "asking", { state: "rejected", decidedBy, result: message });
    case "respond":
      return moveCall(tx, action, "asking", { state: "answered", decidedBy, result: message });
    case "happened":
      return moveCall(tx, action, "unknown", { state: "happened", decidedBy, result: message });
    case "rerun":
      return moveCall(tx, action, "unknown", { state: "cleared", decidedBy, result: null, endedAt: null });
    case "stop":
      return cancelRun(tx, run, phrase(action.kind === "unknown" ? "stoppedBy" : "cancelledBy", decidedBy));
  }
}
