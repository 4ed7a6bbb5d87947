// A call's outcome can come after Intray has given up on it, and has asked a person whether it happened.

import { withdrawActions } from "../inbox/actions.ts";
import { addNotice } from "../inbox/notices.ts";
import { didNotHappen } from "../policy/turn-order.ts";
import { moveCall } from "../runs/ledger.ts";
import type { Tx } from "../store/store.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import { toolName } from "../tools/tool.ts";
import { phrase } from "../words/phrase.ts";

/**
 * Whether the call can now be settled with the outcome that `source`, a client or a server, has given. A question about
 * it that still waits is taken back. A person's answer stands.
 */
export async function admitOutcome(
  tx: Tx,
  run: RunRow,
  call: CallRow,
  { ok, source }: { ok: boolean; source: string },
): Promise<boolean> {
  if (call.state === "started") return true;
  if (call.state !== "unknown") {
    await tellIfContradicted(tx, run, call, ok);
    return false;
  }
  await withdrawActions(tx, run.id, phrase("outcomeCameLate", source), ({ step }) => step === call.step);
  await moveCall(tx, call, "unknown", { state: "started" });
  return true;
}

/** Someone who has said that a call did not happen may be about to make it again, so they have to hear that it did. */
async function tellIfContradicted(tx: Tx, run: RunRow, call: CallRow, ok: boolean): Promise<void> {
  const { decidedBy, state, tool } = call;
  if (decidedBy === null || !(ok ? didNotHappen(call) : state === "happened")) return;
  const name = ok ? "happenedAfterAll" : "failedAfterAll";
  const cause = phrase(name, run.skill, toolName(tool), phrase("person", decidedBy), run.id);
  for (const person of new Set([run.owner, decidedBy]))
    await addNotice(tx, { person, kind: "service", subject: run.skill, cause }, 0);
}
