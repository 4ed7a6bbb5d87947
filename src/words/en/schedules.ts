import { english } from "croner";
import { count, figure } from "../../lib/text.ts";

const ORDINAL_SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };

export const schedules = {
  title: "Schedules",
  none: "There are no schedules.",
  add: "Add a schedule",
  runNow: "Run now",
  pause: "Pause",
  resume: "Resume",
  remove: "Remove",
  paused: (name: string) => `${name} (paused)`,
  next: (times: string, zone: string) => `Next: ${times} (${zone})`,
  runs: (skill: string, owner: string, input: string) =>
    `Runs ${skill} for ${owner}${input ? `: ${input}` : "."}`,
  deliversNow: "Its letter is sent as soon as it is ready",
  reportsAlways: "It reports in full every time",
  fromFile: "It is in intray.yaml, and can be changed or removed only there.",
  gone: "This schedule no longer exists.",
  done: {
    add: (name: string) => `Added ${name}.`,
    update: (name: string) => `Updated ${name}.`,
    run: (name: string) => `Started ${name} by hand.`,
    pause: (name: string) => `Paused ${name}.`,
    resume: (name: string) => `Resumed ${name}.`,
    remove: (name: string) => `Removed ${name}.`,
  },
  restored: (name: string) => `${name} is back.`,
  hasTwin: (name: string, isPaused: boolean) =>
    `Nothing was added: ${name} already does this${isPaused ? ", and is paused. Resume it to have it run" : ""}.`,
  changedBy: {
    restore: (person: string) => `${person} brought this schedule back.`,
    pause: (person: string) => `${person} paused this schedule.`,
    resume: (person: string) => `${person} resumed this schedule.`,
    remove: (person: string) => `${person} removed this schedule.`,
  },
  newLetters: (amount: number) => count(amount, "new letter"),
  moreInDigest: (amount: number) => `${figure(amount)} more will be in the next digest.`,

  inZone: (zone: string) => `Times are in ${zone}.`,
  fields: {
    input: { label: "Input", hint: "What the skill is given each time." },
    often: { label: "How often" },
    days: {
      label: "Days",
      hint: "Only for every week, such as Mon, Thu, or every month, such as 1, 15, last.",
    },
    time: { label: "Time", hint: "Such as 09:00, or 09:00, 17:00. For every hour, only the minutes count." },
    cron: {
      label: "Cron",
      hint: "If you know cron, a pattern here takes the place of the three fields above.",
    },
    deliver: {
      label: "Send its letter",
      hint: "A letter that is sent at once uses none of your pings. In quiet hours it waits until they end.",
    },
    report: { label: "What to report", hint: "For a daily brief, choose everything." },
  },
  deliver: { digest: "In my digest", now: "As soon as it is ready" },
  report: { changes: "Only what has changed", always: "Everything, every time" },
  often: {
    daily: "Every day",
    weekdays: "Monday to Friday",
    weekly: "Every week",
    monthly: "Every month",
    hourly: "Every hour",
  },
  faults: {
    chooseOften: "Choose one of the options.",
    badWeekdays: "Name the days of the week, such as Mon, Thu or Mon-Wed.",
    badMonthDays: "Give days of the month from 1 to 31, or last, such as 1, 15.",
    needlessDays: "Days are for every week or every month. Choose one of those, or leave this empty.",
    badTime: "Give a time such as 09:00 or 17:30.",
    mixedMinutes:
      "Several times need the same minutes, such as 09:30, 17:30. Add a second schedule for the other.",
    badCron: "Write minute, hour, day, month and weekday, such as 0 9 * * 1-5, for a date that exists.",
  },
  tooOften: (minutes: number) => `Runs must be at least ${count(minutes, "minute")} apart.`,
  tooMany: (most: number) =>
    `You have added ${count(most, "schedule")}, which is the limit. Remove one first.`,
  longInput: (most: number) => `Use at most ${figure(most)} characters.`,

  everyMinutes: (step: number) => (step === 1 ? "Every minute" : `Every ${step} minutes`),
  hourly: (minute: number) => (minute ? `Every hour, at ${minute} past` : "Every hour, on the hour"),
  daily: (times: string) => `Every day at ${times}`,
  weekdays: (times: string) => `Monday to Friday at ${times}`,
  once: (time: string) => `Once, on ${time}`,
  badTime: "Write a date and a time, such as 2027-01-04 10:00.",
  timeHasPassed: "That time has passed.",
  weekly: (days: string, times: string) => `Every ${days} at ${times}`,
  monthly: (days: string, times: string) => `On the ${days} of every month at ${times}`,
  monthDay: (day: number) =>
    day + (ORDINAL_SUFFIXES[new Intl.PluralRules("en", { type: "ordinal" }).select(day)] ?? "th"),
  lastDay: "last day",
  /** For the patterns that the words above do not cover. */
  cron: english,
};
