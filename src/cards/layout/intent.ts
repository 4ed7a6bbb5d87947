// What a button means: a verb and a subject. Posted cards outlive releases, so a verb is never removed or
// given a new meaning. The comments in the list say what the subject is for the verbs below them.

import { z } from "zod";
import { sha256 } from "../../lib/hash.ts";
import type { Button } from "../seam/card.ts";

const verb = z.enum([
  // The subject is an Action.
  "approve",
  "edit",
  "reject",
  "respond",
  "happened",
  "not-happened",
  "rerun",
  "stop",
  "show",
  "snooze",
  "hand",
  "nudge",
  "withdraw",
  // A question, then a full stop and the number of an option.
  "choose",
  // A letter.
  "open",
  "read",
  "useful",
  "useless",
  // A letter, standing for all the letters in its digest that failed in the same way.
  "retry-all",
  // An Action or a thread, then a full stop and a draft.
  "reject-with",
  "respond-with",
  "continue-with",
  // A thread.
  "continue",
  // An applicant.
  "review",
  "admit",
  "decline",
  // A draft, or nothing.
  "pick",
  // A digest.
  "read-digest",
  "digest-rest",
  // A message that holds Actions.
  "review-message",
  "tick-message",
  // The Actions that were listed beside the button, as `listSubject` writes them.
  "tick-all",
  "the-rest",
  "turn-down",
  // Nothing. If more rows are to follow, the last Action that was listed, then a full stop and its message.
  "approve-ticked",
  // An urgent message.
  "take",
  // The number of the newest letter that was shown.
  "read-up-to",
  // The numbers of a list's oldest and newest letters, and how many it shows, with full stops between.
  "read-listed",
  // A run.
  "cancel",
  "retry",
  "run-again",
  // A piece of guidance.
  "remove-guidance",
  "restore-guidance",
  // A row of trust.
  "undo",
  // A hash of a skill and one of its tools.
  "lower",
  // A hash of a skill, or nothing.
  "trust",
  "guidance",
  // Where the list of unread letters goes on from.
  "unread",
  // Where a list of past runs goes on from, then a full stop and the draft that holds the words, if any.
  "history",
  // A hash of a schedule.
  "run-schedule",
  "try-schedule",
  "pause-schedule",
  "resume-schedule",
  "remove-schedule",
  "restore-schedule",
  // A hash of a server that each person signs in to.
  "login",
  "logout",
  // A hash of a rota, then a full stop and the time at which one of its shifts starts.
  "take-shift",
  "give-back-shift",
  // When an admin's pause began.
  "end-pause",
  // No subject.
  "pause",
  "resume",
  "schedules",
  "add-schedule",
  "try",
  "reject-ticked",
  "review-waiting",
  "skip",
  "leave",
  "inbox",
  "digest",
  "settings",
  "reset",
  "away",
  "back",
]);

export type Verb = z.infer<typeof verb>;

export interface Intent {
  verb: Verb;
  subject: string;
  page: number;
  /** Present if the button is in a Review, which goes on once the button has done its work. */
  step?: Step;
}

/** A place in a Review. It travels in the buttons, so that a Review outlives a restart with nothing stored. */
export interface Step {
  /** Counts from 1. */
  number: number;
  actionId: string;
  /** Whose Actions are reviewed. Empty for all that wait for the person. */
  messageId: string;
}

export function button(
  label: string,
  verb: Verb,
  subject: string | number = "",
  style?: Button["style"],
): Button {
  return { label, intent: `${verb}:${subject}`, style };
}

/** Starts the login of whoever presses it. */
export function loginButton(label: string, server: string): Button {
  return button(label, "login", subjectFor(server), "primary");
}

export function pageButton(label: string, { verb, subject, page }: Intent): Button {
  return { label, intent: `${verb}:${subject}:${page}` };
}

export function inStep(button: Button, { number, actionId, messageId }: Step): Button {
  const [name, subject = "", page = "0"] = button.intent.split(":");
  return { ...button, intent: `${name}:${subject}:${page}:${number}.${actionId}.${messageId}` };
}

export function parseIntent(text: string): Intent | undefined {
  const [name, subject = "", page = "0", place = ""] = text.split(":");
  const known = verb.safeParse(name);
  if (!known.success || !/^\d{1,6}$/.test(page)) return undefined;
  const [, number, actionId, messageId = ""] = /^(\d{1,6})\.(\w+)\.(.*)$/.exec(place) ?? [];
  const step = actionId && { step: { number: Number(number), actionId, messageId } };
  return { verb: known.data, subject, page: Number(page), ...step };
}

/** The ids of a full list just fit in an intent. They need nothing between them: each has an "a" first, and no other. */
export function listSubject(ids: string[]): string {
  return ids.join("");
}

export function idsIn(subject: string): string[] {
  return subject.match(/a[^a]+/g) ?? [];
}

/** A hash of the names, short enough for a button's subject. */
export function subjectFor(...names: string[]): string {
  return sha256(JSON.stringify(names)).slice(0, 16);
}
