// Counts one person's approval of a call that needs several.
//
// An Action's arguments never change, so all who approve one Action have seen the same call. An edit therefore closes
// its Action like any other, and the claim, which finds too few approvals, raises a new one (still-allowed.ts).

import type { Config } from "../config/config.ts";
import type { Decision } from "../inbox/actions.ts";
import { routeActionNow } from "../inbox/routing.ts";
import { approvalsThatCount, peopleIn, quorumsFor, stillNeeded } from "../policy/approvers.ts";
import { approvalsOf } from "../runs/approvals.ts";
import type { Actor } from "../runs/audit.ts";
import { refreshCardsOfAction } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import {
  type ActionRow,
  type Approval,
  fromJson,
  type Quorum,
  type RunRow,
  toJson,
} from "../store/tables/index.ts";

export interface Tally {
  /** Those that count for the call as it now stands. */
  approvals: Approval[];
  /** Empty if the call may be made. */
  needs: Quorum[];
}

/** How the call stands once this decision is counted. Undefined for a decision that allows no call. */
export function tallyAfter(
  config: Config,
  run: RunRow,
  action: ActionRow,
  decision: Decision,
  { person, via }: Actor,
): Tally | undefined {
  if (action.tool === null || !["approve", "edit", "rerun"].includes(decision.type)) return undefined;
  const args = decision.type === "edit" ? decision.args : fromJson(action.args);
  const call = { skill: run.skill, tool: action.tool, schema: fromJson(action.schema), args };
  const quorums = quorumsFor(config, call, run.owner);
  const earlier = decision.type === "approve" ? approvalsThatCount(quorums, approvalsOf(action)) : [];
  const own: Approval = { person, via, ...(decision.type === "edit" && { isEdit: true }) };
  // The question about a call that was cut off can escalate to someone whom the rule does not name.
  const isOutsider = decision.type === "rerun" && quorums.length > 0 && !peopleIn(quorums).includes(person);
  const approvals = isOutsider || earlier.some((one) => one.person === person) ? earlier : [...earlier, own];
  return { approvals, needs: stillNeeded(quorums, approvals) };
}

export function columnsOf({ approvals, needs }: Tally): Pick<ActionRow, "approvedBy" | "needs"> {
  return { approvedBy: toJson(approvals), needs: needs.length > 0 ? toJson(needs) : null };
}

/** The Action goes on waiting, for the others. */
export async function keepWaiting(tx: Tx, config: Config, actionId: string, tally: Tally): Promise<void> {
  await tx.db.updateTable("actions").set(columnsOf(tally)).where("id", "=", actionId).execute();
  await routeActionNow(tx, config, actionId);
  await refreshCardsOfAction(tx, actionId);
}
