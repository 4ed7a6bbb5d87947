// Records in the audit log to whom an Action has been put, and why.

import { audit } from "../runs/audit.ts";
import { findCall } from "../runs/ledger.ts";
import type { Tx } from "../store/store.ts";
import { type ActionRow, type RecipientRow, type RunRow, toJson } from "../store/tables/index.ts";
import { publicKindAndTool } from "./actions.ts";

type Asked = ActionRow & Pick<RunRow, "skill" | "identity" | "owner">;

export function aboutAsked(action: Asked) {
  const { id: actionId, runId, identity: agent, owner: onBehalfOf, skill, args } = action;
  return { actionId, runId, agent, onBehalfOf, skill, tool: publicKindAndTool(action).tool, args };
}

/** A quiet recipient may decide, but has not been asked to. Someone who has snoozed it is quiet, but was asked. */
export async function auditNewlyAsked(
  tx: Tx,
  action: Asked,
  before: RecipientRow[],
  after: RecipientRow[],
): Promise<void> {
  const askedIn = (recipients: RecipientRow[]): string[] =>
    recipients.flatMap(({ person, quiet, snoozedUntil }) => (!quiet || snoozedUntil ? person : []));
  const earlier = askedIn(before);
  const asked = askedIn(after).filter((person) => !earlier.includes(person));
  if (asked.length === 0) return;
  const call = action.tool === null ? undefined : await findCall(tx.db, action);
  await audit(tx, "ask", {
    ...aboutAsked(action),
    asked: toJson(asked),
    approvals: action.approvedBy,
    rule: call?.rule,
  });
}
