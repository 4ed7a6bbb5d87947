import { type CallState, callState, type Decided, decided, times } from "./terms.ts";

export const letter = {
  acknowledged: {
    parked: "is parked",
    expired: "has expired",
    open: "has started",
    silent: "had nothing to report",
    done: "has finished",
    failed: "has failed",
    cancelled: "was cancelled",
  },
  ending: {
    failed: "failed",
    parked: "failed, and is parked",
    expired: "expired",
    cancelled: "was cancelled",
  },
  willAnswer: (run: string) => `Run ${run} will answer here.`,
  run: (run: string, origin: string) => `Run ${run}, started by ${origin}.`,
  evidence: "Evidence",
  shadow: "shadow run",
  inShadow: (text: string) => `(shadow run) ${text}`,
  shadowNote: "A shadow run: nothing was changed. This is what would have happened.",
  wouldHave: (asks: boolean): string =>
    asks ? "would have asked you" : "would have been made without asking",
  rated: (useful: boolean): string => (useful ? "Marked useful." : "Marked not useful."),
  leftToRetry: (person: string) => `It is for ${person} to decide whether to retry it.`,
  needsYou: "Needs you: ",
  sentences: (all: string[]) => all.join(" "),
  withEdits: (fate: string, edits: string[]) => (edits.length > 0 ? `${fate} (${edits.join("; ")})` : fate),
  inState: (state: CallState, amount: number) => `${callState[state]}${amount > 1 ? ` ×${amount}` : ""}`,
  didNotHappen: (person: string) => `cut off, and ${person} confirmed that it did not happen`,
  /** Built-in tools that never ask, and so have no card to name them. */
  ownTools: {
    "builtin:read_chat": "Read chat",
    "builtin:recall": "Search the notes",
    "builtin:read_result": "Read on in a long result",
    "builtin:read_skill_file": "Read a file of the skill",
    "builtin:ask": "Ask for help",
    "builtin:worktree_coder": "Write the code",
    "builtin:worktree_hand_in": "Test the change",
  },
  noCalls: "No tool was called.",
  nothingLeft: "No approval is waiting.",
  left: (person: string, call: string) => `Left for ${person} to decide: did “${call}” happen?`,
  waitsForDecision: (person: string, call: string) => `“${call}” waits for ${person}.`,
  cut: "Cut: this is only part of the letter.",
  read: (amount: number) => `read${times(amount) || " once"}`,
  unasked: "made without asking",
  onWordOf: (state: CallState, person: string) => `${callState[state]} by ${person}`,
  allowedBy: (state: CallState, decision: Decided, person: string) =>
    `${callState[state]}, ${decided[decision]} by ${person}`,
};
