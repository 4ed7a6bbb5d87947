// Says who has approved a call that needs several people, and who is still needed.

import { isOutOfReach } from "../policy/approvers.ts";
import { approvalsOf } from "../runs/approvals.ts";
import { type ActionRow, fromJson, type Quorum } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";

/** Empty where nobody else is needed. */
export function whoIsNeeded(action: Pick<ActionRow, "needs" | "approvedBy">): Phrase {
  const isBegun = approvalsOf(action).length > 0;
  const sentences = (action.needs ? fromJson(action.needs) : []).map((quorum) =>
    sentenceFor(quorum, isBegun),
  );
  return sentences.length > 0 ? sentences.reduce((all, next) => phrase("both", all, next)) : "";
}

function sentenceFor(quorum: Quorum, isBegun: boolean): Phrase {
  const people = quorum.among.join(", ");
  if (isOutOfReach(quorum)) return phrase("quorumOutOfReach", quorum.count, people);
  if (quorum.among.length === quorum.count)
    return phrase(isBegun ? "stillNeedsAll" : "needsApprovalsOfAll", people);
  return phrase(isBegun ? "stillNeedsApprovals" : "needsApprovals", quorum.count, people);
}
