// Between a schedule's timing and the plain fields in which it is proposed and edited.
import type { Recurrence } from "../config/config.ts";
import type { Timing } from "../tools/concierge/inputs.ts";
import { cronFromForm, type Faults } from "./cron-from-form.ts";

const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

export function recurrenceOf(timing: Timing): Recurrence | { faults: Faults } {
  const { often = "", days = "", time = "", cron = "", at } = timing;
  return at ? { at } : cronFromForm({ often, days, time, cron });
}

/** A pattern that the plain fields cannot say stays a pattern. */
export function asPlainTiming({ cron, at }: Recurrence): Timing {
  if (cron === undefined) return { at };
  const [, minute, hours = "", monthDays = "", weekdays = ""] =
    cron.match(/^(\d+) (\*|[\d,]+) (\*|[\d,L]+) \* (\*|[0-7]-[1-6]|[0-7](?:,[0-7])*)$/) ?? [];
  if (minute === undefined || (monthDays !== "*" && weekdays !== "*")) return { cron };
  const clock = (hour: string): string => `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  const isEveryDay = monthDays === "*" && weekdays === "*";
  if (hours === "*") return isEveryDay ? { often: "hourly", time: clock("0") } : { cron };
  const time = hours.split(",").map(clock).join(", ");
  if (isEveryDay) return { often: "daily", time };
  if (weekdays === "1-5") return { often: "weekdays", time };
  const listed = (days: string): string => days.replaceAll(",", ", ");
  return weekdays === "*"
    ? { often: "monthly", days: listed(monthDays.replace("L", "last")), time }
    : { often: "weekly", days: listed(weekdays.replace(/\d/g, (day) => WEEKDAYS[Number(day)] ?? day)), time };
}
