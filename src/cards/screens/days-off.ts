// The holidays and make-up workdays that a person has ahead of them, for their settings.

import { DateTime } from "luxon";
import type { Person } from "../../config/config.ts";
import type { DayRange } from "../../config/days-off.ts";
import type { Words } from "../../words/phrase.ts";
import type { Value } from "../seam/card.ts";

const MOST_SHOWN = 3;

export function comingDaysOff({ attention, timezone }: Person, now: number, words: Words): Value[] {
  const say = words.rotas;
  const today = DateTime.fromMillis(now, { zone: timezone }).toFormat("yyyy-MM-dd");
  const day = (date: string): string =>
    DateTime.fromISO(date, { locale: words.locale }).toFormat(say.dayFormat);
  const listed = (label: string, ranges: DayRange[] = []): Value[] => {
    const coming = ranges.filter(({ to }) => to >= today).sort((a, b) => a.from.localeCompare(b.from));
    const lines = coming
      .slice(0, MOST_SHOWN)
      .map(({ from, to }) => (from === to ? day(from) : say.dayRange(day(from), day(to))));
    if (coming.length > MOST_SHOWN) lines.push(say.moreDays(coming.length - MOST_SHOWN));
    return lines.length > 0 ? [{ label, text: lines.join(words.listSeparator) }] : [];
  };
  return [...listed(say.holidays, attention.holidays), ...listed(say.workdays, attention.workdays)];
}
