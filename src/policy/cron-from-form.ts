// Turns the schedule form's answers, in English or Chinese, into a cron pattern.
import { Cron } from "croner";
import { cronPattern } from "../config/time-fields.ts";
import { MINUTE } from "../lib/clock.ts";

export const SHORTEST_GAP_MINUTES = 15;
const LONGEST_ANSWER = 500;

export type Answers = Record<"often" | "days" | "time" | "cron", string>;

export type Faults = {
  often?: "chooseOften";
  days?: "badWeekdays" | "badMonthDays" | "needlessDays";
  time?: "badTime" | "mixedMinutes";
  cron?: "badCron" | "tooOften";
};

export function cronFromForm(answers: Answers): { cron: string } | { faults: Faults } {
  if (answers.cron.length > LONGEST_ANSWER) return { faults: { cron: "badCron" } };
  if (answers.time.length > LONGEST_ANSWER) return { faults: { time: "badTime" } };
  if (answers.days.length > LONGEST_ANSWER)
    return { faults: { days: answers.often === "monthly" ? "badMonthDays" : "badWeekdays" } };
  const [days = "", time = "", cron = ""] = [answers.days, answers.time, answers.cron].map((text) =>
    text.normalize("NFKC").trim().replace(/\s+/g, " "),
  );
  if (cron) {
    const fault = cronFault(cron);
    return fault ? { faults: { cron: fault } } : { cron };
  }
  const clock = readTimes(time.toLowerCase(), answers.often === "hourly");
  const calendar = readDays(days.toLowerCase(), answers.often);
  if (typeof clock === "string" && typeof calendar === "string") return { cron: `${clock} ${calendar}` };
  return {
    faults: { ...(typeof clock !== "string" && clock), ...(typeof calendar !== "string" && calendar) },
  };
}

export function cronFault(cron: string): Faults["cron"] {
  if (cron.split(" ").length > 5 || !cronPattern.safeParse(cron).success) return "badCron";
  // 100 slots span more than a day even at the shortest gap, so the gap across midnight is checked too.
  const slots = new Cron(cron, { utcOffset: 0 }).nextRuns(100, new Date(0)).map(Number);
  const isClose = (slot: number, index: number): boolean =>
    slot - (slots[index - 1] ?? -Infinity) < SHORTEST_GAP_MINUTES * MINUTE;
  return slots.some(isClose) ? "tooOften" : undefined;
}

const SEPARATOR = /\s*(?:[,;、和]|\band\b|&)\s*/;

/** The minute and the hour of a pattern. */
function readTimes(text: string, isHourly: boolean): string | Faults {
  const [, minute] = (isHourly && text.match(/^:?([0-5]?\d)?分?$/)) || [null, null];
  if (minute !== null) return `${Number(minute ?? 0)} *`;
  const times = text.split(SEPARATOR).flatMap((part) => part.split(/(?<=:\d\d) (?=\d)/).map(readTime));
  if (!times.every((time) => time !== undefined)) return { time: "badTime" };
  if (new Set(times.map(({ minute }) => minute)).size > 1) return { time: "mixedMinutes" };
  return `${times[0]?.minute} ${isHourly ? "*" : inOrder(times.map(({ hour }) => hour))}`;
}

const TIME =
  /^(凌晨|早上|上午|中午|下午|晚上)? ?(\d{1,2})(?:[:.](\d\d)|[点时](?:(\d\d?)分?|(半)|整)?)? ?(?:([ap])\.?m\.?)?$/;

function readTime(text: string): { hour: number; minute: number } | undefined {
  const [, partOfDay, hours, minutes, chineseMinutes, half, meridiem] = text.match(TIME) ?? [];
  const hour = Number(hours);
  const minute = half ? 30 : Number(minutes ?? chineseMinutes ?? 0);
  if (!(hour < 24 && minute < 60)) return undefined;
  if (!partOfDay && !meridiem) return { hour, minute };
  if (partOfDay === "中午") return hour >= 11 && hour <= 13 ? { hour, minute } : undefined;
  // Refuse times that people read differently, such as 12 in the morning or 1 at night.
  if (partOfDay === "晚上" && hour < 5) return undefined;
  if (hour === 12 && partOfDay && partOfDay !== "下午") return undefined;
  const isLate = meridiem === "p" || partOfDay === "下午" || partOfDay === "晚上";
  return hour > 12 && !isLate ? undefined : { hour: (hour % 12) + (isLate ? 12 : 0), minute };
}

/** The day, the month and the weekday of a pattern. */
function readDays(text: string, often: string): string | Faults {
  switch (often) {
    case "hourly":
    case "daily":
    case "weekdays":
      return text ? { days: "needlessDays" } : `* * ${often === "weekdays" ? "1-5" : "*"}`;
    case "weekly": {
      const days = itemsIn(text).flatMap(readWeekdays);
      return days.every((day) => day >= 0) ? `* * ${inOrder(days)}` : { days: "badWeekdays" };
    }
    case "monthly": {
      const days = itemsIn(text.replace("last day", "last")).map(readMonthDay);
      if (!days.every((day) => day >= 1)) return { days: "badMonthDays" };
      return `${inOrder(days).replace(String(LAST), "L")} * *`;
    }
    default:
      return { often: "chooseOften" };
  }
}

function itemsIn(text: string): string[] {
  return text
    .replace(/ ?(?:[-–~至到]|\bto\b) ?/g, "-")
    .split(SEPARATOR)
    .flatMap((part) => part.split(" "));
}

const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

/** One day or a range of them, with Sunday as 0. A mistake is -1. */
function readWeekdays(item: string): number[] {
  const [first = -1, last = first, ...rest] = item.split("-").map((word) => {
    const chinese = word.match(/^每?(?:周|星期|礼拜)?([日天一二三四五六])$/)?.[1];
    if (chinese) return "日一二三四五六".indexOf(chinese.replace("天", "日"));
    const start = word.replace(/(?<=day)s$|\.$/, "");
    return start.length < 2 ? -1 : WEEKDAYS.findIndex((name) => name.startsWith(start));
  });
  if (first < 0 || last < 0 || rest.length > 0) return [-1];
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7);
}

/** Stands for a month's last day. */
const LAST = 99;

/** A day of the month, or 0 if the text is not one. */
function readMonthDay(item: string): number {
  if (/^(last|月底|月末|最后一天)$/.test(item)) return LAST;
  const day = Number(item.match(/^(\d\d?)(?:st|nd|rd|th|[号日.])?$/)?.[1]);
  return day <= 31 ? day : 0;
}

function inOrder(numbers: number[]): string {
  return [...new Set(numbers)].sort((a, b) => a - b).join();
}
