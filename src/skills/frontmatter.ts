// The shape of a SKILL.md's frontmatter.

import { z } from "zod";
import { oneOrMore, orInShort, section } from "../config/fields.ts";
import { checkTemplates, interruptSetting, templatedArgs } from "../config/interrupt-on.ts";
import { CAPS } from "../config/limits.ts";
import { modelRef } from "../config/providers.ts";
import { REACH } from "../config/reach.ts";
import { worktree } from "../config/repos.ts";
import { personId } from "../config/schema.ts";
import { stringsIn } from "../lib/json.ts";
import { asTemplate, isOneExpression } from "../lib/templates.ts";
import { ASK } from "../tools/builtins/ask.ts";
import { BUILTINS } from "../tools/builtins/index.ts";
import { matchesRef } from "../tools/tool.ts";
import { WORKTREE_TOOLS } from "../tools/worktree/index.ts";

const BUILTIN_REFS = [ASK, ...BUILTINS].map(({ ref }) => ref);

const toolPattern = z.string().superRefine((pattern, context) => {
  if (/^(mcp|api):[^:*]+:([^*]+\*?|\*)$/.test(pattern)) return;
  if (pattern.startsWith("builtin:")) {
    if (![...BUILTIN_REFS, ...WORKTREE_TOOLS.map(({ ref }) => ref)].some((ref) => matchesRef(pattern, ref)))
      context.addIssue(`Intray has no "${pattern}". It has ${BUILTIN_REFS.join(", ")}.`);
  } else if (pattern.startsWith("api:"))
    context.addIssue(`"${pattern}" is not a tool. Write api:<name>:<operation>, or api:<name>:*.`);
  else if (/^[A-Z][A-Za-z]+(\(|$)/.test(pattern)) {
    context.addIssue(`"${pattern}" is another program's tool. Name one of Intray's, or mcp:<server>:<tool>.`);
  } else {
    context.addIssue(
      `"${pattern}" is not a tool. Write mcp:<server>:<tool>, or mcp:<server>:* for all of a server's tools.`,
    );
  }
});

const oneTool = toolPattern.refine((ref) => !ref.endsWith("*"), "Name one tool, without a *");

const watchCall = section({ tool: oneTool, args: templatedArgs });

const step = section({
  id: z.string().regex(/^[\p{L}_][\p{L}\p{N}_-]*$/u, "Use letters, digits, - and _, starting with a letter"),
  tool: oneTool,
  args: templatedArgs,
  each: z
    .union(
      [z.string(), z.array(z.unknown())],
      "Write a list, or an expression such as steps.look.json.orders",
    )
    .refine(
      (list) => typeof list !== "string" || isOneExpression(asTemplate(list)),
      "Write the list as one expression, such as steps.look.json.orders",
    )
    .transform((list) => (typeof list === "string" ? asTemplate(list) : list))
    .superRefine((list, context) => checkTemplates(stringsIn(list), context))
    .optional(),
  if: orInShort(["boolean"], (value) => (typeof value === "boolean" ? String(value) : value), z.string())
    // Any text around the braces would make it true.
    .refine(
      (condition) => isOneExpression(asTemplate(condition)),
      "Write the whole condition as one expression, such as steps.look.text == 'Down'",
    )
    .superRefine((condition, context) => checkTemplates([asTemplate(condition)], context))
    .optional(),
});

export type Step = z.infer<typeof step>;

/** Other tools add keys of their own, so unknown ones pass here and are judged by name. */
export const frontmatter = z.object({
  model: modelRef.optional(),
  tools: z.array(toolPattern).default([]),
  interruptOn: z.record(toolPattern, interruptSetting(oneTool)).default({}),
  steps: z.array(step).max(200, "Use at most 200 steps").optional(),
  watch: oneOrMore(watchCall).default([]),
  shadow: z.boolean().default(false),
  localOnly: z.boolean().default(false),
  ...REACH,
  worktree: worktree.optional(),
  identity: personId.optional(),
  users: oneOrMore(z.string()).optional(),
  limits: section(CAPS).partial().default({}),
});

export type Frontmatter = z.infer<typeof frontmatter>;

/** The keys that decide what a skill does, as opposed to what it says about itself. */
export const SETTINGS = Object.keys(frontmatter.shape);
export const INERT_KEYS = ["name", "description", "license", "compatibility", "metadata"];
