// What becomes of a gateway call that cannot go on for now: it waits for a resume, for a login, or for its server.

import type { GateContext } from "../../gate/context.ts";
import { recover } from "../../gate/settle.ts";
import { addNotice } from "../../inbox/notices.ts";
import { askForLogin, reasonToWait } from "../../lifecycle/awaiting-login.ts";
import { RETRY_DELAYS_MS } from "../../policy/retries.ts";
import { moveCall } from "../../runs/ledger.ts";
import { Paused } from "../../runs/pauses.ts";
import { recordActivity } from "../../store/activity.ts";
import { refreshCardsOfCall } from "../../store/outbox.ts";
import type { Tx } from "../../store/store.ts";
import { type AskRow, type CallRow, toJson } from "../../store/tables/index.ts";
import type { LoginWanted } from "../../tools/tool.ts";
import { type Phrase, phrase, say } from "../../words/phrase.ts";
import { amendAsk } from "../asks.ts";

export class HeldUp extends Error {
  override readonly name = "HeldUp";

  constructor(
    readonly reason: Phrase,
    /** Present if only a login will cure it. */
    readonly login?: LoginWanted,
  ) {
    super(say(reason));
  }
}

/** Lets go of the ask, and says when it is next tried. An approval is never thrown away, however long this lasts. */
export async function holdUp(
  tx: Tx,
  context: GateContext,
  ask: AskRow,
  call: CallRow,
  cause: HeldUp | Paused,
): Promise<void> {
  const { config, run } = context;
  const wait = async (reason: Phrase, dueAt: number | null, tries = 0): Promise<void> => {
    await amendAsk(tx, ask, { attempt: null, heldUpBy: toJson(reason), dueAt, tries });
    if (toJson(reason) === ask.heldUpBy) return;
    await recordActivity(tx, "run.retrying", { runId: run.id, reason: say(reason) });
    // The card of an approved call says what holds it up.
    if (call.state === "cleared") await refreshCardsOfCall(tx, call);
  };
  if (call.state !== "proposed" && call.state !== "cleared") {
    if (call.state === "started") await recover(tx, context, call);
    return amendAsk(tx, ask, { attempt: null, dueAt: null });
  }
  if (cause instanceof Paused) return wait(phrase("waitsForResume"), null);
  if (cause.login) {
    await askForLogin(tx, config, run, cause.login);
    return wait(reasonToWait(run.owner, cause.login.server), null);
  }

  const delayMs = RETRY_DELAYS_MS[ask.tries];
  if (delayMs !== undefined) return wait(cause.reason, tx.now + delayMs, ask.tries + 1);
  if (call.state === "proposed") {
    const result = `Nothing was sent. ${say(phrase("gaveUp", cause.reason, ask.tries + 1))}`;
    await moveCall(tx, call, "proposed", { state: "failed", result, endedAt: tx.now });
    return amendAsk(tx, ask, { attempt: null, heldUpBy: null, dueAt: null });
  }
  const news = phrase("approvalHeldUp", run.id, cause.reason);
  await addNotice(tx, { person: run.owner, kind: "service", subject: run.skill, cause: news }, 0);
  return wait(cause.reason, tx.now + Math.max(...RETRY_DELAYS_MS), ask.tries + 1);
}
