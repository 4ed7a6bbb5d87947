// What a person can set for themselves.

import type { Person } from "../../config/config.ts";
import type { Words } from "../../words/phrase.ts";
import { localeField, personField } from "../forms/forms.ts";
import { button, subjectFor } from "../layout/intent.ts";
import type { Block, Card, Field, Form } from "../seam/card.ts";
import { comingDaysOff } from "./days-off.ts";

export const SETTINGS_FIELDS = {
  digestAt: "f0",
  quiet: "f1",
  pingsPerDay: "f2",
  timezone: "f3",
  locale: "f4",
};
export const AWAY_FIELDS = { until: "f0", deputy: "f1" };

export function clockText(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
}

/** As the form shows them, where an empty one means none, or no limit. */
export function settingsAsText({
  attention: { digestAt, quiet, pingsPerDay },
  timezone,
  locale,
}: Person): Record<keyof typeof SETTINGS_FIELDS, string> {
  return {
    digestAt: clockText(digestAt),
    quiet: quiet ? `${clockText(quiet.from)}-${clockText(quiet.until)}` : "",
    pingsPerDay: Number.isFinite(pingsPerDay) ? String(pingsPerDay) : "",
    timezone,
    locale,
  };
}

/** A fingerprint of each value. The form's button carries them, to tell what the person changed from what has changed since. */
export function shownSettings(person: Person): string {
  return Object.entries(settingsAsText(person))
    .map(([name, text]) => fingerprint(name, text))
    .join(".");
}

export function wasShown(shown: string, name: string, text: string): boolean {
  return shown.split(".").includes(fingerprint(name, text));
}

function fingerprint(name: string, text: string): string {
  return subjectFor(name, text).slice(0, 10);
}

/** `away` says until when, if they are. */
export function settingsCard(
  person: Person,
  { hasOwn, away, time }: { hasOwn: boolean; time: number; away: string | undefined },
  words: Words,
): Card {
  const now = settingsAsText(person);
  const { settings, buttons } = words;
  const values = [
    { label: settings.digestAt.label, text: now.digestAt },
    { label: settings.quiet.label, text: now.quiet || settings.none },
    { label: settings.pingsPerDay.label, text: now.pingsPerDay || settings.unlimited },
    { label: words.form.timezone.label, text: now.timezone },
    { label: words.form.language, text: words.language },
    ...comingDaysOff(person, time, words),
  ];
  const notes = [away, hasOwn && settings.yours].flatMap((text): Block[] =>
    text ? [{ kind: "note", text }] : [],
  );
  const choices = [
    button(buttons.change, "settings", "", "primary"),
    away ? button(buttons.returned, "back") : button(buttons.away, "away"),
    ...(hasOwn ? [button(buttons.reset, "reset")] : []),
  ];
  const { title } = settings;
  return {
    title,
    tone: "plain",
    summary: title,
    blocks: [{ kind: "values", values }, ...notes, { kind: "buttons", buttons: choices }],
  };
}

export function settingsForm(person: Person, words: Words): Form {
  const now = settingsAsText(person);
  const field = (name: Exclude<keyof typeof now, "locale">, required: boolean): Field => ({
    ...(name === "timezone" ? words.form.timezone : words.settings[name]),
    id: SETTINGS_FIELDS[name],
    kind: "text",
    multiline: false,
    required,
    value: now[name],
  });
  return {
    title: words.settings.title,
    intro: [],
    fields: [
      field("digestAt", true),
      field("quiet", false),
      field("pingsPerDay", false),
      field("timezone", true),
      localeField(SETTINGS_FIELDS.locale, person.locale, words),
    ],
    submit: button(words.buttons.save, "settings", shownSettings(person), "primary"),
  };
}

export function awayForm(tomorrow: string, others: string[], words: Words): Form {
  const deputy = personField({ ...words.settings.deputy, id: AWAY_FIELDS.deputy, required: false }, others);
  return {
    title: words.buttons.away,
    intro: [],
    fields: [
      {
        ...words.settings.awayUntil,
        id: AWAY_FIELDS.until,
        kind: "text",
        multiline: false,
        required: true,
        value: tomorrow,
      },
      ...(others.length > 0 ? [deputy] : []),
    ],
    submit: button(words.buttons.save, "away", "", "primary"),
  };
}
