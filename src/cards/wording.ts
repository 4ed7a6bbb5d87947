// Phrases that several cards share.
import { PAST_TENSE } from "../inbox/decisions.ts";
import type { ActionView, RunFacts } from "../inbox/views.ts";
import { formatDuration } from "../lib/duration.ts";
import { clip, oneLine } from "../lib/text.ts";
import type { CallState } from "../store/tables.ts";
import { parseRef } from "../tools/tool.ts";
import { headline } from "./markdown.ts";

export function toolName(ref: string): string {
  return clip(parseRef(ref).name, 64);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function brief(text: string | null, length: number): string {
  return clip(oneLine(text ?? ""), length);
}

const WAYS_IN = { chat: "a command in chat", page: "a command on the local page", api: "the API or CLI" };

/** "the schedule nightly, 11h late" */
export function startedBy({ origin, trigger, lateMs }: RunFacts): string {
  if (origin !== "schedule") return WAYS_IN[origin];
  return `the schedule ${trigger}${lateMs > 0 ? `, ${lateness(lateMs)}` : ""}`;
}

export function lateness(lateMs: number): string {
  return `${formatDuration(lateMs)} late`;
}

/** One line for a run that has ended. */
export function gist(
  { opening, reason }: { opening: string | null; reason: string | null },
  length = 120,
): string {
  return opening ? headline(opening, length) : brief(reason, length);
}

export const CALL_STATES: Record<CallState, string> = {
  proposed: "not yet made",
  asking: "waiting for a decision",
  cleared: "about to be made",
  started: "under way",
  done: "made",
  failed: "failed",
  unknown: "cut off, outcome unknown",
  happened: "cut off, and confirmed as made",
  rejected: "rejected",
  answered: "answered by a person, not made",
  invalid: "invalid, not made",
  unmade: "not made",
};

/** What became of a closed Action, and of its call. */
export function closingWords(action: ActionView): string {
  const { decision, callState } = action;
  if (!decision) return `Withdrawn. ${action.message}`;
  const verdict = `${capitalised(PAST_TENSE[decision])} by ${action.decidedBy}`;
  if (decision !== "approve" && decision !== "edit" && decision !== "rerun") {
    return action.message ? `${verdict}: ${brief(action.message, 200)}` : `${verdict}.`;
  }
  if (callState === "failed") return `${verdict}. The call failed: ${brief(action.callResult, 200)}`;
  if (callState === "cleared" && action.runReason) {
    return `${verdict}. The call will be made as soon as it can be. ${brief(action.runReason, 200)}`;
  }
  const tense = callState === "cleared" || callState === "started" ? "is" : "was";
  return `${verdict}. The call ${tense} ${CALL_STATES[callState]}.`;
}
