// The shape of one entry under `interruptOn`, in a skill or a client.

import { z } from "zod";
import { stringsIn } from "../lib/json.ts";
import { namesUsedIn, templateFault } from "../lib/templates.ts";
import { oneOrMore, orInShort, section } from "./fields.ts";
import { CALL_LABELS } from "./label-fields.ts";
import { TIMEOUTS } from "./limits.ts";

const APPROVAL_DECISIONS = ["approve", "edit", "reject", "respond"] as const;
const DEFAULT_DECISIONS = APPROVAL_DECISIONS.slice(0, 3);

export function checkTemplates(templates: string[], context: z.RefinementCtx): void {
  for (const fault of templates.map(templateFault)) if (fault) context.addIssue(`Bad template: ${fault}`);
}

export const templatedArgs = z
  .record(z.string(), z.unknown())
  .superRefine((value, context) => {
    checkTemplates(stringsIn(value), context);
    // YAML reads a bare {{ input }} as a map whose key is a map.
    if (/"\{ [^"]* \}":null/.test(JSON.stringify(value)))
      context.addIssue('Put quotes around a template: "{{ … }}"');
  })
  .default({});

const risk = z.enum(["low", "medium", "high"]);

/** `previewTool` is the shape of the tool that a preview may name. */
export const interruptSetting = (previewTool: z.ZodType<string>) =>
  orInShort(
    ["boolean"],
    (value) => (typeof value === "boolean" ? { risk: value ? "high" : "low" } : value),
    section({
      risk: risk.default("high"),
      floor: risk.optional(),
      allowedDecisions: z
        .array(z.enum(APPROVAL_DECISIONS))
        .min(1, "List at least one")
        .default(DEFAULT_DECISIONS),
      ...TIMEOUTS,
      ...CALL_LABELS,
      once: z
        .string('Write a template in quotes, such as "{{ args.order }}"')
        .superRefine((template, context) => checkOverArgs([template], context))
        .refine(
          (template) => template.includes("args"),
          'Name the arguments that make a call the same, such as "{{ args.order }}"',
        )
        .optional(),
      preview: section({
        tool: previewTool,
        args: templatedArgs.superRefine((value, context) => checkOverArgs(stringsIn(value), context)),
        pick: oneOrMore(z.string()).default([]),
      }).optional(),
    }),
  );

export type InterruptSetting = z.infer<ReturnType<typeof interruptSetting>>;
export const DEFAULT_INTERRUPT_SETTING: InterruptSetting = {
  risk: "high",
  allowedDecisions: DEFAULT_DECISIONS,
};

function checkOverArgs(templates: string[], context: z.RefinementCtx): void {
  checkTemplates(templates, context);
  const names = templates.filter((template) => !templateFault(template)).flatMap(namesUsedIn);
  const [stray] = names.find(([root]) => root !== "args") ?? [];
  if (stray) context.addIssue(`There is nothing called "${stray}". Write args.${stray}.`);
}
