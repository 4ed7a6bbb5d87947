// The shape of intray.yaml.

import { z } from "zod";
import { DAY, MINUTE, NEVER, WEEKDAYS } from "../lib/clock.ts";
import { apis } from "./apis.ts";
import { client } from "./clients.ts";
import { holidays, refuseDaysInBothLists, workdays } from "./days-off.ts";
import { duration, oneOrMore, readAs, readDuration, section, webAddress } from "./fields.ts";
import { CAPS } from "./limits.ts";
import { smtp } from "./mail.ts";
import { modelRef, providers } from "./providers.ts";
import { repo } from "./repos.ts";
import { rule } from "./rules.ts";
import { names, rota } from "./teams.ts";
import { clockTime, quietHours, timeZone } from "./time-fields.ts";
import { trigger } from "./triggers.ts";

export const listenAddress = readAs("a host and port such as 127.0.0.1:7463", (value) => {
  const [, host = "127.0.0.1", port] = String(value).match(/^(?:(\[[\da-f:]+\]|[\w.-]+):)?(\d{1,5})$/i) ?? [];
  return port && Number(port) < 65_536 ? { host: host.replace(/[[\]]/g, ""), port: Number(port) } : undefined;
});

/** A login's code comes back to it, so it must not be readable on the way. */
const publicUrl = readAs("an https:// address with no path, such as https://intray.example.com", (value) => {
  const url = URL.parse(String(value));
  return url?.protocol === "https:" && url.href === `${url.origin}/` ? url.origin : undefined;
});

export const personId = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u, "Use up to 64 letters, digits, - _ or .");

export const attention = section({
  pingsPerDay: readAs("a whole number, or unlimited", (value) => {
    if (value === "unlimited") return Infinity;
    return typeof value === "number" && Number.isInteger(value) && value >= 0 ? value : undefined;
  }),
  gap: duration,
  quiet: quietHours,
  batchAt: oneOrMore(clockTime),
  digestAt: clockTime,
  days: z.array(z.enum(WEEKDAYS)).min(1, "List at least one day"),
  holidays: holidays.optional(),
  workdays: workdays.optional(),
});

const attentionSettings = attention.partial().superRefine(refuseDaysInBothLists).default({});

/** Clock times are minutes after the person's midnight; `gap` is milliseconds. */
export type Attention = z.infer<typeof attention>;

export const DEFAULT_ATTENTION: Attention = {
  pingsPerDay: 3,
  gap: 30 * MINUTE,
  quiet: { from: 22 * 60, until: 8 * 60 },
  batchAt: [15 * 60],
  digestAt: 9 * 60,
  days: [...WEEKDAYS],
};

const person = section({
  slack: z
    .string()
    .regex(
      /^[UW][A-Z0-9_]+$/,
      "Expected a member ID such as U012AB3CD: open the profile, then ⋮, Copy member ID",
    )
    .optional(),
  feishu: z
    .string()
    .regex(/^ou_\w+$/, "Expected an open_id, which starts with ou_: intray setup feishu finds yours")
    .optional(),
  locale: z.enum(["en", "zh"]).default("en"),
  timezone: timeZone.optional(),
  admin: z.boolean().default(false),
  auditor: z.boolean().optional(),
  disabled: z.boolean().optional(),
  attention: attentionSettings,
  escalateTo: z.string().optional(),
  skills: oneOrMore(z.string()).optional(),
  vars: z.record(z.string(), z.unknown()).optional(),
  limits: section({ tokensPerDay: CAPS.tokensPerDay, costPerDay: CAPS.costPerDay }).partial().optional(),
});

/** What a person may set for themselves in chat. */
export const preferences = attention
  .pick({ digestAt: true, quiet: true, pingsPerDay: true })
  .extend({ timezone: timeZone, locale: z.enum(["en", "zh"]) })
  .partial();

const limits = section({
  concurrency: z.int().min(1).max(256).default(8),
  steps: CAPS.steps.default(40),
  runTime: CAPS.runTime.default(30 * MINUTE),
  tokensPerRun: CAPS.tokensPerRun.default(500_000),
  tokensPerDay: CAPS.tokensPerDay.default(5_000_000),
  costPerRun: CAPS.costPerRun.default(Infinity),
  costPerDay: CAPS.costPerDay.default(Infinity),
});

/** For a million tokens. */
const price = section({
  input: z.number().min(0),
  output: z.number().min(0),
  cachedInput: z.number().min(0).optional(),
});

const keptFor = readAs("a duration of at least 1d, or never", (value) => {
  const ms = value === "never" ? NEVER : readDuration(value);
  return ms !== undefined && ms >= DAY ? ms : undefined;
});

export const configFile = section({
  listen: listenAddress.prefault("127.0.0.1:7463"),
  publicUrl: publicUrl.optional(),
  model: modelRef.optional(),
  chat: section({ default: z.string().min(1).optional() }).prefault({}),
  providers: providers.default({}),
  smtp: smtp.optional(),
  people: z.record(personId, person).default({}),
  groups: z.record(personId, names).default({}),
  rotas: z.record(personId, rota).default({}),
  attention: attentionSettings,
  triggers: z.record(personId, trigger).default({}),
  clients: z.record(personId, client).default({}),
  limits: limits.prefault({}),
  files: section({ folders: z.array(z.string()).default([]) }).prefault({}),
  feishu: section({
    mode: z.enum(["socket", "http"]).default("socket"),
    smsAfter: duration.optional(),
    callAfter: duration.optional(),
  }).prefault({}),
  rules: z.array(rule).max(1000, "Use at most 1,000 rules").default([]),
  prices: z
    .record(
      z.string().regex(/^\w+:./, "Name the model as it is named elsewhere, such as openai:gpt-5.6-terra"),
      price,
    )
    .default({}),
  heartbeatUrl: webAddress.optional(),
  retention: section({ silent: keptFor.default(30 * DAY), transcripts: keptFor.default(90 * DAY) }).prefault(
    {},
  ),
  apis: apis.default({}),
  repos: z.record(personId, repo).default({}),
});

export type ConfigFile = z.infer<typeof configFile>;
