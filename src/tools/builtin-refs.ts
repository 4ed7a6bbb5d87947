// The built-in tools that policy/ has rules about. They are named here so that it need not load the tools themselves.
import type { BUILTIN_NAMES } from "../config/reach.ts";

export const BUILTIN_REF = {
  ask: "builtin:ask",
  attach: "builtin:attach",
  delegate: "builtin:delegate",
  exec: "builtin:exec",
  fetch: "builtin:fetch",
  sendMail: "builtin:send_mail",
  readChat: "builtin:read_chat",
  readResult: "builtin:read_result",
  recall: "builtin:recall",
  remember: "builtin:remember",
  start: "builtin:worktree_start",
  coder: "builtin:worktree_coder",
  handIn: "builtin:worktree_hand_in",
  widen: "builtin:worktree_widen",
  publish: "builtin:worktree_publish",
} as const satisfies Record<string, `builtin:${"ask" | (typeof BUILTIN_NAMES)[number]}`>;

/** `read_result` puts this in the heading of a text's last page. */
export const END_OF_TEXT = "That is the end.";

export const START_SKILL_REF = "builtin:start_skill";

const OWN_CHANGES = [
  "add_reminder",
  "add_schedule",
  "change_schedule",
  "change_settings",
  "pause_schedule",
  "remove_schedule",
  "resume_schedule",
].map((name) => `builtin:${name}`);

/** The tool changes the schedules or settings of its run's owner, and so always asks them. */
export function isOwnChange(ref: string): boolean {
  return OWN_CHANGES.includes(ref);
}

/** The tool acts in the name of its run's owner. If it asks, nobody else can answer. */
export function speaksForOwner(ref: string | null | undefined): boolean {
  return ref === START_SKILL_REF || isOwnChange(ref ?? "");
}
