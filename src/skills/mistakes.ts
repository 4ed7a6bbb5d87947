// Slips that are valid YAML, and would open a gate or make a call that the author did not mean.

import type { Path } from "../config/fields.ts";
import { CAPS, TIMEOUTS } from "../config/limits.ts";
import { errorIn, type Problem, warningIn } from "../config/problems.ts";
import type { YamlFile } from "../config/yaml-file.ts";
import { type JsonObject, stringsIn } from "../lib/json.ts";
import { withoutCode } from "../lib/markdown.ts";
import { didYouMean, nearest } from "../lib/nearest.ts";
import { asTemplate, namesUsedIn, templateFault } from "../lib/templates.ts";
import { figure } from "../lib/text.ts";
import { matchesRef } from "../tools/tool.ts";
import { type Frontmatter, INERT_KEYS, SETTINGS, type Step } from "./frontmatter.ts";

const HOLDS_BACK = /approv|confirm|disallow|deny|shadow|dry.?run/i;
const TAKES_AWAY = /(disabled?|excluded?|disallow(ed)?|block(ed)?).?tools/i;
const TOOL_REF = /^(mcp|builtin|api):/;
const INTERRUPT_SETTING_KEYS = [
  "risk",
  "floor",
  "allowedDecisions",
  "once",
  "preview",
  ...Object.keys(TIMEOUTS),
];

/** Whether a key is one of Intray's settings, or an attempt at one. */
export function mayBeSetting(key: string): boolean {
  const isKnown = [...SETTINGS, "mcp", "skills", "<<"].includes(key);
  return (
    isKnown || [HOLDS_BACK, TAKES_AWAY, TOOL_REF].some((kind) => kind.test(key)) || meantBy(key) !== undefined
  );
}

function meantBy(key: string): string | undefined {
  // Words in their own right, which other programs use.
  if (/^(modes?|[mbp]atch|host|[cp]osts|program|use[rs])$/i.test(key)) return undefined;
  return nearest(key, ["interruptOn"], 4) ?? nearest(key, SETTINGS, 1);
}

export function keyProblems(yaml: YamlFile, settings: JsonObject): Problem[] {
  const unknown = Object.entries(settings).filter(([key]) => ![...SETTINGS, ...INERT_KEYS].includes(key));
  return unknown.map(([key, setting]) => {
    if (Object.hasOwn(CAPS, key)) return yaml.error([key], `"${key}" belongs under limits.`);
    if (TOOL_REF.test(key) || (INTERRUPT_SETTING_KEYS.includes(key) && "interruptOn" in settings))
      return yaml.error([key], `"${key}" belongs under interruptOn. Indent it.`);
    const meant = key === "user" && namesPeople(setting, settings) ? "users" : meantBy(key);
    if (meant) return yaml.error([key], `Unknown key "${key}". Did you mean "${meant}"?`);
    // Other programs' keys are harmless, unless they were meant to hold a tool back.
    const value = JSON.stringify(setting);
    const mayHoldBack = TAKES_AWAY.test(key) ? /\b[a-z]+_[a-z]|mcp|builtin:/ : /mcp__|mcp:|builtin:/;
    if (mayHoldBack.test(value) || (HOLDS_BACK.test(key) && /mcp|true/.test(value))) {
      return yaml.error(
        [key],
        `Intray would not honour "${key}". Leave a tool out of tools, or gate it with interruptOn.`,
      );
    }
    return warningIn(yaml.file, yaml.lineOf([key]), `"${key}" means nothing to Intray.`);
  });
}

/** Claude Code's agents have `user:` lines too, in the dialogues that they give as examples. */
function namesPeople(value: unknown, settings: JsonObject): boolean {
  return !("assistant" in settings) && stringsIn(value).some((text) => /^@?[\p{L}\p{N}_.-]+$/u.test(text));
}

const SAFEGUARDS = {
  interruptOn: /(?:^|[{,])\s*["']?[\w-]{0,40}interrupt.?on["']?([:：])/i,
  shadow: /^\s*shadow([:：])\s*true\s*$/,
  localOnly: /^\s*localOnly([:：])\s*true\s*$/,
};

/** A safeguard that is indented under another key, or has slipped into the body, guards nothing. */
export function misplacedInterruptSettings(yaml: YamlFile, text: string, bodyLine: number): Problem[] {
  const lines = text.split("\n");
  const body = withoutCode(lines.splice(bodyLine - 1).join("\n")).split("\n");
  const safeguards = Object.entries(SAFEGUARDS);
  return lines.concat(body).flatMap((line, index) =>
    (/[:：]/.test(line) ? safeguards : []).flatMap(([key, pattern]) => {
      const colon = /^\s*#/.test(line) ? undefined : line.match(pattern)?.[1];
      if (!colon) return [];
      if (colon !== ":")
        return [errorIn(yaml.file, index + 1, `Type a plain colon and a space after ${key}.`)];
      const isAtTop = /^["']?(interrupt|shadow|localOnly)/i.test(line) || yaml.lineOf([key]) === index + 1;
      if (index + 1 < bodyLine && isAtTop) return [];
      return [
        errorIn(yaml.file, index + 1, `${key} belongs at the top level of the frontmatter, with no indent.`),
      ];
    }),
  );
}

export function* callProblems(
  yaml: YamlFile,
  { steps, watch, model, worktree, delegates }: Frontmatter,
  granted: string[],
): Generator<Problem> {
  if (steps && model) yield yaml.error(["model"], "A skill with steps uses no model. Remove one of them.");
  if (worktree && steps)
    yield yaml.error(["steps"], "A skill with a worktree has a coder, and no steps. Remove one of them.");
  // It could wait for ever on a task that waits for its reservation.
  if (worktree && delegates.length > 0)
    yield yaml.error(["delegates"], "A skill with a worktree cannot delegate.");
  for (const [key, calls] of Object.entries({ watch, steps: steps ?? [] })) {
    for (const [index, { tool }] of calls.entries()) {
      if (granted.some((pattern) => matchesRef(pattern, tool))) continue;
      yield yaml.error([key, index, "tool"], `${key} uses ${tool}, which is not granted. Add it to tools.`);
    }
  }
  const earlier: Step[] = [];
  for (const [index, step] of (steps ?? []).entries()) {
    const at = (key: string): Path => ["steps", index, key];
    if (earlier.some(({ id }) => id === step.id))
      yield yaml.error(at("id"), `Two steps are called "${step.id}". Rename one.`);
    const templates = {
      if: step.if === undefined ? [] : [asTemplate(step.if)],
      each: stringsIn(step.each),
      args: stringsIn(step.args),
    };
    for (const [key, texts] of Object.entries(templates)) {
      for (const fault of texts.flatMap((text) => nameFaults(text, earlier, key === "if")))
        yield yaml.error(at(key), fault);
      const hasItem = key === "args" && step.each !== undefined;
      if (!hasItem && texts.flatMap(namesUsedIn).some(([root]) => root === "item"))
        yield yaml.error(
          at(key),
          "Only the args of a step with each have an item. To leave some out, filter the list with where.",
        );
    }
    earlier.push(step);
  }
}

// Liquid finds the line of each name by reading from the top, so its time is their number times the length.
const LARGEST_TEMPLATE = { characters: 64_000, tags: 1000 };

export function bodyProblems(file: string, line: number, body: string, { steps }: Frontmatter): Problem[] {
  if (!steps) return [];
  const { characters, tags } = LARGEST_TEMPLATE;
  if (body.length > characters || (body.match(/\{[{%]/g)?.length ?? 0) > tags) {
    const message = `The body is over ${figure(characters)} characters or ${figure(tags)} template tags.`;
    return [errorIn(file, line, message)];
  }
  const fault = templateFault(body);
  const faults = fault ? [`Bad template: ${fault}.`] : nameFaults(body, steps, false);
  return faults.map((message) => errorIn(file, line, `The body: ${message}`));
}

const SCOPE = ["input", "enclosed", "headers", "events", "vars", "steps", "watch", "run", "person", "locale"];

/** A condition reads an unknown name as nil, so there a misspelt one has to be caught now. */
function nameFaults(template: string, earlierSteps: Step[], isCondition: boolean): string[] {
  const ids = earlierSteps.map(({ id }) => id);
  return namesUsedIn(template).flatMap(([root = "", step, part]) => {
    if (isCondition && root !== "item" && !SCOPE.includes(root))
      return [`There is nothing called "${root}".${didYouMean(root, SCOPE)}`];
    if (root !== "steps" || step === undefined) return [];
    const named = earlierSteps.find(({ id }) => id === step);
    if (!named) return [`No earlier step is called "${step}".${didYouMean(step, ids)}`];
    if (named.each !== undefined)
      return part === undefined || part === "items" ? [] : [`A step with each has items, but no "${part}".`];
    return part === undefined || ["text", "json", "args"].includes(part)
      ? []
      : [`A step has text, json and args, but no "${part}".`];
  });
}
