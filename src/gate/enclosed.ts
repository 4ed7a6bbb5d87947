// What a run may be given of that which came in chat with a reason or an answer.
import type { Decision } from "../inbox/actions.ts";
import { markOwnerOnly } from "../runs/amend.ts";
import type { Tx } from "../store/store.ts";
import { type CallRow, type RunRow, toJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";

/** What was read in a private chat goes only to a run that reports to that chat, or to the sender alone. */
export async function admitEnclosed(
  tx: Tx,
  run: RunRow,
  decision: Decision,
  sender: string,
): Promise<CallRow["enclosed"]> {
  const enclosed = "enclosed" in decision && decision.enclosed;
  if (!enclosed) return null;
  if (!enclosed.privateChat || enclosed.privateChat === run.channel) return toJson(enclosed);
  const isTheirsAlone = run.owner === sender && !run.channel && run.answersTo !== "delegator";
  if (!isTheirsAlone) return toJson({ items: [], gaps: [phrase("enclosedKeptPrivate")] });
  await markOwnerOnly(tx, run.id);
  return toJson(enclosed);
}
