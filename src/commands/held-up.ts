// Nudge and Withdraw, pressed or typed.

import type { Nudged } from "../attention/nudges.ts";
import { timeFrom } from "../cards/layout/wording.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import type { Outlook } from "../inbox/views.ts";
import { nudge, withdraw } from "../operations/held-up.ts";
import type { Words } from "../words/phrase.ts";
import { type CommandContext, textReply } from "./context.ts";

export async function replyToNudge(
  { deps, actor, person, words }: CommandContext,
  id: string,
): Promise<Reply> {
  const nudged = await nudge(deps, actor, id);
  const clock = { now: deps.clock.now(), timezone: person.timezone };
  return textReply(nudged.map((one) => nudgedText(one, clock, words)).join("\n"));
}

export async function replyToWithdraw({ deps, actor, words }: CommandContext, id: string): Promise<Reply> {
  await withdraw(deps, actor, id);
  return textReply(words.phrases.withdrewCall(id));
}

export function nudgedText(nudged: Nudged, clock: Pick<Outlook, "now" | "timezone">, words: Words): string {
  const { phrases } = words;
  const { person } = nudged;
  const time = (at: number): string => timeFrom(clock, at, words);
  switch (nudged.outcome) {
    case "now":
      return phrases.nudgeGoesNow(person);
    case "ping":
      return phrases.nudgeGoesInPing(person, time(nudged.at));
    case "digest":
      return phrases.nudgeGoesInDigest(person, time(nudged.at));
    case "snoozed":
      return phrases.nudgeAfterSnooze(person, time(nudged.at));
    case "away":
      return phrases.nudgeAfterAbsence(person, time(nudged.at));
    case "already":
      return phrases.nudgedAlready(person, time(nudged.at), time(nudged.nextAt));
    case "unreachable":
      return phrases.nudgeCannotReach(person);
  }
}
