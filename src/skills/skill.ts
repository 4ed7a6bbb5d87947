// From the text of a SKILL.md to a Skill.
import type { Path } from "../config/fields.ts";
import type { InterruptSetting } from "../config/interrupt-on.ts";
import { FileError, isError, type Problem, warningIn } from "../config/problems.ts";
import type { ModelRef } from "../config/providers.ts";
import type { WorktreeSetting } from "../config/repos.ts";
import { YamlFile } from "../config/yaml-file.ts";
import type { Reach } from "../tools/builtins/builtin.ts";
import { translate } from "./dialects.ts";
import { type Frontmatter, frontmatter, type Step } from "./frontmatter.ts";
import { split } from "./header.ts";
import { bodyProblems, callProblems, keyProblems, misplacedInterruptSettings } from "./mistakes.ts";
import { labelsIn, repair } from "./repair.ts";

export interface Skill {
  id: string;
  name: string;
  description: string;
  model: ModelRef | undefined;
  /** Patterns: the whole tool surface. */
  tools: string[];
  interruptOn: Record<string, InterruptSetting>;
  /** Present for a skill that needs no model. */
  steps: Step[] | undefined;
  watch: Pick<Step, "tool" | "args">[];
  shadow: boolean;
  /** It refuses a hosted model. */
  localOnly: boolean;
  reach: Reach;
  worktree: WorktreeSetting | undefined;
  /** Whom its agent acts as. */
  identity: string;
  /** The only people, groups and rotas whose runs may use it, as written. Absent: everyone. */
  users: string[] | undefined;
  limits: Frontmatter["limits"];
  /** The ids under `skills`, whose instructions an agent's file takes in. */
  mounts: string[];
  body: string;
  /** The whole file, and what it mounts. A run stores it, and so keeps the skill that it started with. */
  text: string;
  lineOf(path: Path): number | null;
}

/** Throws FileError if it has a mistake, or something that may be a misplaced setting. */
export function parseSkill(id: string, file: string, text: string): { skill: Skill; warnings: Problem[] } {
  const { header, body, bodyLine, fault } = split(file, text);
  if (fault) throw new FileError([fault]);
  const repaired = repair(header);
  const yaml = new YamlFile(file, repaired.text);
  const { settings, granted, mounts, problems } = translate(yaml);
  const hasTools = "tools" in settings || granted.length > 0;
  const atFirstSight = [
    ...keyProblems(yaml, settings),
    // With no tool to gate, a body that speaks of interruptOn is only prose.
    ...misplacedInterruptSettings(yaml, text, bodyLine).filter(
      ({ line }) => hasTools || Number(line) < bodyLine,
    ),
    ...problems,
  ];
  if (atFirstSight.some(isError)) throw new FileError(atFirstSight);

  const fields = yaml.parse(frontmatter, settings);
  const { hosts, programs, delegates, recipients } = fields;
  const { name, description } = labelsIn(settings);
  const skill: Skill = {
    id,
    name: name || id,
    description,
    model: fields.model,
    tools: [...fields.tools, ...granted],
    interruptOn: fields.interruptOn,
    steps: fields.steps,
    watch: fields.watch,
    shadow: fields.shadow,
    localOnly: fields.localOnly,
    reach: { hosts, programs, delegates, recipients },
    worktree: fields.worktree,
    identity: fields.identity ?? id,
    users: fields.users,
    limits: fields.limits,
    mounts,
    body: !fields.steps && body.includes("$ARGUMENTS") ? `${body}\n\n$ARGUMENTS stands for the input.` : body,
    text,
    lineOf: (path) => yaml.lineOf(path),
  };
  const errors = [...callProblems(yaml, fields, skill.tools), ...bodyProblems(file, bodyLine, body, fields)];
  if (errors.length > 0) throw new FileError(errors);

  const warnings = [
    ...atFirstSight,
    ...repaired.passedOver.map((line) =>
      warningIn(file, line, "This is not valid YAML, and is passed over."),
    ),
  ];
  if (!description) warnings.push(warningIn(file, 1, "Add a description, so that people know what it does."));
  return { skill, warnings };
}
