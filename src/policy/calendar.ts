// A person's days and clock times, in their own zone.

import { DateTime } from "luxon";
import type { Person } from "../config/config.ts";
import { includesDay } from "../config/days-off.ts";
import { DAY, WEEKDAYS } from "../lib/clock.ts";
import { zoneNamed } from "./zones.ts";

/** Days off are counted one by one, so a wait that is longer than this counts the rest as plain time. */
const LONGEST_COUNT_MS = 2 * 366 * DAY;

export type Habits = Pick<Person, "timezone" | "attention">;

function local({ timezone }: Habits, time: number): DateTime {
  return DateTime.fromMillis(time, { zone: zoneNamed(timezone) });
}

function atClock(day: DateTime, minutes: number): number {
  // From midnight, so that a time which happens twice in autumn is always its first occurrence.
  return day
    .startOf("day")
    .set({ hour: Math.floor(minutes / 60), minute: minutes % 60 })
    .toMillis();
}

/** A person's own workday may fall in everyone's holidays, and wins. */
function isWorkingDay({ attention }: Habits, day: DateTime): boolean {
  const date = day.toISODate() ?? "";
  if (includesDay(attention.workdays, date)) return true;
  if (includesDay(attention.holidays, date)) return false;
  return attention.days.some((name) => WEEKDAYS.indexOf(name) + 1 === day.weekday);
}

export function startOfDay(person: Habits, time: number, daysLater = 0): number {
  return local(person, time).plus({ days: daysLater }).startOf("day").toMillis();
}

export function todayAt(person: Habits, time: number, minutes: number): number {
  return atClock(local(person, time), minutes);
}

export function isQuiet(person: Habits, time: number): boolean {
  const now = local(person, time);
  const { quiet } = person.attention;
  if (!isWorkingDay(person, now)) return true;
  if (!quiet) return false;
  const minutes = now.hour * 60 + now.minute;
  const started = minutes >= quiet.from;
  const notEnded = minutes < quiet.until;
  return quiet.from < quiet.until ? started && notEnded : started || notEnded;
}

/** The first moment from `time` on that is not quiet. */
export function nextWaking(person: Habits, time: number): number {
  const { quiet } = person.attention;
  let candidate = time;
  while (isQuiet(person, candidate)) {
    const quietEnds = quiet ? todayAt(person, candidate, quiet.until) : 0;
    candidate = quietEnds > candidate ? quietEnds : startOfDay(person, candidate, 1);
  }
  return candidate;
}

/** When today's waking hours end. */
export function bedtime(person: Habits, time: number): number {
  const { quiet } = person.attention;
  const quietStarts = quiet ? todayAt(person, time, quiet.from) : 0;
  return quietStarts > time ? quietStarts : startOfDay(person, time, 1);
}

/** The digest times from `time`'s own day onwards, or backwards. Days off have none. */
export function* digestTimes(person: Habits, time: number, direction: 1 | -1): Generator<number, never> {
  for (let day = local(person, time); ; day = day.plus({ days: direction })) {
    if (isWorkingDay(person, day)) yield atClock(day, person.attention.digestAt);
  }
}

/**
 * The time at which `ms` will have passed since `from`. The person's days off do not count. With `awake`,
 * neither do their quiet hours.
 */
export function afterTheirTime(
  person: Habits,
  from: number,
  ms: number,
  { awake }: { awake: boolean },
): number {
  const habits = awake ? person : { ...person, attention: { ...person.attention, quiet: false as const } };
  for (let [time, left] = [from, ms]; ; ) {
    const start = nextWaking(habits, time);
    time = Math.min(bedtime(habits, start), startOfDay(habits, start, 1));
    if (start + left <= time || start - from > LONGEST_COUNT_MS) return start + left;
    left -= time - start;
  }
}
