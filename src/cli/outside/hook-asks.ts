// A coding agent's call as an ask. Its own tools are worded for the reader in cards/layout/agent-tools.ts.

import type { JsonObject } from "../../lib/json.ts";
import { asWords } from "../../lib/text.ts";
import type { Ask } from "./answers.ts";
import type { Caller, Limits, NewAsk } from "./caller.ts";
import type { ToolCall } from "./hook-events.ts";
import { type HookKind, READ_TOOLS } from "./hook-settings.ts";
import { withoutReaches, withReaches } from "./reaches.ts";

export function isRead({ tool }: ToolCall, kind: HookKind): boolean {
  return READ_TOOLS[kind].includes(tool);
}

export function askFor(call: ToolCall, kind: HookKind): NewAsk {
  const { key, session, tool, args, folder } = call;
  if (isRead(call, kind))
    return { key, session, tool, args: withReaches(tool, args, folder), readOnly: true };
  const [, server, name] = tool.match(/^mcp__(.+?)__(.+)$/) ?? [];
  if (name)
    return { key, session, tool, args, schema: { type: "object", title: `${asWords(name)} (${server})` } };
  // Codex's model can choose another folder for a command, and the hook is told only of the session's.
  const runsIn = kind === "codex" && tool === "Bash" ? undefined : folder;
  // What a command or a patch does depends on where it runs. That comes first, where the model's words cannot crowd it out.
  const reason = "command" in args ? [runsIn && `cwd: ${runsIn}`, args.description] : [];
  return {
    key,
    session,
    tool,
    args,
    reason: reason.filter((line) => line && typeof line === "string").join(" · ") || undefined,
  };
}

/** The arguments that were approved, as the tool takes them. */
export function approvedArgs({ args }: Ask, call: ToolCall, kind: HookKind): JsonObject {
  return isRead(call, kind) ? withoutReaches(args) : args;
}

/** Codex asks about `apply_patch <<EOF …` as a command, and then again about its patch, which alone gets an outcome. */
export async function findShellAsk(
  { shellKey, args }: ToolCall,
  caller: Caller,
  limits: Limits,
): Promise<Ask | undefined> {
  const ask = shellKey ? await caller.find(shellKey, limits) : undefined;
  const hasPatch = typeof args.command === "string" && String(ask?.args.command).includes(args.command);
  return ask?.claimed && hasPatch ? ask : undefined;
}
