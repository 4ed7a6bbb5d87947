// Holidays and make-up workdays: how they are written, and their limits.

import { DateTime } from "luxon";
import { z } from "zod";
import { oneOrMore } from "./fields.ts";

/** These bound how far policy/calendar.ts has to look for a working day. */
const MOST_ENTRIES = 500;
const MOST_HOLIDAYS = 1000;
const LONGEST_RANGE_DAYS = 366;

/** Both days are included. They are ISO dates, which sort as text. */
export interface DayRange {
  from: string;
  to: string;
}

const dayOf = (date: string): DateTime => DateTime.fromISO(date, { zone: "UTC" });
const lengthOf = ({ from, to }: DayRange): number => dayOf(to).diff(dayOf(from), "days").days + 1;

function faultOf(written: string, range: DayRange): string | undefined {
  const { from, to } = range;
  if (!from)
    return `Expected a date such as 2027-02-05, or a range such as 2027-02-05..2027-02-12, but found ${written}.`;
  const unreal = [from, to].find((date) => !dayOf(date).isValid);
  if (unreal) return `There is no such day as ${unreal}.`;
  if (to < from) return `This range ends before it starts. Write ${to}..${from}.`;
  return lengthOf(range) > LONGEST_RANGE_DAYS ? `A range has at most ${LONGEST_RANGE_DAYS} days.` : undefined;
}

const dayRange = z
  .unknown()
  .describe("Write a date such as 2027-02-05, or a range such as 2027-02-05..2027-02-12.")
  .transform((value, context): DayRange => {
    const text = typeof value === "string" ? value.trim() : "";
    const [, from = "", to = from] = text.match(/^(\d{4}-\d\d-\d\d)(?: *\.\. *(\d{4}-\d\d-\d\d))?$/) ?? [];
    const fault = faultOf(JSON.stringify(value ?? null).slice(0, 60), { from, to });
    if (fault) context.addIssue(fault);
    return fault ? z.NEVER : { from, to };
  });

export const workdays = oneOrMore(dayRange).refine(
  (ranges) => ranges.length <= MOST_ENTRIES,
  `List at most ${MOST_ENTRIES} dates and ranges`,
);

export const holidays = workdays.refine(
  (ranges) => ranges.reduce((days, range) => days + lengthOf(range), 0) <= MOST_HOLIDAYS,
  "List at most 1,000 days. Remove those that have passed",
);

export function includesDay(ranges: DayRange[] | undefined, date: string): boolean {
  return ranges?.some(({ from, to }) => from <= date && date <= to) ?? false;
}

export function refuseDaysInBothLists(
  lists: { holidays?: DayRange[] | undefined; workdays?: DayRange[] | undefined },
  context: z.RefinementCtx,
): void {
  for (const [index, { from, to }] of (lists.workdays ?? []).entries()) {
    const clash = lists.holidays?.find((holiday) => holiday.from <= to && from <= holiday.to);
    if (!clash) continue;
    const [, firstInBoth] = [clash.from, from].sort();
    const message = `${firstInBoth} is a holiday too. Take it out of one of the lists.`;
    context.addIssue({ code: "custom", path: ["workdays", index], message });
  }
}
