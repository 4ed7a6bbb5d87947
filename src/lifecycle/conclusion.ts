// How a run ends, judged from its last words and its calls.

import { asWords, clip, oneLine } from "../lib/text.ts";
import { isSilentMarker, judgeSilence } from "../policy/silence.ts";
import { callThatBlocked } from "../policy/tool-faults.ts";
import { didNotHappen } from "../policy/turn-order.ts";
import type { Turn } from "../runs/ledger.ts";
import type { Outcome } from "../runs/state.ts";
import type { CallRow } from "../store/tables/index.ts";
import { toolName } from "../tools/tool.ts";
import { cutResult } from "../tools/toolbox.ts";
import { phrase } from "../words/phrase.ts";
import { withoutDetail } from "./cut-off.ts";

const LONGEST_LETTER = 100_000;

/** Silence has to be earned. */
export function conclude(text: string, history: Turn[]): Outcome {
  const calls = history.flatMap((turn) => turn.calls);
  if (!isSilentMarker(text)) {
    const blocked = callThatBlocked(calls);
    return { ...(blocked ? failedBy(blocked) : { status: "done" }), text: cutResult(text, LONGEST_LETTER) };
  }
  const verdict = judgeSilence(calls);
  if (verdict.kind === "failed") return failedBy(verdict.call);
  return verdict.kind === "changed"
    ? {
        status: "done",
        reason: phrase(history.some(hasShadowedCall) ? "wouldHaveChanged" : "changedInSilence"),
      }
    : { status: "silent" };
}

function hasShadowedCall({ calls }: Turn): boolean {
  return calls.some(({ state }) => state === "shadowed");
}

export function failedBy(call: CallRow): Outcome {
  if (didNotHappen(call))
    return {
      status: "failed",
      reason: phrase(
        "callDidNotHappen",
        phrase("person", call.decidedBy ?? ""),
        asWords(toolName(call.tool)),
      ),
    };
  return {
    status: "failed",
    reason: phrase(
      call.state === "refused" ? "callRefused" : "callFailed",
      call.tool,
      clip(oneLine(withoutDetail(call.result ?? "")), 400),
    ),
  };
}
