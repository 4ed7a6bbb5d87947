// Records what came of a claimed call.

import { addNotice } from "../inbox/notices.ts";
import { recordCutOff, resultOfCutOff } from "../lifecycle/cut-off.ts";
import { isReplayable } from "../policy/turn-order.ts";
import { aboutCall, aboutRun, audit } from "../runs/audit.ts";
import { keepImages } from "../runs/images.ts";
import { endCall, moveCall } from "../runs/ledger.ts";
import type { Tx } from "../store/store.ts";
import type { CallRow } from "../store/tables/index.ts";
import type { CallOutcome } from "../tools/tool.ts";
import type { GateContext } from "./context.ts";

type Context = Pick<GateContext, "config" | "run">;

/**
 * `claimed` is what `claim` returned. The answer is `taken-back` for an approved call that certainly never reached its
 * server: it keeps its approval, and can be claimed again. So can any call that lacked only its owner's login.
 */
export async function settle(
  tx: Tx,
  { config, run }: Context,
  claimed: CallRow,
  outcome: CallOutcome,
): Promise<"settled" | "taken-back"> {
  if (outcome.kind === "cut-off") {
    if (isReplayable(claimed)) await endCall(tx, run, claimed, "failed", resultOfCutOff(outcome));
    else await recordCutOff(tx, config, run, claimed, outcome);
    return "settled";
  }
  if ("isUnsent" in outcome && (claimed.state === "cleared" || outcome.isAccountGone)) {
    await moveCall(tx, claimed, "started", { state: claimed.state, startedAt: claimed.startedAt });
    await audit(tx, "outcome", { ...aboutRun(run), ...aboutCall(claimed), detail: outcome.text });
    return "taken-back";
  }

  await keepImages(tx, run, claimed, outcome.images ?? []);
  if (outcome.isOutside) await moveCall(tx, claimed, "started", { state: "started", openWorld: 1 });
  await endCall(tx, run, claimed, outcome.kind, outcome.text);
  if (outcome.forAdmin)
    await addNotice(
      tx,
      { person: config.admin.id, kind: "service", subject: claimed.tool, cause: outcome.forAdmin },
      0,
    );
  // A change that nobody was asked about gets a line in the digest.
  if (outcome.kind === "done" && claimed.risk === "low" && claimed.effect)
    await addNotice(tx, { person: run.owner, kind: "change", subject: run.skill, cause: claimed.tool });
  return "settled";
}

/** For a call that was claimed by a process that has since died. A plain read is made again; of any other, a person is asked. */
export function recover(tx: Tx, { config, run }: Context, call: CallRow): Promise<void> {
  return isReplayable(call)
    ? moveCall(tx, call, "started", { state: "proposed" })
    : recordCutOff(tx, config, run, call);
}
