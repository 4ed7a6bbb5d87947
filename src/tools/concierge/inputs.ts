// What the concierge's tools take. Times are plain fields, so that a person can read and edit what a model proposed.
import { z } from "zod";
import { deliver, report } from "../../config/triggers.ts";

const FILLED_IN = "Leave it out: it is filled in for you";
const MOMENT = 'A date and a time on the person\'s own clock, such as "2027-01-08 09:00"';

export const OFTEN = ["daily", "weekdays", "weekly", "monthly", "hourly"] as const;

const timing = z
  .object({
    often: z.enum(OFTEN).describe("For a schedule that repeats. weekdays is Monday to Friday"),
    days: z.string().describe('Only for weekly, such as "Mon, Thu", or monthly, such as "1, 15, last"'),
    time: z.string().describe('With often, on the person\'s own clock, such as "08:00" or "09:30, 17:30"'),
    cron: z.string().describe("In place of often, days and time, only for what they cannot say"),
    at: z.string().describe(`In place of all those, for a schedule that runs once. ${MOMENT}`),
    timezone: z.string().describe(FILLED_IN),
  })
  .partial();

const input = z.string().describe("All that the skill needs to know: it sees nothing of this conversation");
const delivery = deliver.describe("now sends its letter when it is ready; digest keeps it for the digest");
const reporting = report.describe(
  "always for a brief or a summary; changes to stay silent if nothing is new",
);

/** A schedule as it was when a change to it was proposed. The card shows it, and the change holds only for it. */
const was = z.object({
  skill: z.string(),
  input: z.string(),
  cron: z.string().optional(),
  at: z.string().optional(),
  timezone: z.string(),
});

const existing = z.object({
  name: z.string().describe("As list_schedules gives it"),
  was: was.optional().describe(FILLED_IN),
});

export const INPUTS = {
  list_skills: z.object({}),
  start_skill: z.object({ skill: z.string(), input: input.default("") }),
  list_runs: z
    .object({
      since: z
        .string()
        .describe('A day such as "2027-01-07", or a day and a time, on the person\'s own clock'),
      until: z.string().describe("The same. A day without a time includes all of it"),
      words: z.string().min(1).max(200).describe("Only runs that hold all these words"),
      skill: z.string(),
    })
    .partial(),
  read_run: z.object({ id: z.string() }),
  list_schedules: z.object({}),
  read_settings: z.object({}),
  add_schedule: z.object({
    skill: z.string(),
    input: input.default(""),
    ...timing.shape,
    deliver: delivery.default("now"),
    report: reporting.default("always"),
  }),
  add_reminder: z.object({
    text: z.string().min(1).max(1000).describe("What to remind them of, understandable by itself"),
    at: z.string().describe(MOMENT),
    unless: z
      .string()
      .max(1500)
      .optional()
      .describe(
        "What would make the reminder needless, and exactly where to look: which channel, thread or run",
      ),
    timezone: timing.shape.timezone,
  }),
  change_schedule: existing.extend({
    skill: z.string().optional(),
    input: input.optional(),
    ...timing.shape,
    deliver: delivery.optional(),
    report: reporting.optional(),
  }),
  pause_schedule: existing,
  resume_schedule: existing,
  remove_schedule: existing,
  change_settings: z
    .object({
      digestAt: z.string().describe('Such as "08:30"'),
      quiet: z.string().describe('Quiet hours, such as "22:00-08:00", or "none"'),
      pingsPerDay: z.union([z.int(), z.string()]).describe('A whole number, or "unlimited"'),
      timezone: z.string().describe('Such as "Asia/Shanghai"'),
      locale: z.enum(["en", "zh"]),
    })
    .partial(),
};

export type ToolName = keyof typeof INPUTS;
export type Input<Name extends ToolName> = z.infer<(typeof INPUTS)[Name]>;
export type Timing = z.infer<typeof timing>;
export type FormerSchedule = z.infer<typeof was>;
