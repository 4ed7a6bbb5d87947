// The shape of one entry under `triggers`.

import { z } from "zod";
import { HOUR } from "../lib/clock.ts";
import { isObject } from "../lib/json.ts";
import { didYouMean } from "../lib/nearest.ts";
import { asTemplate, isOneExpression, namesUsedIn, templateFault } from "../lib/templates.ts";
import { eventSourceOf } from "./event-sources.ts";
import { duration, oneOrMore, orInShort, readAs, readDuration, section, textOrDigits } from "./fields.ts";
import { EVENT_LABELS } from "./label-fields.ts";
import { TIMEOUTS } from "./limits.ts";
import { mailbox } from "./mail.ts";
import { cronPattern, dateAndTime, timeZone } from "./time-fields.ts";

const EVENT_NAMES = ["input", "headers", "payload"];

function checkTemplate(template: string, context: z.RefinementCtx): void {
  const fault = templateFault(template);
  if (fault) {
    context.addIssue(`Bad template: ${fault}`);
    return;
  }
  // An unknown name reads as nil, and would filter out every event without a word.
  const [stray] = namesUsedIn(template).find(([root = ""]) => !EVENT_NAMES.includes(root)) ?? [];
  if (stray)
    context.addIssue(
      `There is nothing called "${stray}".${didYouMean(stray, EVENT_NAMES) || ` Write input.${stray} for a field, or '${stray}' for the word.`}`,
    );
}

const IN_QUOTES = 'Write a template in quotes, such as "{{ input.id }}"';

/** With or without its braces. */
const template = z.string(IN_QUOTES).transform(asTemplate).superRefine(checkTemplate);
const expression = template.refine(
  isOneExpression,
  "Write it as one expression, such as input.status == 'firing'",
);

const headerName = z
  .string()
  .regex(/^[\w-]+$/, "Expected the name of a header")
  .toLowerCase();

const webhook = section({
  secret: textOrDigits(z.string().min(1, "Give it a long random value")),
  header: headerName.optional(),
  idHeader: headerName.optional(),
  status: z.literal([200, 202]).default(202),
  perMinute: z.int().min(1).default(2000),
});

/** `true` takes the defaults, and `false` turns it off. */
function switchable<Shape extends z.ZodType>(shape: Shape) {
  return orInShort(
    ["boolean"],
    (value) => (value === true ? {} : value === false ? undefined : value),
    shape.optional(),
  ).optional();
}

const wait = duration.refine((ms) => ms > 0 && ms <= 24 * HOUR, "Wait from 1s to 24h");

const INTAKE = {
  if: expression.optional(),
  each: expression.optional(),
  resolves: expression.optional(),
  dedupe: switchable(
    section({ key: template.optional(), cooldown: duration.default(HOUR), wait: wait.optional() }),
  ),
  group: orInShort(
    ["string"],
    (value) => (isObject(value) ? value : { wait: value }),
    section({ wait, by: template.optional() }),
  ).optional(),
  redact: switchable(
    section({ keep: oneOrMore(z.string()).default([]), drop: oneOrMore(z.string()).default([]) }),
  ),
};

export const deliver = z.enum(["digest", "now"]);
export const report = z.enum(["changes", "always"]);

const SCHEDULE = {
  cron: cronPattern.optional(),
  at: dateAndTime.optional(),
  timezone: timeZone.optional(),
  input: z.unknown().optional(),
  /** The longest lateness, in milliseconds, at which a missed slot still runs. */
  catchUp: readAs("true, false or a duration such as 2h", (value) => {
    if (typeof value === "boolean") return value ? Infinity : 0;
    return readDuration(value);
  }).optional(),
  overlap: z.enum(["skip", "replace", "allow"]).optional(),
  report: report.optional(),
};

export const SCHEDULE_DEFAULTS = { catchUp: Infinity, overlap: "skip", report: "changes" } as const;

/** Who is told of its runs, and how soon. A client has these too. */
export const TELLING = {
  channel: z
    .string()
    .regex(
      /^([CG][A-Z0-9_]+|oc_\w+)$/,
      "Expected the ID of a Slack channel (C012AB3CD) or of a Feishu group (oc_…), not its name",
    )
    .optional(),
  approvers: oneOrMore(z.string()).default([]),
  urgent: z.boolean().default(false),
  deliver: deliver.default("digest"),
  ...TIMEOUTS,
};

export const trigger = section({
  skill: z.string(),
  owner: z.string().optional(),
  ...SCHEDULE,
  webhook: webhook.optional(),
  mail: mailbox.optional(),
  ...INTAKE,
  ...TELLING,
  vars: z.record(z.string(), z.unknown()).optional(),
  ...EVENT_LABELS,
})
  .superRefine((written, context) => {
    const complain = (key: string, message: string): void =>
      context.addIssue({ code: "custom", path: [key], message });
    const takesEvents = eventSourceOf(written) !== undefined;
    if (!written.cron && !written.at && !takesEvents)
      return context.addIssue("Say what starts it: cron, at, webhook or mail.");
    if (written.cron && written.at)
      complain("at", "Give cron for a schedule that repeats, or at for one that runs once.");
    if (written.webhook && written.mail)
      complain("mail", "This is a webhook. Make the mailbox a trigger of its own.");
    const [kind, others] = takesEvents ? ["schedule", SCHEDULE] : ["webhook or a mailbox", INTAKE];
    for (const [key, value] of Object.entries(written)) {
      if (key in others && value !== undefined)
        complain(key, `This is for a ${kind}. Remove it, or make that a trigger of its own.`);
    }
    if (written.group && written.dedupe?.wait)
      complain("dedupe", "A group has a wait of its own. Remove the one under dedupe.");
    if (written.resolves && !written.dedupe?.key)
      complain("resolves", "Give dedupe a key, which says what has been resolved.");
  })
  .transform(({ catchUp, overlap, report, ...rest }) => ({
    ...rest,
    catchUp: catchUp ?? SCHEDULE_DEFAULTS.catchUp,
    overlap: overlap ?? SCHEDULE_DEFAULTS.overlap,
    report: report ?? SCHEDULE_DEFAULTS.report,
  }));
