// The only way in which an Action is decided: authorise the decision, record it, and apply it, in one transaction.

import type { Config } from "../config/config.ts";
import type { Decision } from "../inbox/actions.ts";
import { aboutAction, closeAction, getAction } from "../inbox/actions.ts";
import { audit } from "../runs/audit.ts";
import { openReplyWindow } from "../runs/reply-window.ts";
import { getRun } from "../runs/runs.ts";
import { wakeRun } from "../runs/state.ts";
import { recordActivity } from "../store/activity.ts";
import type { Tx } from "../store/store.ts";
import type { ActionRow, RunRow } from "../store/tables/index.ts";
import { toJson } from "../store/tables/index.ts";
import type { Refusal } from "../words/refusal.ts";
import type { MadeDecision } from "./apply-decision.ts";
import { applyDecision } from "./apply-decision.ts";
import type { DecisionRequest } from "./authorise.ts";
import { authorise, isUnchangedEdit } from "./authorise.ts";
import { columnsOf, keepWaiting, tallyAfter } from "./quorum.ts";
import { refusalToRemember, rememberMessage } from "./remember.ts";

/**
 * The first valid decision wins, except that an approval leaves the Action waiting while its quorum is not met. Returns
 * the Action as it now is, or else the refusal, for the caller to throw after the commit.
 */
export async function decide(tx: Tx, config: Config, request: DecisionRequest): Promise<ActionRow | Refusal> {
  const action = await getAction(tx.db, request.actionId);
  const run = await getRun(tx.db, action.runId);
  const { actor, bulk = false, remember = false } = request;
  const refusal =
    (await authorise(tx, config, run, action, request)) ??
    (remember ? await refusalToRemember(tx, run, action, actor, request.decision.message) : undefined);
  if (refusal) return refusal;

  const decision: Decision = isUnchangedEdit(action, request.decision)
    ? { type: "approve" }
    : request.decision;
  const message = request.decision.message?.trim() || null;
  const tally = tallyAfter(config, run, action, decision, actor);
  const made = { decision, message, actor, bulk, tally };
  await auditDecision(tx, run, action, made);
  if (remember && message) await rememberMessage(tx, run, action, actor, message);
  if (decision.type === "approve" && tally?.needs.length) {
    await keepWaiting(tx, config, action.id, tally);
    await recordActivity(tx, "action.approved", { ...actor, runId: run.id, actionId: action.id, bulk });
  } else {
    await close(tx, run, action, made);
    await applyDecision(tx, config, run, action, made);
    await wakeRun(tx, run.id);
  }
  if (actor.via !== "api") await openReplyWindow(tx, run.threadId, actor.person);
  return getAction(tx.db, action.id);
}

async function close(
  tx: Tx,
  run: RunRow,
  action: ActionRow,
  { decision, message, actor, bulk, tally }: MadeDecision,
): Promise<void> {
  await closeAction(tx, action, {
    status: "decided",
    decision: decision.type,
    decidedBy: actor.person,
    message,
    via: actor.via,
    bulk: bulk ? 1 : 0,
    ...(tally && columnsOf(tally)),
  });
  await recordActivity(tx, "action.decided", {
    ...actor,
    runId: run.id,
    actionId: action.id,
    decision: decision.type,
    bulk,
  });
}

async function auditDecision(
  tx: Tx,
  run: RunRow,
  action: ActionRow,
  { decision, message, actor, bulk }: MadeDecision,
): Promise<void> {
  await audit(tx, "decision", {
    ...aboutAction(run, action, actor),
    editedArgs: decision.type === "edit" ? toJson(decision.args) : null,
    detail: [decision.type, bulk && "in bulk", message].filter(Boolean).join(": "),
  });
}
