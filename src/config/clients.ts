// The shape of one entry under `clients`: an agent that runs outside Intray and uses its inbox.

import { z } from "zod";
import { DAY, HOUR } from "../lib/clock.ts";
import { duration, oneOrMore, section, textOrDigits } from "./fields.ts";
import { interruptSetting } from "./interrupt-on.ts";
import { TELLING } from "./triggers.ts";

const SERVED_TOOL = /^(mcp|api):[^:*]+:([^*]+\*?|\*)$/;
export const CLIENT_TOOL = /^client:([^*]+\*?|\*)$/;

const servedTool = z
  .string()
  .regex(SERVED_TOOL, "Write mcp:<server>:<tool> or api:<name>:<operation>, which may end in *");

const anyTool = z
  .string()
  .refine(
    (pattern) => SERVED_TOOL.test(pattern) || CLIENT_TOOL.test(pattern),
    "Write client:<tool> for one of the client's own tools, or mcp:<server>:<tool> or api:<name>:<operation> for one of Intray's",
  );

const interruptOn = z
  .record(
    anyTool,
    interruptSetting(servedTool.refine((ref) => !ref.endsWith("*"), "Name one tool, without a *")),
  )
  .superRefine((settings, context) => {
    for (const [tool, { preview }] of Object.entries(settings))
      if (preview && CLIENT_TOOL.test(tool))
        context.addIssue({
          code: "custom",
          path: [tool, "preview"],
          message: "Only a call that Intray makes can have a preview. Remove it.",
        });
  });

/** To everything that routes or tells, a client is a trigger. What only a client has is kept under `client`. */
export const client = section({
  owner: z.string().optional(),
  token: textOrDigits(z.string().regex(/^[!-~]+$/, "Give it a long random value, with no spaces")),
  /** What the gateway offers it. */
  tools: oneOrMore(servedTool).default([]),
  interruptOn: interruptOn.default({}),
  expect: duration.refine((ms) => ms > 0, "Allow at least 1s").optional(),
  perMinute: z.int().min(1).default(1200),
  outcomeWithin: duration.refine((ms) => ms > 0 && ms <= 7 * DAY, "Allow from 1s to 7d").default(HOUR),
  ...TELLING,
}).transform(({ token, tools, interruptOn, expect, perMinute, outcomeWithin, ...terms }) => ({
  ...terms,
  client: { token, tools, interruptOn, expect, perMinute, outcomeWithin },
}));

export type ClientSettings = z.infer<typeof client>["client"];
