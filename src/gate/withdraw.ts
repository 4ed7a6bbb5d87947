// Takes back one call that waits for a person. It is no decision on the call, so trust is left as it was.

import { aboutAction, closeAction, requireOpen } from "../inbox/actions.ts";
import { type Actor, audit } from "../runs/audit.ts";
import { findCall, moveCall } from "../runs/ledger.ts";
import { wakeRun } from "../runs/state.ts";
import { recordActivity } from "../store/activity.ts";
import type { Tx } from "../store/store.ts";
import { type ActionRow, type RunRow, toJson } from "../store/tables/index.ts";
import { phrase, say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";

/** `action` is as this transaction read it. One transaction writes at a time, so of this and a decision only the first counts. */
export async function withdrawCall(tx: Tx, run: RunRow, action: ActionRow, actor: Actor): Promise<void> {
  requireOpen(action);
  if (action.step === null) throw new Refusal("invalid", phrase("noCallToWithdraw"));
  // An approval may be for a second try at a call that was cut off.
  const wasSent = !!(await findCall(tx.db, action))?.startedAt;
  if (action.kind === "unknown" || wasSent) throw new Refusal("invalid", phrase("cannotWithdrawCutOff"));

  const cause = phrase("withdrawnBy", phrase("person", actor.person));
  await closeAction(tx, action, { status: "withdrawn", cause: toJson(cause), via: actor.via });
  await moveCall(tx, action, "asking", {
    state: "unmade",
    unmadeBecause: "withdrawn",
    decidedBy: actor.person,
    result: say(cause),
  });
  await recordActivity(tx, "action.withdrawn", {
    ...actor,
    runId: run.id,
    actionId: action.id,
    reason: say(cause),
  });
  await audit(tx, "decision", { ...aboutAction(run, action, actor), detail: "withdraw" });
  await wakeRun(tx, run.id);
}
