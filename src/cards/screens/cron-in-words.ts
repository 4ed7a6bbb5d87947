// When a schedule runs, in words.

import { Cron, CronPattern } from "croner";
import type { Recurrence } from "../../config/config.ts";
import { readMoment } from "../../config/time-fields.ts";
import type { Words } from "../../words/phrase.ts";
import { moment } from "../layout/wording.ts";

const MAX_TIMES_LISTED = 6;

export function timingInWords(
  { cron, at, timezone }: Recurrence & { timezone: string },
  words: Words,
): string {
  if (cron !== undefined) return cronInWords(cron, words);
  return words.schedules.once(moment(readMoment(at, timezone) ?? 0, timezone, words));
}

/** Croner can word any pattern, but says "At 09:00" for every day, so the common ones are worded here. */
export function cronInWords(cron: string, words: Words): string {
  const isCommon = /^([\d*,/-]+ ){2}[\dL*,/-]+ \* ([\d*,/-]|sun|mon|tue|wed|thu|fri|sat)+$/i.test(cron);
  return (
    (isCommon && commonInWords(new CronPattern(cron), words)) ||
    (new Cron(cron).describe(words.schedules.cron) ?? cron).replace(/\.$/, "")
  );
}

function commonInWords(pattern: CronPattern, { schedules: say, locale }: Words): string | undefined {
  const list = (items: string[]): string =>
    new Intl.ListFormat(locale === "en" ? "en-GB" : locale).format(items);
  const minutes = setIn(pattern.minute);
  const hours = setIn(pattern.hour);
  const weekdays = setIn(pattern.dayOfWeek);
  if (pattern.starDOM && pattern.starDOW && hours.length === 24) {
    const [first = 0, second = first + 60] = minutes;
    if (minutes.length === 1) return say.hourly(first);
    const step = second - first;
    const isEven = step * minutes.length === 60 && minutes.every((minute, index) => minute === index * step);
    return isEven ? say.everyMinutes(step) : undefined;
  }
  if (hours.length * minutes.length > MAX_TIMES_LISTED) return undefined;
  const clock = (...parts: number[]): string => parts.map((part) => String(part).padStart(2, "0")).join(":");
  const times = list(hours.flatMap((hour) => minutes.map((minute) => clock(hour, minute))));
  if (!pattern.starDOM) {
    const days = setIn(pattern.day).map((index) => say.monthDay(index + 1));
    const all = list(pattern.lastDayOfMonth ? [...days, say.lastDay] : days);
    return pattern.starDOW ? say.monthly(all, times) : undefined;
  }
  if (weekdays.length === 7) return say.daily(times);
  if (weekdays.join() === "1,2,3,4,5") return say.weekdays(times);
  const fromMonday = weekdays.toSorted((a, b) => (a || 7) - (b || 7));
  return say.weekly(list(fromMonday.map((day) => say.cron.dayNames[day] ?? "")), times);
}

function setIn(flags: number[]): number[] {
  return flags.flatMap((flag, index) => (flag ? index : []));
}
