// What everything that proposes a turn is given, and what it returns.

import { asWords } from "../cards/layout/values.ts";
import { toolName } from "../cards/layout/wording.ts";
import type { CallRequest } from "../gate/judge.ts";
import type { JsonObject } from "../lib/json.ts";
import { clip, oneLine } from "../lib/text.ts";
import { withoutDetail } from "../lifecycle/cut-off.ts";
import { isSilentMarker, judgeSilence } from "../policy/silence.ts";
import { callThatBlocked } from "../policy/tool-faults.ts";
import { didNotHappen } from "../policy/turn-order.ts";
import type { Guidance } from "../runs/guidance.ts";
import type { NewTurn, Turn } from "../runs/ledger.ts";
import type { ScheduleHistory } from "../runs/schedule-history.ts";
import type { Outcome } from "../runs/state.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import type { ServerInstructions } from "../tools/mcp/instructions.ts";
import { cutResult } from "../tools/toolbox.ts";
import { type Locale, phrase } from "../words/phrase.ts";

const LONGEST_LETTER = 100_000;

/** What the next step is chosen from. */
export interface Situation {
  run: RunRow;
  history: Turn[];
  /** The events that started the thread's first run. */
  events: unknown[];
  /** The `vars` of its trigger. */
  vars: JsonObject;
  /** The `vars` of its owner. */
  ownerVars: JsonObject;
  /** What its owner had told the skill when the run was queued. Only a model is shown it. */
  guidance?: Guidance[];
  isRedacted: boolean;
  fingerprint: string;
  /** The runs before it in its thread, oldest first. */
  earlierRuns: { run: RunRow; history: Turn[] }[];
  /** What earlier runs of its schedule said and were refused. Only a model is shown it. */
  scheduleHistory: ScheduleHistory | undefined;
  /** The owner's, as is the locale. */
  timezone: string;
  locale: Locale;
  /** The time that a model is told at this step. */
  toldTime?: string;
  /** What the servers behind its tools say of themselves. Only a model is shown it. */
  serverInstructions?: ServerInstructions[];
  watch?: { current: string; previous: string | null; call: CallRow | undefined };
}

/** A turn to record, the end of the run, or a last turn and the end. */
export interface Proposal {
  turn?: Omit<NewTurn, "calls"> & { calls: CallRequest[] };
  outcome?: Outcome;
}

/** How a run ends, given its last words. Silence has to be earned. */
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
