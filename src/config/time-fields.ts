import { Cron } from "croner";
import { DateTime, IANAZone } from "luxon";
import { z } from "zod";
import { messageOf } from "../lib/errors.ts";
import { didYouMean } from "../lib/nearest.ts";
import { dialectFault } from "./cron-dialects.ts";
import { readAs } from "./fields.ts";

/** Minutes after midnight. */
function readClockTime(value: unknown): number | undefined {
  const [, hour, minute] =
    String(value)
      .normalize("NFKC")
      .match(/^\s*([01]?\d|2[0-3]):([0-5]\d)\s*$/) ?? [];
  return hour === undefined ? undefined : Number(hour) * 60 + Number(minute);
}

export const clockTime = readAs('a time such as "09:00"', readClockTime);

export const quietHours = readAs('two different times such as "22:00-08:00", or false', (value) => {
  if (value === false) return false;
  const [from, until, ...rest] = String(value)
    .split(/[-–—~～]/)
    .map(readClockTime);
  if (from === undefined || until === undefined || from === until || rest.length > 0) return undefined;
  return { from, until };
});

/** A moment such as `2027-01-04 10:00`. Unless it has an offset, it is on the clocks of `zone`. Undefined if it is none. */
export function readMoment(text: string, zone: string): number | undefined {
  const [, day, hour = "", rest] =
    text
      .normalize("NFKC")
      .trim()
      .match(/^(\d{4}-\d\d-\d\d)[ T]+(\d\d?)(:\d\d.*)$/) ?? [];
  const moment = DateTime.fromISO(`${day}T${hour.padStart(2, "0")}${rest}`, { zone });
  return moment.isValid ? moment.toMillis() : undefined;
}

export const dateAndTime = readAs('a date and a time such as "2027-01-04 10:00"', (value) =>
  typeof value === "string" && readMoment(value, "UTC") !== undefined ? value : undefined,
);

const OFFSET = /^(?:UTC|GMT)?\s*([+-])0?(\d{1,2})(?::?00)?$/i;

export const timeZone = z.string().superRefine((zone, context) => {
  // Node accepts some abbreviations, and reads CST as Chicago's even in Shanghai.
  if (zone === "UTC" || (zone.includes("/") && IANAZone.create(zone).isValid)) return;
  context.addIssue(`"${zone}" is not a time zone name.${suggestZone(zone)}`);
});

function suggestZone(zone: string): string {
  if (zone.toUpperCase() === "CST")
    return " It can mean Asia/Shanghai or America/Chicago: write the one you mean.";
  if (/beijing|peking|北京|中国/i.test(zone)) return " China's is Asia/Shanghai.";
  const [, sign, hours] = zone.match(OFFSET) ?? [];
  if (sign === "+" && hours === "8") return " Name a city, such as Asia/Shanghai or Asia/Singapore.";
  const zones = Intl.supportedValuesOf("timeZone");
  const city = zones.find((name) =>
    name.toLowerCase().endsWith(`/${zone.toLowerCase().replaceAll(" ", "_")}`),
  );
  return didYouMean(city ?? zone, zones) || " Name a region and a city, such as Europe/Berlin.";
}

export const cronPattern = z.string().superRefine((pattern, context) => {
  const fault = dialectFault(pattern) ?? cronFault(pattern);
  if (fault) context.addIssue(fault);
});

function cronFault(pattern: string): string | undefined {
  const form = 'Write minute, hour, day, month and weekday, such as "0 9 * * 1-5".';
  // croner would take a date, which has a colon, for a one-off.
  if (pattern.includes(":") || pattern.trim().split(/\s+/).length > 6)
    return `This is not a cron pattern. ${form}`;
  try {
    if (new Cron(pattern, { timezone: "UTC" }).nextRun(new Date(0))) return undefined;
    return `"${pattern}" never happens: that month has no such day. For a month's last day, write L as the day.`;
  } catch (error) {
    return `${messageOf(error).replace(/^CronPattern: |\.$/g, "")}. ${form}`;
  }
}
