// The shapes of what the API answers. Fields may be added, and never removed or changed.

import { z } from "zod";
import { PART_KINDS } from "../inbox/health.ts";
import type { Stats } from "../inbox/stats.ts";
import { pause } from "./pausing.ts";

/** A later release may add to the list, so a client must not refuse other values. */
const oneOf = (...known: string[]) => z.string().describe(`Such as ${known.join(", ")}.`);

const id = z.string();
const count = z.number().min(0);
const time = z.iso.datetime();
const text = z.string();
const fields = z.record(z.string(), z.unknown());
const risk = oneOf("low", "medium", "high");
const runStatus = oneOf(
  "queued",
  "running",
  "waiting",
  "parked",
  "done",
  "silent",
  "failed",
  "expired",
  "cancelled",
);
const decision = oneOf("approve", "edit", "reject", "respond", "happened", "not-happened", "rerun", "stop");
// biome-ignore format: a list
const callState = oneOf("proposed", "asking", "cleared", "started", "done", "failed", "unknown", "happened", "rejected", "answered",
  "invalid", "refused", "shadowed", "unmade");

const attachment = z.object({ name: text, size: count, path: text.describe("Where to download it.") });

const call = z.object({
  step: count,
  tool: text,
  risk,
  state: callState,
  result: text.nullable(),
  decidedBy: id.nullable(),
  args: fields.describe("As they were run, after any edit."),
  proposedArgs: fields,
  effect: z.boolean(),
});

export const heldUp = z.object({
  actionId: id,
  runId: id,
  skill: id,
  tool: text,
  args: fields,
  expiresAt: time.nullable(),
  waitsFor: z.array(
    z.object({
      person: id,
      since: time,
      toldAt: time.nullable(),
      snoozedUntil: time.nullable(),
      awayUntil: time.nullable(),
      nudgeOnItsWay: z.boolean(),
      remindedAt: time.nullable().describe("When the last nudge reached them."),
    }),
  ),
});
export type HeldUpJson = z.infer<typeof heldUp>;

export const nudged = z.object({
  person: id,
  outcome: oneOf("now", "ping", "digest", "snoozed", "away", "unreachable", "already"),
  at: time
    .nullable()
    .describe("When it should reach them, when their snooze or absence ends, or when today's nudge did."),
  message: text,
});
export type NudgedJson = z.infer<typeof nudged>;

export const run = z.object({
  id,
  threadId: id,
  skill: id,
  owner: id,
  origin: oneOf("schedule", "webhook", "mail", "delegate", "chat", "page", "api"),
  trigger: id.nullable(),
  status: runStatus,
  text: text.nullable(),
  reason: text.nullable(),
  input: z.unknown(),
  eventCount: count.describe("How many events it stands for."),
  identity: id,
  shadow: z.boolean(),
  trial: z
    .object({ model: text.nullable(), at: time.nullable(), schedule: id.nullable() })
    .nullable()
    .describe("Null unless a person was only trying the skill. Then, what they asked to be different."),
  version: id.describe("Names the text that its skill had when it started."),
  model: text.nullable().describe("The model that it last asked, as provider:name."),
  urgent: z.boolean(),
  late: z.boolean(),
  createdAt: time,
  endedAt: time.nullable(),
  calls: z.array(call),
  actionIds: z.array(id).describe("Those that wait."),
  heldUp: z
    .array(heldUp)
    .describe("Its calls, and its delegates', that wait for someone other than its owner."),
  tally: text.nullable().describe("The counts of its calls, if it ended with work undone."),
  letterId: id.nullable(),
  attachments: z.array(attachment),
});

export const runLine = run
  .pick({ id: true, skill: true, trigger: true, status: true, late: true, createdAt: true })
  .extend({ runId: id, headline: text });

export const action = z.object({
  id,
  runId: id,
  kind: oneOf("approval", "question", "unknown"),
  skill: id,
  person: id,
  tool: text,
  risk,
  status: oneOf("waiting", "decided", "withdrawn", "expired"),
  decision: decision.nullable(),
  decidedBy: id.nullable(),
  approvals: z.array(z.object({ person: id, via: oneOf("chat", "page", "api") })),
  stillNeeded: z
    .array(z.object({ count: z.int(), among: z.array(id) }))
    .describe("Who else has to approve, where a rule has `approvals`."),
  message: text.nullable(),
  reason: text,
  args: fields,
  schema: fields.describe("The JSON Schema that an edit has to fit."),
  why: text,
  warning: text.nullable().describe("What to know before approving, such as why it is asked again."),
  allowedDecisions: z.array(decision),
  createdAt: time,
  toldAt: time.nullable(),
  overdue: z.boolean(),
  expiresAt: time.nullable(),
  preview: text.nullable(),
  repeats: z
    .object({ runId: id, state: callState, by: id.nullable(), agoMs: z.number() })
    .nullable()
    .describe("The same call, made before."),
});

const letterLine = z.object({
  id,
  runId: id,
  skill: id,
  status: runStatus,
  headline: text,
  useful: z.boolean().nullable(),
  createdAt: time,
  readAt: time.nullable(),
});

export const letter = letterLine.extend({ attachments: z.array(attachment) });

export const inbox = z.object({
  items: z.array(z.union([action, letterLine, runLine])),
  next: text.nullable().describe("The cursor of the next page."),
});

export const skill = z.object({
  id,
  name: text,
  description: text,
  ready: z.boolean(),
  reason: text.nullable(),
});

export const status = z.object({
  healthy: z.boolean().describe("No part has a fault: work can arrive, be stored, run and be told."),
  parts: z.array(
    z.object({
      kind: oneOf(...PART_KINDS),
      name: text,
      fault: z.object({ cause: text, since: time, nextStep: text }).nullable(),
    }),
  ),
  remarks: z.array(text).describe("Worth knowing, though work can go on."),
  paused: pause.nullable(),
  pausedByRestore: z.boolean().describe("It has been restored from a backup, and waits for an admin."),
  connections: z.array(
    z.object({ kind: oneOf("platform", "server", "mailbox"), name: text, fault: text.nullable() }),
  ),
  undelivered: z.array(
    z.object({ person: id, since: time, cause: text.nullable(), stillTrying: z.boolean(), actions: count }),
  ),
  spending: z.array(
    z.object({
      budget: id.nullable(),
      tokens: count,
      tokenCap: count.nullable(),
      cost: count,
      costCap: count.nullable(),
    }),
  ),
  parkedAtCaps: count,
  clients: z.array(z.object({ name: id, heardAt: time.nullable(), fault: text.nullable() })),
  triggers: z.array(
    z.object({
      name: id,
      lastRun: z.object({ id, at: time, status: runStatus }).nullable(),
      nextAt: time.nullable(),
      paused: z.boolean(),
      fault: text.nullable(),
    }),
  ),
});

const figures = z.object({
  runs: count,
  silent: count,
  steppedIn: count,
  decisions: count,
  proposals: count,
  unchanged: count,
  medianDecisionMs: count.nullable(),
  p95DecisionMs: count.nullable(),
  tokens: count,
  cost: count,
  useful: count,
  notUseful: count,
});

export const stats = z.object({
  days: count,
  timezone: text,
  total: figures,
  skills: z.array(
    figures.extend({
      skill: id,
      versions: z
        .array(figures.extend({ version: id, model: text.nullable(), since: time }))
        .describe("One for each text and model. The one that ran last comes first."),
    }),
  ),
  byDay: z.array(figures.extend({ day: z.iso.date() })),
  people: z.array(
    z.object({
      person: id,
      budget: count.nullable(),
      pings: z.array(z.object({ day: z.iso.date(), count })),
      pingsPerDay: count,
      urgentMessages: count,
      approvals: count,
      hastyApprovals: count,
      tooFast: z.boolean(),
    }),
  ),
  spending: z
    .array(z.object({ person: id, runs: count, tokens: count, cost: count }))
    .describe("By the owner of the runs. Admins and auditors get everyone's."),
}) satisfies z.ZodType<Stats>;

export const receipt = z.object({
  runs: z.array(id).describe("Those that it started or joined."),
  repeats: count,
  filtered: count,
  resolved: count,
  pending: count.describe("Events that are stored, and were still to be taken when the answer was due."),
  redelivered: z.boolean(),
});

export const problem = z.object({
  level: oneOf("error", "warning"),
  file: text,
  line: count.nullable(),
  message: text,
});

export const error = z.object({
  error: z.object({
    code: oneOf(
      "malformed",
      "unauthorized",
      "forbidden",
      "not_found",
      "closed",
      "too_large",
      "too_many",
      "invalid",
      "unavailable",
      "not_ready",
      "internal",
    ),
    message: text,
  }),
});

export type AttachmentJson = z.infer<typeof attachment>;
export type CallJson = z.infer<typeof call>;
export type RunJson = z.infer<typeof run>;
export type RunLineJson = z.infer<typeof runLine>;
export type ActionJson = z.infer<typeof action>;
export type LetterJson = z.infer<typeof letterLine>;
export type SkillJson = z.infer<typeof skill>;
export type StatusJson = z.infer<typeof status>;
