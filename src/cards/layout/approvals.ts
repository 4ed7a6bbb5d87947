// Who has approved a call that needs several people, by which way in, and who is still needed.

import { whoIsNeeded } from "../../inbox/quorum-phrases.ts";
import { approvalsOf } from "../../runs/approvals.ts";
import type { ActionRow } from "../../store/tables/index.ts";
import { say, type Words } from "../../words/phrase.ts";

type Tallied = Pick<ActionRow, "status" | "decision" | "needs" | "approvedBy">;

/** Empty for an Action that one person decides. */
export function tallyLine(action: Tallied, words: Words): string {
  const approvals = approvalsOf(action);
  if (!action.needs && approvals.length < 2) return "";
  const given = approvals.map(({ person, via, isEdit }) =>
    words.phrases[isEdit ? "approvalByEdit" : "approvalGiven"](person, via),
  );
  // An edit closes its Action, and the others are asked in a new one.
  const next =
    action.needs && action.decision === "edit"
      ? words.phrases.editGoesToOthers()
      : say(whoIsNeeded(action), words);
  const soFar = given.length > 0 ? words.phrases.approvedSoFar(given.join(words.listSeparator)) : "";
  return words.letter.sentences([soFar, next].filter(Boolean));
}

/** The answer to someone who has just decided an Action. Its `id` is for a command that was typed. */
export function decisionReply(action: Tallied, words: Words, id?: string): string {
  const { decision, needs } = action;
  const isShort = needs && (decision === null || decision === "edit" || decision === "rerun");
  if (!isShort) return words.commands.decided(decision ?? "approve", id);
  const counted = approvalsOf(action).length > 0 ? [words.phrases.approvalCounted()] : [];
  return words.letter.sentences([...counted, say(whoIsNeeded(action), words)]);
}
