// A client takes back an ask, or never comes for it.

import { withdrawActions } from "../inbox/actions.ts";
import { aboutCall, aboutRun, audit } from "../runs/audit.ts";
import { moveCall } from "../runs/ledger.ts";
import { getRun } from "../runs/runs.ts";
import { refreshCardsOfCall } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import type { AskRow, CallRow } from "../store/tables/index.ts";
import { toolName } from "../tools/tool.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { callOfAsk } from "./asks.ts";
import { noteHeard } from "./runs.ts";
import { wasClaimed } from "./standing.ts";

/** An ask that is closed already stays as it is. */
export async function withdrawAsk(tx: Tx, ask: AskRow): Promise<void> {
  const call = await callOfAsk(tx.db, ask);
  if (wasClaimed(call))
    throw new Refusal("closed", `The ask ${ask.id} has been claimed. Send its outcome instead.`);
  if (call.state !== "asking" && call.state !== "proposed" && call.state !== "cleared") return;
  const cause = phrase("withdrawnByClient", ask.client);
  await withdrawActions(tx, ask.runId, cause, ({ step }) => step === ask.step);
  await leaveUnmade(tx, call, "withdrawn", cause);
  await noteHeard(tx, ask.runId);
}

export function giveUpUnclaimed(tx: Tx, ask: AskRow, call: CallRow): Promise<void> {
  return leaveUnmade(tx, call, "unclaimed", phrase("neverClaimed", ask.client, toolName(call.tool)));
}

async function leaveUnmade(
  tx: Tx,
  call: CallRow,
  unmadeBecause: "withdrawn" | "unclaimed",
  cause: Phrase,
): Promise<void> {
  // A withdrawn call names whoever withdrew it, and its approver did not. The approval stays on its Action.
  const decidedBy = unmadeBecause === "withdrawn" ? null : call.decidedBy;
  await moveCall(tx, call, call.state, { state: "unmade", unmadeBecause, decidedBy, result: say(cause) });
  tx.wake("clients");
  if (call.risk === "low") return;
  const about = { ...aboutRun(await getRun(tx.db, call.runId)), ...aboutCall(call) };
  await audit(tx, "outcome", { ...about, by: null, detail: say(cause) });
  await refreshCardsOfCall(tx, call);
}
