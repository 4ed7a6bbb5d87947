// The API's view of calls that wait for someone other than their run's owner, and of nudges.

import type { Nudged } from "../attention/nudges.ts";
import { nudgedText } from "../commands/held-up.ts";
import { publicKindAndTool } from "../inbox/actions.ts";
import { type HeldUp, isNudgeOnItsWay } from "../inbox/held-up.ts";
import type { Outlook } from "../inbox/views.ts";
import { fromJson } from "../store/tables/index.ts";
import { WORDS } from "../words/phrase.ts";
import type { HeldUpJson, NudgedJson } from "./responses.ts";

const iso = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());

export function heldUpToJson({ first }: HeldUp): HeldUpJson[] {
  return first.map((action) => ({
    actionId: action.id,
    runId: action.runId,
    skill: action.skill,
    tool: publicKindAndTool(action).tool,
    args: fromJson(action.args),
    expiresAt: iso(action.expireAt),
    waitsFor: action.holders.map((holder) => ({
      person: holder.person,
      since: new Date(holder.since).toISOString(),
      toldAt: iso(holder.toldAt),
      snoozedUntil: iso(holder.snoozedUntil),
      awayUntil: iso(holder.awayUntil),
      nudgeOnItsWay: isNudgeOnItsWay(holder),
      remindedAt: iso(holder.remindedAt),
    })),
  }));
}

export function nudgedToJson(nudged: Nudged, clock: Pick<Outlook, "now" | "timezone">): NudgedJson {
  const { person, outcome, at } = nudged;
  return { person, outcome, at: iso(at), message: nudgedText(nudged, clock, WORDS.en) };
}
