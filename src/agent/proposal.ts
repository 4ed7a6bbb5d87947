import type { Outcome } from "../inbox/endings.ts";
import type { NewCall, NewTurn, Turn } from "../inbox/ledger.ts";
import type { JsonObject } from "../lib/json.ts";
import { clip, oneLine } from "../lib/text.ts";
import { assess } from "../policy/risk.ts";
import { isSilentMarker, judgeSilence } from "../policy/silence.ts";
import type { Skill } from "../skills/skill.ts";
import type { CallRow, RunRow } from "../store/tables.ts";
import { allFaults, argumentFaults } from "../tools/arguments.ts";
import type { Tool } from "../tools/tool.ts";
import { cutResult } from "../tools/toolbox.ts";
import { type Locale, phrase, say } from "../words/phrase.ts";

const LONGEST_LETTER = 100_000;

/** What the next step is chosen from. */
export interface Situation {
  run: RunRow;
  history: Turn[];
  /** The runs before it in its thread, oldest first. */
  earlier: { run: RunRow; history: Turn[] }[];
  /** The owner's. */
  timezone: string;
  locale: Locale;
  watch?: { current: string; previous: string | null };
}

/** A turn to record, the end of the run, or a last turn and the end. */
export interface Proposal {
  turn?: NewTurn;
  outcome?: Outcome;
}

export function proposeCall(skill: Skill, tool: Tool, args: JsonObject): NewCall {
  const faults = say(allFaults(argumentFaults(tool.schema, args)));
  return {
    ...assess(skill, tool),
    tool: tool.ref,
    args,
    fault: faults && `The arguments do not fit. ${faults}`,
  };
}

/** How a run ends, given its last words. Silence has to be earned. */
export function conclude(text: string, history: Turn[]): Outcome {
  if (!isSilentMarker(text)) return { status: "done", text: cutResult(text, LONGEST_LETTER) };
  const verdict = judgeSilence(history.flatMap((turn) => turn.calls));
  if (verdict.kind === "failed") return failedBy(verdict.call);
  return verdict.kind === "changed"
    ? { status: "done", reason: phrase("changedInSilence") }
    : { status: "silent" };
}

export function failedBy(call: CallRow): Outcome {
  return { status: "failed", reason: phrase("callFailed", call.tool, clip(oneLine(call.result ?? ""), 400)) };
}
