// What a model skill's text expects and will not get: a template filled in, or a tool that is not granted.

import { type Problem, warningIn } from "../config/problems.ts";
import { BUILTIN_NAMES } from "../config/reach.ts";
import { withoutCode } from "../lib/markdown.ts";
import { split } from "../skills/header.ts";
import type { SkillFile } from "../skills/loader.ts";
import type { Skill } from "../skills/skill.ts";
import { nameForModel } from "../tools/model-names.ts";
import { matchesRef, parseRef } from "../tools/tool.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";
import type { Servers } from "./readiness.ts";

const MOST_FOR_A_SKILL = 5;
/** Only the names that a skill with steps is given. `${{ … }}` is GitHub's. */
const TEMPLATE = /(?<!\$)\{\{-?\s*(?:input|events|headers|vars|watch)(?![\w-])[^{}]{0,80}\}\}/;
/** A ref, Claude Code's name for one, or a name with an underscore. A plain word such as "fetch" is only prose. */
const TOOL_NAME =
  /(?<![\w./$-])(?:(?:builtin|(?:mcp|api):[\w-]+):[\w-]+|[a-z][a-z\d-]*_[\w-]+)(?![\w*/-]|\.\w)/g;
const FORBIDS = /\b(never|not|no|cannot|without|instead of|avoid)\b|n['’]t\b|不|禁止|勿|无需|没有/i;
/** A model has these without asking for them. */
const ALWAYS_THERE = /^builtin:(ask|read_result|read_skill_file|search_api|worktree_\w+)$/;

/** The refs of the tools that there are, by each name under which a text may speak of them. */
export function toolsByName(
  servers: Servers & { entries: readonly { name: string }[] },
): Map<string, string[]> {
  const offered = servers.entries.flatMap(({ name }) => {
    const offer = servers.offer(name);
    return "tools" in offer ? offer.tools.map(({ ref }) => ref) : [];
  });
  const byName = new Map<string, string[]>();
  for (const ref of [...BUILTIN_NAMES.map((name) => `builtin:${name}`), ...offered])
    for (const name of new Set([parseRef(ref).name, nameForModel(ref), `mcp__${nameForModel(ref)}`]))
      byName.set(name, [...(byName.get(name) ?? []), ref]);
  return byName;
}

export interface TextWarning {
  skill: string;
  line: number;
  warning: Phrase;
}

/** As the command line prints them. */
export function textProblems(listing: SkillFile, known: Map<string, string[]>): Problem[] {
  return textWarnings(listing, known).map(({ line, warning }) => warningIn(listing.file, line, say(warning)));
}

/** Each is said once, at its first line. Examples in fenced code are passed over. */
export function textWarnings({ file, skill }: SkillFile, known: Map<string, string[]>): TextWarning[] {
  if (!skill || skill.steps) return [];
  const { bodyLine } = split(file, skill.text);
  const written = skill.text.split("\n").slice(bodyLine - 1);
  const found = new Map<string, TextWarning>();
  for (const [index, line] of withoutCode(written.join("\n")).split("\n").entries()) {
    // What an agent mounts follows its own text, and is reported in its own file.
    if (skill.mounts.some((id) => line === `# Skill: ${id}`)) break;
    const warn = (key: string, warning: Phrase): void => {
      if (!found.has(key)) found.set(key, { skill: skill.id, line: bodyLine + index, warning });
    };
    const [template] = written[index]?.match(TEMPLATE) ?? [];
    if (template && (line || written[index]?.trim() === template))
      warn("template", phrase("templateNotFilled", template));
    for (const ref of unlistedIn(line, skill, known)) warn(ref, phrase("toolNotListed", ref));
  }
  return [...found.values()].slice(0, MOST_FOR_A_SKILL);
}

function unlistedIn(line: string, { tools }: Skill, known: Map<string, string[]>): string[] {
  const isGranted = (ref: string): boolean =>
    ALWAYS_THERE.test(ref) || tools.some((pattern) => matchesRef(pattern, ref));
  return line.split(/[.;!?]\s|[。；！？]/).flatMap((sentence) =>
    [...sentence.matchAll(TOOL_NAME)].flatMap(({ 0: name, index }) => {
      const refs = name.includes(":") ? [name] : (known.get(name) ?? []);
      const clause =
        sentence
          .slice(0, index)
          .split(/[,，:：] ?/)
          .at(-1) ?? "";
      return refs.some(isGranted) || FORBIDS.test(clause) ? [] : refs.slice(0, 1);
    }),
  );
}
