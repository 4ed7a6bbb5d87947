// The shapes of what the API is sent.
import type { Context } from "hono";
import { z } from "zod";
import { explainIssues, section } from "../config/fields.ts";
import type { Decision } from "../inbox/decisions.ts";
import { Refusal } from "../lib/errors.ts";
import { DEEPEST_JSON, isTooDeep, tryParseJson } from "../lib/json.ts";

const person = z.string().optional();

export const personBody = section({ person });

export const runBody = section({ skill: z.string(), input: z.unknown().optional(), person });

export const decisionBody = section({
  type: z.enum(["approve", "edit", "reject", "respond", "happened", "rerun", "stop"]),
  args: z.record(z.string(), z.unknown()).optional(),
  message: z.string().optional(),
  person,
}).transform(
  ({ type, args, message, person }, context): { decision: Decision; person: string | undefined } => {
    if (type === "edit" && args) return { decision: { type, args }, person };
    if (type !== "edit" && !args) return { decision: { type, message }, person };
    // An approval that came with other arguments must not run the old ones.
    context.addIssue(
      args
        ? `Only an edit takes args, and this is ${type}.`
        : "An edit needs args: all of the call's arguments.",
    );
    return z.NEVER;
  },
);

export const position = z
  .string()
  .regex(/^\d{1,15}$/, "Use a value that Intray gave you")
  .transform(Number)
  .optional();

export const inboxQuery = section({
  box: z.enum(["action", "unread", "all"]).default("action"),
  limit: z
    .string()
    .regex(/^\d+$/, "Expected a number")
    .transform(Number)
    .pipe(z.number().min(1).max(500))
    .default(50),
  cursor: position,
  q: z.string().max(200).optional(),
  person,
});

export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  throw new Refusal(
    "invalid",
    explainIssues(result.error)
      .slice(0, 10)
      .map(({ message }) => message)
      .join(" "),
  );
}

export async function parseBody<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const body = tryParseJson((await c.req.text()).replace(/^\uFEFF/, "").trim() || "{}");
  if (body === undefined) throw new Refusal("malformed", "The body is not valid JSON.");
  if (isTooDeep(body)) throw new Refusal("invalid", `The body nests more than ${DEEPEST_JSON} levels deep.`);
  return parse(schema, body);
}
