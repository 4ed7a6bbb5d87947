// The shape of one entry under `rules`.

import { z } from "zod";
import { matchesGlob } from "../lib/glob.ts";
import { canonicalJson, isObject } from "../lib/json.ts";
import { isNumeral } from "../lib/numerals.ts";
import { either } from "../lib/text.ts";
import { CLIENT_TOOL } from "./clients.ts";
import { oneOrMore, orInShort, section } from "./fields.ts";
import { CALL_LABELS } from "./label-fields.ts";
import { BUILTIN_NAMES } from "./reach.ts";

const globs = oneOrMore(
  z.union([z.string(), z.number(), z.boolean()], 'Expected a pattern such as "prod*"').transform(String),
).refine((list) => list.length > 0, "List at least one");

const tests = section({
  is: globs.optional(),
  not: globs.optional(),
  gt: z.number().optional(),
  lt: z.number().optional(),
  abs: section({ gt: z.number().optional(), lt: z.number().optional() })
    .refine((given) => Object.keys(given).length > 0, "Give gt or lt")
    .optional(),
});

export type Condition = z.infer<typeof tests>;

export function isInRange({ gt, lt, abs }: Condition, number: number): boolean {
  const isBetween = (gt === undefined || number > gt) && (lt === undefined || number < lt);
  return isBetween && (!abs || isInRange(abs, Math.abs(number)));
}

const condition = orInShort(
  ["string", "number", "boolean", "array"],
  (value) => (isObject(value) ? value : { is: value }),
  tests
    .refine((given) => Object.keys(given).length > 0, "Give a pattern, or gt, lt, abs or not")
    .superRefine((given, context) => {
      const fault = whyNeverMet(given);
      if (fault) context.addIssue(fault);
    }),
);

/** A deny that nothing can meet would look like a guard, and be none. */
function whyNeverMet(condition: Condition): string | undefined {
  const { is = [], not = [], gt = -Infinity, lt = Infinity, abs } = condition;
  if (gt >= lt) {
    const cure = gt === -lt ? `{ abs: { gt: ${gt} } }` : "one rule with gt and another with lt";
    return `No number is both above ${gt} and below ${lt}. For either of the two, write ${cure}.`;
  }
  const { gt: least = -Infinity, lt: most = Infinity } = abs ?? {};
  if (Math.max(least, 0, gt, -lt) >= Math.min(most, Math.max(-gt, lt)))
    return "No number meets this. abs is a number without its sign, so it is never below zero.";
  for (const pattern of [...is, ...not]) {
    const [, sign, bound] = pattern.match(/^([<>])=? *(-?\d[\d.]*)$/) ?? [];
    if (sign)
      return `"${pattern}" is a pattern, and matches only that text. To compare, write { ${sign === ">" ? "gt" : "lt"}: ${bound} }.`;
  }
  const causes = is.map((pattern) => {
    // A ? stands for one character, so it cannot stand for the * of another pattern.
    const wider = not.find(
      (other) =>
        other === pattern || (matchesGlob(other, pattern) && !(other.includes("?") && pattern.includes("*"))),
    );
    if (wider !== undefined) return `"${pattern}" is ruled out by not: "${wider}"`;
    const isOutside = isNumeral(pattern) && !isInRange(condition, Number(pattern));
    return isOutside ? `${pattern} is ruled out by gt or lt` : undefined;
  });
  return causes.length > 0 && causes.every(Boolean) ? `No value can meet this: ${causes[0]}.` : undefined;
}

const toolPattern = z.string().superRefine((pattern, context) => {
  if (/^(\*|(mcp|api):(\*|[^:*]+:([^*]+\*?|\*)))$/.test(pattern) || CLIENT_TOOL.test(pattern)) return;
  const builtins = BUILTIN_NAMES.map((name) => `builtin:${name}`);
  if (pattern === "builtin:*" || builtins.includes(pattern)) return;
  context.addIssue(
    pattern.startsWith("builtin:")
      ? `A rule can name ${either(builtins)}`
      : "Write mcp:<server>:<tool>, api:<name>:<operation> or client:<tool>, which may end in *, builtin:<name>, or * for every tool",
  );
});

export const rule = section({
  tool: toolPattern.default("*"),
  skill: globs.optional(),
  args: z.record(z.string(), condition).default({}),
  deny: z
    .string("Write the reason that the model is given")
    .trim()
    .min(1, "Write the reason that the model is given")
    .optional(),
  risk: z.enum(["low", "medium", "high"]).optional(),
  approvers: oneOrMore(z.string())
    .refine((list) => list.length > 0, "List at least one")
    .optional(),
  approvals: z.int().min(1, "Ask for at least 1").optional(),
  selfApproval: z.boolean().optional(),
  effect: z.literal("none").optional(),
  ...CALL_LABELS,
})
  .superRefine(({ deny, risk, approvers, approvals, selfApproval, effect, title, link }, context) => {
    if (!approvers && (approvals !== undefined || selfApproval !== undefined))
      context.addIssue("Say who may approve: give this rule approvers.");
    else if (!(deny || risk || approvers || effect || title || link))
      context.addIssue("This rule does nothing. Give it deny, risk, approvers, effect, title or link.");
    if (deny && (risk || approvers || effect))
      context.addIssue("A call that is denied has no risk or approvers. Make it two rules.");
    if (approvers && risk === "low")
      context.addIssue("A low risk asks nobody, so its approvers would never be asked.");
  })
  .transform(({ title, link, ...written }) => ({
    ...written,
    ...(title && { title }),
    ...(link && { link }),
    risk: written.risk ?? (written.approvers && ("high" as const)),
    ...(written.selfApproval === false && { approvals: written.approvals ?? 1 }),
    /** Names it in the audit log and in trust, wherever it stands in the list, and however its cards are labelled. */
    text: canonicalJson(written),
  }));

export type Rule = z.infer<typeof rule>;
