import type { z } from "zod";
import { notBuilt, type Path } from "../config/fields.ts";
import { errorIn, FileError, isError, type Problem, warningIn } from "../config/problems.ts";
import type { ModelRef } from "../config/schema.ts";
import { YamlFile } from "../config/yaml-file.ts";
import { isObject } from "../lib/json.ts";
import { nearest } from "../lib/nearest.ts";
import { matchesRef, toolRef } from "../tools/tool.ts";
import { frontmatter, type Gate, INERT_KEYS, RESERVED_KEYS, type Step } from "./frontmatter.ts";
import { templateFault } from "./templates.ts";

export interface Skill {
  id: string;
  name: string;
  description: string;
  model: ModelRef | undefined;
  /** Patterns: the whole tool surface. */
  tools: string[];
  interruptOn: Record<string, Gate>;
  /** Present for a skill that needs no model. */
  steps: Step[] | undefined;
  watch: Pick<Step, "tool" | "args">[];
  body: string;
  /** The whole file. A run stores it, and so keeps the skill that it started with. */
  text: string;
  lineOf(path: Path): number | null;
}

type Fields = z.infer<typeof frontmatter>;

/** Throws FileError if anything in it is doubtful. */
export function parseSkill(id: string, file: string, text: string): { skill: Skill; warnings: Problem[] } {
  const { header, body, bodyLine } = split(file, text);
  const yaml = new YamlFile(file, quoteProse(header));
  const keyProblems = [...judgeKeys(yaml), ...buriedGates(yaml)];
  if (keyProblems.some(isError)) throw new FileError(keyProblems);

  const fields = yaml.parse(frontmatter);
  const allowed = readAllowedTools(fields, yaml);
  const skill: Skill = {
    id,
    name: fields.name || id,
    description: fields.description ?? "",
    model: fields.model,
    tools: [...fields.tools, ...allowed.tools],
    interruptOn: fields.interruptOn,
    steps: fields.steps,
    watch: fields.watch,
    body,
    text,
    lineOf: (path) => yaml.lineOf(path),
  };
  const errors = [...stepErrors(skill, yaml)];
  const bodyFault = skill.steps && templateFault(body);
  if (bodyFault) errors.push(errorIn(file, bodyLine, `The body is a bad template: ${bodyFault}.`));
  if (errors.length > 0) throw new FileError(errors);

  const warnings = [...keyProblems, ...allowed.warnings];
  if (!skill.description)
    warnings.push(warningIn(file, 1, "Add a description, so that people know what it does."));
  return { skill, warnings };
}

/** The header keeps its line numbers: what precedes it becomes empty lines. */
function split(file: string, text: string): { header: string; body: string; bodyLine: number } {
  const lines = text.split("\n");
  const isFence = (line: string): boolean => /^---\s*$/.test(line);
  const open = lines.findIndex((line) => line.trim() !== "");
  if (!isFence(lines[open] ?? "")) {
    const stray = lines.findIndex((line) => /^(tools|interruptOn|steps|watch):/.test(line));
    if (stray < 0) return { header: "", body: text.trim(), bodyLine: 1 };
    throw new FileError([errorIn(file, stray + 1, "Settings go between two lines of --- at the very top.")]);
  }
  const close = lines.findIndex((line, index) => index > open && isFence(line));
  if (close < 0)
    throw new FileError([errorIn(file, open + 1, "The frontmatter never ends. Close it with ---.")]);
  return {
    header: "\n".repeat(open + 1) + lines.slice(open + 1, close).join("\n"),
    body: lines
      .slice(close + 1)
      .join("\n")
      .trim(),
    bodyLine: close + 2,
  };
}

/** People write prose after `description:`, where YAML would trip on ": " and drop what follows " #". */
function quoteProse(header: string): string {
  return header.replace(
    /^description:[ \t]+([^\s"'|>#].*)$(?!\n+[ \t])/gm,
    (_, prose: string) => `description: ${JSON.stringify(prose)}`,
  );
}

function judgeKeys(yaml: YamlFile): Problem[] {
  const value = yaml.value();
  const known = [...Object.keys(frontmatter.shape), ...INERT_KEYS];
  const unknown = Object.keys(isObject(value) ? value : {}).filter((key) => !known.includes(key));
  return unknown.map((key) => {
    if (RESERVED_KEYS.includes(key)) return yaml.error([key], notBuilt(`"${key}"`));
    // A misspelt interruptOn would leave its gates open, so a near miss is an error.
    const meant =
      nearest(key, ["interruptOn"], 4) ?? nearest(key, ["tools", "steps", "watch", "model", "shadow"], 1);
    if (meant) return yaml.error([key], `Unknown key "${key}". Did you mean "${meant}"?`);
    return warningIn(yaml.file, yaml.lineOf([key]), `"${key}" means nothing to Intray.`);
  });
}

/** A gate that is indented under another key, such as `metadata`, would be passed over in silence. */
function buriedGates(yaml: YamlFile): Problem[] {
  const value = yaml.value();
  return Object.entries(isObject(value) ? value : {}).flatMap(([key, inner]) =>
    Object.keys(isObject(inner) ? inner : {})
      .filter((name) => /interrupt.?on$/i.test(name))
      .map((name) => yaml.error([key, name], `interruptOn belongs at the top level, not under ${key}.`)),
  );
}

/** Elsewhere `allowed-tools` pre-approves. Here it only grants. */
function readAllowedTools(fields: Fields, yaml: YamlFile): { tools: string[]; warnings: Problem[] } {
  const entries =
    [fields["allowed-tools"] ?? []]
      .flat()
      .join(" ")
      .match(/[^\s,(]+(\([^)]*\))?/g) ?? [];
  const tools: string[] = [];
  const others: string[] = [];
  for (const entry of entries) {
    const [, server, name] = entry.match(/^mcp__([^:*]+?)__([^*]+\*?|\*)$/) ?? [];
    if (server && name) tools.push(toolRef(server, name));
    else others.push(entry);
  }
  const message = `allowed-tools: Intray grants only mcp__server__tool entries, not ${others.join(", ")}.`;
  return {
    tools,
    warnings: others.length > 0 ? [warningIn(yaml.file, yaml.lineOf(["allowed-tools"]), message)] : [],
  };
}

function* stepErrors(skill: Skill, yaml: YamlFile): Generator<Problem> {
  if (skill.steps && skill.model)
    yield yaml.error(["model"], "A skill with steps uses no model. Remove one of them.");
  for (const key of ["watch", "steps"] as const) {
    for (const [index, { tool }] of (skill[key] ?? []).entries()) {
      if (skill.tools.some((pattern) => matchesRef(pattern, tool))) continue;
      yield yaml.error([key, index, "tool"], `${key} uses ${tool}, which is not granted. Add it to tools.`);
    }
  }
  for (const [index, { id }] of (skill.steps ?? []).entries()) {
    if (skill.steps?.findIndex((step) => step.id === id) === index) continue;
    yield yaml.error(["steps", index, "id"], `Two steps are called "${id}". Rename one.`);
  }
}
