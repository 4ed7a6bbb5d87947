import type { Config } from "../config/config.ts";
import { waitingActionsOf } from "../inbox/actions.ts";
import { askWhetherItHappened } from "../inbox/raising.ts";
import { endCall } from "../runs/ledger.ts";
import type { Tx } from "../store/store.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import type { CutOff } from "../tools/tool.ts";
import { phrase, say } from "../words/phrase.ts";

/**
 * Records that a call was sent and no answer came. The call is never resent automatically: a person is asked
 * whether it happened.
 */
export async function recordCutOff(
  tx: Tx,
  config: Config,
  run: RunRow,
  call: CallRow,
  cutOff: CutOff = { cause: phrase("serviceStopped") },
): Promise<void> {
  await endCall(tx, run, call, "unknown", resultOfCutOff(cutOff));
  await askWhetherItHappened(tx, config, run, call, cutOff.cause);
}

const DETAIL = "\nThe error was: ";

/** For the ledger, and so for the run's page and a model. */
export function resultOfCutOff({ cause, detail }: CutOff): string {
  return say(cause) + (detail ? DETAIL + detail : "");
}

export function withoutDetail(result: string): string {
  return result.split(DETAIL, 1).join();
}

/**
 * A call that was to be made again when its run was parked goes back to `unknown`, with no Action. If the run is
 * retried, it would wait for that call for ever.
 */
export async function askAboutUnknownOutcomes(
  tx: Tx,
  config: Config,
  run: RunRow,
  calls: CallRow[],
): Promise<void> {
  for (const call of calls.filter(({ state }) => state === "unknown")) {
    const waiting = await waitingActionsOf(tx.db, run.id);
    if (!waiting.some(({ step, position }) => step === call.step && position === call.position))
      await askWhetherItHappened(tx, config, run, call, withoutDetail(call.result ?? ""));
  }
}
