// The shapes of what the API is sent.
import type { Context } from "hono";
import { z } from "zod";
import { explainIssues, section } from "../config/fields.ts";
import { modelRef } from "../config/providers.ts";
import type { Decision } from "../inbox/actions.ts";
import { LARGEST_FILE_BYTES, MIB, readAtMost, sizeText } from "../lib/files.ts";
import { DEEPEST_JSON, isTooDeep, quoteLongNumbers, tryParseJson } from "../lib/json.ts";
import { STATS_DAYS } from "../operations/stats.ts";
import { Refusal } from "../words/refusal.ts";

/** Many clients write an absent field as null. */
export const absentOr = <T>(schema: z.ZodType<T>) =>
  schema.nullish().transform((value) => value ?? undefined);

const person = absentOr(z.string());

export const personBody = section({ person });

export const pauseBody = section({ reason: absentOr(z.string()), person });

export const runBody = section({
  skill: z.string(),
  input: absentOr(z.unknown()),
  shadow: absentOr(z.boolean()).describe("Makes it a trial, which changes nothing."),
  model: absentOr(modelRef).describe("For a trial: another model, as provider:name."),
  at: absentOr(z.string()).describe("For a trial: the time that it is told, such as 2026-06-05 09:00."),
  person,
}).refine(
  ({ shadow, model, at }) => shadow || (model === undefined && at === undefined),
  "Only a trial takes model or at. Add shadow: true.",
);

export const decisionBody = section({
  type: z.enum(["approve", "edit", "reject", "respond", "happened", "not-happened", "rerun", "stop"]),
  args: absentOr(z.record(z.string(), z.unknown())),
  message: absentOr(z.string()),
  remember: absentOr(z.boolean()).describe(
    "Keep the message as guidance for the skill. Only the run's owner can.",
  ),
  person,
}).transform(({ type, args, message, ...rest }, context): { decision: Decision } & typeof rest => {
  if (type === "edit" && args) return { decision: { type, args, message }, ...rest };
  if (type !== "edit" && !args) return { decision: { type, message }, ...rest };
  // An approval that came with other arguments must not run the old ones.
  context.addIssue(
    args
      ? `Only an edit takes args, and this is ${type}.`
      : "An edit needs args: all of the call's arguments.",
  );
  return z.NEVER;
});

export const position = z
  .string()
  .regex(/^\d{1,15}$/, "Use a value that Intray gave you")
  .transform(Number)
  .optional();

const wholeNumber = (most: number) =>
  z
    .string()
    .regex(/^\d+$/, "Expected a number")
    .describe(`From 1 to ${most}.`)
    .transform(Number)
    .pipe(z.number().min(1).max(most));

export const ratingBody = section({ useful: z.boolean(), person });

export const statsQuery = section({
  skill: z.string().optional(),
  days: wholeNumber(STATS_DAYS.most).optional(),
  person,
});

export const inboxQuery = section({
  box: z.enum(["action", "unread", "all"]).default("action"),
  limit: wholeNumber(500).default(50),
  cursor: position,
  q: z.string().max(200).optional(),
  person,
});

export function bearerToken(c: Context): string | undefined {
  return c.req.header("Authorization")?.match(/^Bearer +(.+)$/i)?.[1];
}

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
  const text = (await readBody(c)).trim() || "{}";
  const body = tryParseJson(text);
  if (body === undefined) throw new Refusal("malformed", "The body is not valid JSON.");
  if (isTooDeep(body)) throw new Refusal("invalid", `The body nests more than ${DEEPEST_JSON} levels deep.`);
  if (quoteLongNumbers(text) !== text)
    throw new Refusal("invalid", "A number has too many digits to keep exactly. Send it as a string.");
  return parse(schema, body);
}

const LARGEST_BODY_BYTES = MIB;

async function readBody(c: Context): Promise<string> {
  return new TextDecoder().decode(await readBytes(c));
}

/** Stops reading at the limit, whether or not a length was declared. */
export async function readBytes(c: Context, most = LARGEST_BODY_BYTES): Promise<Buffer> {
  const chunks = c.req.raw.body?.values({ preventCancel: true });
  const bytes = chunks ? await readAtMost(chunks, most) : Buffer.alloc(0);
  if (!bytes) throw new Refusal("too_large", `A request's body is limited to ${sizeText(most)}.`);
  return bytes;
}

/** What a browser posts, with or without files. */
export async function readForm(c: Context): Promise<[fields: URLSearchParams, files: File[]]> {
  const type = c.req.header("Content-Type") ?? "";
  if (!type.startsWith("multipart/form-data")) return [new URLSearchParams(await readBody(c)), []];
  const body = await readBytes(c, LARGEST_FILE_BYTES + LARGEST_BODY_BYTES);
  const form = await new Response(body, { headers: { "Content-Type": type } }).formData().catch(() => {
    throw new Refusal("malformed", "The form could not be read.");
  });
  const fields = new URLSearchParams();
  const files = [] as File[];
  for (const [name, value] of form) {
    if (typeof value === "string") fields.append(name, value);
    // An input that was left empty is sent as a file with no name.
    else if (value.name) files.push(value);
  }
  return [fields, files];
}
