// The tools of Claude Code and Codex that a person is most often asked about. Their names and arguments are written for a model.

import { isObject, type JsonObject } from "../../lib/json.ts";
import type { Words } from "../../words/phrase.ts";
import { AGENT_SHELL_REF, type CommandLine } from "./command-line.ts";
import { difference } from "./difference.ts";

const [EDIT, WRITE, PATCH] = ["client:Edit", "client:Write", "client:apply_patch"];
const LONGEST_PATH = 60;

/** The schema, with a title in the reader's language for each of `args` that has none. */
export function withAgentTitles(
  tool: string,
  schema: JsonObject,
  args: JsonObject,
  words: Words,
): JsonObject {
  if (![AGENT_SHELL_REF, EDIT, WRITE, PATCH].includes(tool)) return schema;
  const { titles: all, patch } = words.card.agentTools;
  const titles: Record<string, string> = tool === PATCH ? { command: patch } : all;
  const given = isObject(schema.properties) ? schema.properties : {};
  const titled = Object.keys(args)
    .filter((name) => Object.hasOwn(titles, name))
    .map((name) => [name, { title: titles[name], ...Object(given[name]) }]);
  return { ...schema, properties: { ...given, ...Object.fromEntries(titled) } };
}

/** Names the files that the call changes. Undefined for any other call. */
export function fileChangeHeading(tool: string, args: JsonObject, words: Words): string | undefined {
  const { file_path: path, command } = args;
  const { edit, write, changes } = words.card.agentTools;
  if (tool === EDIT && typeof path === "string") return edit(endOf(path));
  if (tool === WRITE && typeof path === "string") return write(endOf(path));
  if (tool !== PATCH || typeof command !== "string") return undefined;
  const filesTo = (verbs: string): string[] =>
    [...command.matchAll(new RegExp(`^[ \\t]*\\*{3} (?:${verbs}): (.+)`, "gm"))].map(([, file = ""]) =>
      endOf(file),
    );
  return changes(filesTo("Delete File"), filesTo("Add File|Move to"), filesTo("Update File")) || undefined;
}

/** The change as lines marked "-" and "+", where the call has it in that form or two versions of a text. */
export function fileChangeIn(tool: string, args: JsonObject): CommandLine | undefined {
  if (tool === PATCH) {
    const { command, ...rest } = args;
    if (typeof command !== "string") return undefined;
    return { line: command.replace(/^\*{3} Begin Patch\n|\n\*{3} End Patch\n?$/g, ""), rest };
  }
  const { old_string: before, new_string: after, ...rest } = args;
  const line =
    tool === EDIT && typeof before === "string" && typeof after === "string" && difference(before, after);
  return line ? { line, rest } : undefined;
}

/** The model's account of its command stands above as its reason, and the default of a switch is no news. */
export function goesWithoutSaying(tool: string, name: string, value: unknown, reason: string): boolean {
  if (tool === EDIT) return name === "replace_all" && value === false;
  return (
    tool === AGENT_SHELL_REF && name === "description" && typeof value === "string" && reason.endsWith(value)
  );
}

/** A path tells most at its end. */
function endOf(path: string): string {
  return path.length <= LONGEST_PATH ? path : `…${[...path].slice(1 - LONGEST_PATH).join("")}`;
}
