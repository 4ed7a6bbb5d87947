// Slips that are valid YAML, and would open a gate or make a call that the author did not mean.

import { notBuilt, type Path } from "../config/fields.ts";
import { CAPS } from "../config/limits.ts";
import { errorIn, type Problem, warningIn } from "../config/problems.ts";
import type { YamlFile } from "../config/yaml-file.ts";
import { isObject, stringsIn } from "../lib/json.ts";
import { didYouMean, nearest } from "../lib/nearest.ts";
import { asTemplate, namesUsedIn, templateFault } from "../lib/templates.ts";
import { matchesRef } from "../tools/tool.ts";
import { type Frontmatter, frontmatter, INERT_KEYS, RESERVED_KEYS } from "./frontmatter.ts";

export function keyProblems(yaml: YamlFile): Problem[] {
  const value = yaml.value();
  const known = [...Object.keys(frontmatter.shape), ...INERT_KEYS];
  const unknown = Object.entries(isObject(value) ? value : {}).filter(([key]) => !known.includes(key));
  return unknown.map(([key, setting]) => {
    if (RESERVED_KEYS.includes(key)) return yaml.error([key], notBuilt(`"${key}"`));
    const meant =
      nearest(key, ["interruptOn"], 4) ??
      nearest(key, ["tools", "steps", "watch", "model", "shadow", "limits", "identity"], 1);
    if (key in CAPS) return yaml.error([key], `"${key}" belongs under limits.`);
    if (meant) return yaml.error([key], `Unknown key "${key}". Did you mean "${meant}"?`);
    // Other programs' keys are harmless, unless they were meant to hold a tool back.
    if (
      /approv|confirm|disallow|deny|shadow|dry.?run/i.test(key) &&
      /mcp|true/.test(JSON.stringify(setting))
    ) {
      return yaml.error(
        [key],
        `Intray would not honour "${key}". Leave a tool out of tools, or gate it with interruptOn.`,
      );
    }
    return warningIn(yaml.file, yaml.lineOf([key]), `"${key}" means nothing to Intray.`);
  });
}

/** An `interruptOn` that is indented under another key, or has slipped into the body, gates nothing. */
export function misplacedGates(yaml: YamlFile, text: string, bodyLine: number): Problem[] {
  const withoutCode = text.replace(/^```.*?^```/gms, (code) => code.replace(/./g, ""));
  return withoutCode.split("\n").flatMap((line, index) => {
    const inHeader = index + 1 < bodyLine;
    if (!/(^\s*|[{,]\s*)["']?[\w-]*interrupt.?on["']?:/i.test(line) || /^\s*#/.test(line)) return [];
    if (inHeader && (yaml.lineOf(["interruptOn"]) === index + 1 || /^["']?interrupt/i.test(line))) return [];
    return [
      errorIn(
        yaml.file,
        index + 1,
        "interruptOn belongs at the top level of the frontmatter, with no indent.",
      ),
    ];
  });
}

export function* callProblems(
  yaml: YamlFile,
  { steps, watch, model }: Frontmatter,
  granted: string[],
): Generator<Problem> {
  if (steps && model) yield yaml.error(["model"], "A skill with steps uses no model. Remove one of them.");
  for (const [key, calls] of Object.entries({ watch, steps: steps ?? [] })) {
    for (const [index, { tool }] of calls.entries()) {
      if (granted.some((pattern) => matchesRef(pattern, tool))) continue;
      yield yaml.error([key, index, "tool"], `${key} uses ${tool}, which is not granted. Add it to tools.`);
    }
  }
  const earlier: string[] = [];
  for (const [index, step] of (steps ?? []).entries()) {
    const at = (key: string): Path => ["steps", index, key];
    if (earlier.includes(step.id))
      yield yaml.error(at("id"), `Two steps are called "${step.id}". Rename one.`);
    const templates = { if: step.if === undefined ? [] : [asTemplate(step.if)], args: stringsIn(step.args) };
    for (const [key, texts] of Object.entries(templates)) {
      for (const fault of texts.flatMap((text) => nameFaults(text, earlier, key === "if")))
        yield yaml.error(at(key), fault);
    }
    earlier.push(step.id);
  }
}

export function bodyProblems(file: string, line: number, body: string, { steps }: Frontmatter): Problem[] {
  if (!steps) return [];
  const fault = templateFault(body);
  const faults = fault
    ? [`Bad template: ${fault}.`]
    : nameFaults(
        body,
        steps.map(({ id }) => id),
        false,
      );
  return faults.map((message) => errorIn(file, line, `The body: ${message}`));
}

const SCOPE = ["input", "headers", "events", "vars", "steps", "watch", "run"];

/** A condition reads an unknown name as nil, so there a misspelt one has to be caught now. */
function nameFaults(template: string, earlierSteps: string[], isCondition: boolean): string[] {
  return namesUsedIn(template).flatMap(([root = "", step, part]) => {
    if (isCondition && !SCOPE.includes(root))
      return [`There is nothing called "${root}".${didYouMean(root, SCOPE)}`];
    if (root !== "steps" || step === undefined) return [];
    if (!earlierSteps.includes(step))
      return [`No earlier step is called "${step}".${didYouMean(step, earlierSteps)}`];
    return part === undefined || ["text", "json", "args"].includes(part)
      ? []
      : [`A step has text, json and args, but no "${part}".`];
  });
}
