// Reads who has approved a call.

import { type Approval, type CallRow, fromJson } from "../store/tables/index.ts";

type Decided = Pick<CallRow, "decidedBy" | "approvedBy">;

/** In the order in which they were given. */
export function approvalsOf({ approvedBy }: Pick<CallRow, "approvedBy">): Approval[] {
  return approvedBy ? fromJson(approvedBy) : [];
}

/** Everyone who approved the call, or else the one person who decided it. */
export function decidersOf(decided: Decided): string[] {
  const approvers = approvalsOf(decided).map(({ person }) => person);
  const { decidedBy } = decided;
  return decidedBy === null ? [] : approvers.includes(decidedBy) ? approvers : [decidedBy];
}

/** Who changed the call's arguments. The last to approve them may be someone else. */
export function editorOf(decided: Decided): string | null {
  return approvalsOf(decided).find(({ isEdit }) => isEdit)?.person ?? decided.decidedBy;
}
