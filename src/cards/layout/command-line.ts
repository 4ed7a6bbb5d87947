// A program and its arguments, as a person would type them.

import { COMMAND_TOOL, toCommandLine } from "../../lib/command-line.ts";
import type { JsonObject } from "../../lib/json.ts";
import { BUILTIN_REF } from "../../tools/builtin-refs.ts";

/** What `intray ask` asks for. It gives the line ready made, so that a rule can match it. */
export const CLIENT_COMMAND_REF = `client:${COMMAND_TOOL}`;

/** The shell of Claude Code and Codex. Its line is a script, with pipes and all, and not one program's words. */
export const AGENT_SHELL_REF = "client:Bash";

export interface CommandLine {
  line: string;
  /** The arguments of the call that the line does not show. */
  rest: JsonObject;
}

/** Undefined unless the call runs a program. */
export function commandIn(tool: string, call: JsonObject): CommandLine | undefined {
  if (tool === CLIENT_COMMAND_REF || tool === AGENT_SHELL_REF) {
    const { command, ...rest } = call;
    return typeof command === "string" ? { line: command, rest } : undefined;
  }
  const { program, args = [], ...rest } = call;
  if (tool !== BUILTIN_REF.exec || typeof program !== "string" || !Array.isArray(args)) return undefined;
  return { line: toCommandLine([program, ...args]), rest };
}
