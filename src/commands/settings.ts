// Settings in chat: the card, the form that changes them, and the form for going away.

import { DateTime } from "luxon";
import { moment } from "../cards/layout/wording.ts";
import {
  AWAY_FIELDS,
  awayForm,
  SETTINGS_FIELDS,
  settingsCard,
  shownSettings,
  wasShown,
} from "../cards/screens/settings.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import type { Card, FormValues } from "../cards/seam/card.ts";
import type { Person } from "../config/config.ts";
import {
  type Away,
  changeSettings,
  getSettings,
  possibleDeputies,
  type SettingChanges,
  setAway,
} from "../operations/settings.ts";
import { WORDS } from "../words/phrase.ts";
import { type CommandContext, textReply } from "./context.ts";
import { faultsAsFormErrors } from "./form-errors.ts";
import { readComingDay } from "./parse-day.ts";

/** The person is read afresh, because a reset may just have changed their language. */
export async function currentSettings({
  deps,
  actor,
}: Pick<CommandContext, "deps" | "actor">): Promise<Card> {
  const { person, hasOwn, away } = await getSettings(deps, actor);
  return settingsCard(
    person,
    { hasOwn, time: deps.clock.now(), away: away && awayText(away, person) },
    WORDS[person.locale],
  );
}

function awayText({ until, substitute }: Away, { timezone, locale }: Person): string {
  const words = WORDS[locale];
  return words.settings.away(moment(until, timezone, words), substitute);
}

export function submitSettingsForm(
  { deps, person, actor, words }: CommandContext,
  shown: string,
  values: FormValues,
): Promise<Reply> {
  return changeSettings(deps, actor, changesIn(values, shown || shownSettings(person))).then(
    ({ locale }) => textReply(WORDS[locale].settings.saved),
    faultsAsFormErrors(SETTINGS_FIELDS, words),
  );
}

/** The form sends every field back. Those left as they were shown must go on following the file, or a later change. */
function changesIn(values: FormValues, shown: string): SettingChanges {
  const changes: SettingChanges = {};
  for (const [name, id] of Object.entries(SETTINGS_FIELDS) as [keyof SettingChanges, string][]) {
    const text = toHalfWidth(values[id]);
    if (wasShown(shown, name, text)) continue;
    if (name === "quiet") changes.quiet = text || false;
    else if (name === "pingsPerDay")
      changes.pingsPerDay = /^\d{1,4}$/.test(text) ? Number(text) : text || "unlimited";
    else changes[name] = text;
  }
  return changes;
}

export function openAwayForm({ deps, person, actor, words }: CommandContext): Reply {
  const tomorrow = DateTime.fromMillis(deps.clock.now(), { zone: person.timezone }).plus({ days: 1 });
  return {
    kind: "form",
    form: awayForm(tomorrow.toFormat("yyyy-MM-dd"), possibleDeputies(deps, actor), words),
  };
}

export function submitAwayForm(
  { deps, person, actor, words }: CommandContext,
  values: FormValues,
): Promise<Reply> {
  const now = DateTime.fromMillis(deps.clock.now(), { zone: person.timezone });
  const until = readComingDay(toHalfWidth(values[AWAY_FIELDS.until]), now);
  const deputy = String(values[AWAY_FIELDS.deputy] ?? "").trim() || null;
  return setAway(deps, actor, { until, deputy }).then(
    (away) => textReply(awayText(away, person)),
    faultsAsFormErrors(AWAY_FIELDS, words),
  );
}

/** A Chinese keyboard gives full-width digits and colons, and ~ for a range. */
function toHalfWidth(value: FormValues[string] | undefined): string {
  return String(value ?? "")
    .normalize("NFKC")
    .replaceAll("~", "-")
    .trim();
}
