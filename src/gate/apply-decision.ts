// What a decision does to the thing that was asked about, for each kind of Action.

import type { Config } from "../config/config.ts";
import type { Decision } from "../inbox/actions.ts";
import { countAgainst, countApproval } from "../inbox/trust.ts";
import type { JsonObject } from "../lib/json.ts";
import { declineLogin } from "../lifecycle/awaiting-login.ts";
import { cancelRun } from "../lifecycle/endings.ts";
import { liftCap } from "../lifecycle/parking.ts";
import type { Actor } from "../runs/audit.ts";
import { findCall, markNotHappened, moveCall } from "../runs/ledger.ts";
import type { Tx } from "../store/store.ts";
import type { ActionRow, CallAction, CapAction, RunRow } from "../store/tables/index.ts";
import { fromJson, toJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { admitEnclosed } from "./enclosed.ts";
import { nameCall } from "./naming.ts";
import type { Tally } from "./quorum.ts";
import { decidersByRight } from "./still-allowed.ts";

export interface MadeDecision {
  decision: Decision;
  /** What the person wrote with it, trimmed. */
  message: string | null;
  actor: Actor;
  bulk: boolean;
  /** Present if the decision allows a call. */
  tally: Tally | undefined;
}

export async function applyDecision(
  tx: Tx,
  config: Config,
  run: RunRow,
  action: ActionRow,
  made: MadeDecision,
): Promise<void> {
  switch (action.kind) {
    case "approval":
      await applyToCall(tx, config, run, action, made);
      if (made.decision.type === "edit") await renameAfterEdit(tx, config, run, action, made.decision.args);
      return applyToTrust(tx, run, action, made);
    case "question":
    case "unknown":
      return applyToCall(tx, config, run, action, made);
    case "cap":
      return applyToCap(tx, config, run, action, made);
    case "login":
      return declineLogin(tx, config, run.owner, action);
    default:
      return action satisfies never;
  }
}

async function applyToCall(
  tx: Tx,
  config: Config,
  run: RunRow,
  action: CallAction,
  { decision, message, actor: { person: decidedBy }, tally }: MadeDecision,
): Promise<void> {
  const args = decision.type === "edit" ? decision.args : fromJson(action.args);
  const deciders = decidersByRight(config, run, { tool: action.tool, schema: fromJson(action.schema), args });
  const approvedBy = toJson(tally?.approvals ?? []);
  const approvedOnDuty = config.onDuty.size > 0 ? toJson(Object.fromEntries(config.onDuty)) : null;
  const cleared = {
    state: "cleared",
    decidedBy,
    approvedBy,
    approvedOnDuty,
    approvedUnder: toJson(deciders),
  } as const;
  const enclosed = await admitEnclosed(tx, run, decision, decidedBy);
  switch (decision.type) {
    case "approve":
      return moveCall(tx, action, "asking", cleared);
    case "edit":
      return moveCall(tx, action, "asking", {
        ...cleared,
        editedArgs: toJson(decision.args),
        editNote: message,
      });
    case "reject":
      return moveCall(tx, action, "asking", { state: "rejected", decidedBy, result: message, enclosed });
    case "respond":
      return moveCall(tx, action, "asking", { state: "answered", decidedBy, result: message, enclosed });
    case "happened":
      return moveCall(tx, action, "unknown", { state: "happened", decidedBy, result: message });
    case "not-happened":
      return markNotHappened(tx, action, decidedBy, message);
    case "rerun":
      return moveCall(tx, action, "unknown", { ...cleared, result: null, endedAt: null });
    case "stop":
      return cancelRun(
        tx,
        config,
        run,
        phrase(action.kind === "unknown" ? "stoppedBy" : "cancelledBy", phrase("person", decidedBy)),
      );
  }
}

/** Or the closed card's heading would still give the values that were proposed. */
async function renameAfterEdit(
  tx: Tx,
  config: Config,
  run: RunRow,
  action: CallAction,
  args: JsonObject,
): Promise<void> {
  if (!action.naming) return;
  const naming = await nameCall(tx, config, run, fromJson(action.naming), { args, preview: action.preview });
  await tx.db
    .updateTable("actions")
    .set({ naming: toJson(naming) })
    .where("id", "=", action.id)
    .execute();
}

/** Only a call that was approved by itself, as it was proposed, earns trust. Anything but an approval resets it. */
async function applyToTrust(
  tx: Tx,
  run: RunRow,
  action: CallAction,
  { decision, actor, bulk }: MadeDecision,
): Promise<void> {
  const call = await findCall(tx.db, action);
  if (!call) return;
  if (decision.type !== "approve") await countAgainst(tx, run, call, actor.person);
  else if (!bulk && !call.editedArgs) await countApproval(tx, run, call);
}

async function applyToCap(
  tx: Tx,
  config: Config,
  run: RunRow,
  { cap }: CapAction,
  { decision, actor }: MadeDecision,
): Promise<void> {
  if (decision.type === "approve") await liftCap(tx, run, cap, actor.person);
  // At a daily cap, no means "not today", and the runs go on tomorrow.
  else if (cap === "run-cap")
    await cancelRun(tx, config, run, phrase("cancelledBy", phrase("person", actor.person)));
}
