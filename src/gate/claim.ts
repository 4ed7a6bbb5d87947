// Hands a call out to be made. The claim commits before the call is sent, so after a crash the ledger shows that it
// may have been made, and it is never made twice.

import { warnOfRepeat } from "../inbox/repeats.ts";
import type { CallKey } from "../runs/ledger.ts";
import { argsOf, findCall, moveCall, refuseCall, startCall } from "../runs/ledger.ts";
import { refreshCardsOfCall } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import type { CallRow } from "../store/tables/index.ts";
import type { Tool } from "../tools/tool.ts";
import type { Shown } from "./ask.ts";
import { raiseActionFor } from "./ask.ts";
import type { GateContext } from "./context.ts";
import { judge, type Verdict } from "./judge.ts";
import { throwIfPaused } from "./paused.ts";
import { repeatKeys } from "./repeat-keys.ts";
import { bindingOf, whyNoLongerAllowed } from "./still-allowed.ts";

/** It has been approved, or needs no approval, and has not been claimed. */
export function isReady({ state, risk }: Pick<CallRow, "state" | "risk">): boolean {
  return state === "cleared" || (state === "proposed" && risk === "low");
}

/**
 * Returns the call to make, as it was before the claim, which is what `settle` takes. Undefined if it may not be made:
 * it is not allowed yet, it has been claimed already, or what allowed it has lapsed. Throws Paused if it has to wait
 * for an admin to resume Intray.
 */
export async function claim(
  tx: Tx,
  context: GateContext,
  key: CallKey,
  tool: Tool,
  shown: Shown,
): Promise<CallRow | undefined> {
  const call = await findCall(tx.db, key);
  if (!call || !isReady(call)) return undefined;

  const verdict = await confirmAllowed(tx, context, call, tool, shown);
  if (!verdict) return undefined;
  await throwIfPaused(tx, { ...call, effect: call.effect || verdict.judgement.effect });
  const claimed = {
    ...call,
    ...repeatKeys(context, call, tool),
    binding: bindingOf(tool),
    account: tool.account ?? null,
    rule: verdict.judgement.rule,
  };
  await startCall(tx, context.run, claimed);
  if (claimed.sameKey) await warnOfRepeat(tx, claimed);
  return claimed;
}

/** Judges a call that is ready once more. If what allowed it has lapsed, refuses it or sends it back, and returns undefined. */
export async function confirmAllowed(
  tx: Tx,
  context: GateContext,
  call: CallRow,
  tool: Tool,
  shown: Shown,
): Promise<Verdict | undefined> {
  const verdict = await judge(tx, context, call.step, tool, argsOf(call));
  const lapse = whyNoLongerAllowed(context, call, { verdict, tool, preview: shown.preview });
  switch (lapse?.kind) {
    case "denied":
      await refuseCall(tx, context.run, call, lapse.rule);
      return undefined;
    case "must-ask":
      await moveCall(tx, call, "proposed", { ...verdict.judgement, state: "proposed" });
      return undefined;
    case "ask-again":
      await raiseActionFor(tx, context, call, tool, shown, lapse);
      await refreshCardsOfCall(tx, call);
      return undefined;
    case undefined:
      return verdict;
  }
}
