import type { Path } from "../config/fields.ts";
import { errorIn, FileError, isError, type Problem, warningIn } from "../config/problems.ts";
import type { ModelRef } from "../config/providers.ts";
import { YamlFile } from "../config/yaml-file.ts";
import type { Reach } from "../tools/builtins/builtin.ts";
import { toolRef } from "../tools/tool.ts";
import { type Frontmatter, frontmatter, type Gate, type Step } from "./frontmatter.ts";
import { bodyProblems, callProblems, keyProblems, misplacedGates } from "./mistakes.ts";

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
  shadow: boolean;
  /** It refuses a hosted model. */
  localOnly: boolean;
  reach: Reach;
  /** Whom its agent acts as. */
  identity: string;
  limits: Frontmatter["limits"];
  body: string;
  /** The whole file. A run stores it, and so keeps the skill that it started with. */
  text: string;
  lineOf(path: Path): number | null;
}

/** Throws FileError if anything in it is doubtful. */
export function parseSkill(id: string, file: string, text: string): { skill: Skill; warnings: Problem[] } {
  const { header, body, bodyLine } = split(file, text);
  const yaml = new YamlFile(file, quoteProse(header));
  const atFirstSight = [...keyProblems(yaml), ...misplacedGates(yaml, text, bodyLine)];
  if (atFirstSight.some(isError)) throw new FileError(atFirstSight);

  const fields = yaml.parse(frontmatter);
  const { hosts, programs, delegates, recipients } = fields;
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
    shadow: fields.shadow,
    localOnly: fields.localOnly,
    reach: { hosts, programs, delegates, recipients },
    identity: fields.identity ?? id,
    limits: fields.limits,
    body,
    text,
    lineOf: (path) => yaml.lineOf(path),
  };
  const errors = [...callProblems(yaml, fields, skill.tools), ...bodyProblems(file, bodyLine, body, fields)];
  if (errors.length > 0) throw new FileError(errors);

  const warnings = [...atFirstSight, ...allowed.warnings];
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

/** Elsewhere `allowed-tools` pre-approves. Here it only grants. */
function readAllowedTools(fields: Frontmatter, yaml: YamlFile): { tools: string[]; warnings: Problem[] } {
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
