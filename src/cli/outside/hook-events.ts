// What a coding agent hands its hook. The shapes are checked by hand, since zod takes too long to load.
import { createHash } from "node:crypto";
import { asText, isObject, type JsonObject, tryParseExactly } from "../../lib/json.ts";

export interface ToolCall {
  /** The agent's own. */
  id: string;
  /** The same before the call, after it, and when a deferred call is resumed. */
  key: string;
  session: string;
  tool: string;
  args: JsonObject;
  folder: string | undefined;
  bySubagent: boolean;
  /** The key of the shell command that Codex took this patch out of. */
  shellKey: string | undefined;
  /** Claude Code says which MCP server a tool is from, and which settings name that server. */
  server: { name: unknown; source: unknown } | undefined;
}

export type AfterCall = {
  type: "after-call";
  call: ToolCall;
  ok: boolean;
  text: string;
  transcript?: string;
};
export type LastMessage = {
  type: "last-message";
  session: string;
  key: string;
  failed: boolean;
  text: string;
};
export type SessionEnd = { type: "session-end"; session: string; reason: string };
export type HookEvent =
  { type: "before-call"; call: ToolCall } | AfterCall | LastMessage | SessionEnd | { type: "other" };

/** Throws if the event lacks something that it is known by. */
export function readEvent(input: string): HookEvent {
  const event = tryParseExactly(input);
  if (!isObject(event)) throw new Error("The hook's input is not a JSON object.");
  switch (required(event, "hook_event_name")) {
    case "PreToolUse":
      return { type: "before-call", call: callIn(event) };
    case "PostToolUse": {
      const transcript = optional(event, "transcript_path");
      return { type: "after-call", call: callIn(event), transcript, ...resultIn(event.tool_response) };
    }
    case "PostToolUseFailure":
      return { type: "after-call", call: callIn(event), ok: false, text: asText(event.error) };
    case "Stop":
      return lastMessage(event, false, optional(event, "last_assistant_message") ?? "");
    case "StopFailure": {
      const cause = ["last_assistant_message", "error_details", "error"].map((name) => optional(event, name));
      return lastMessage(event, true, cause.find(Boolean) ?? "");
    }
    case "SessionEnd":
      return { type: "session-end", session: required(event, "session_id"), reason: asText(event.reason) };
    default:
      return { type: "other" };
  }
}

/** Whether a call may be waiting for the answer. Input that is too damaged to say is taken for a call. */
export function mayBeBeforeCall(input: string): boolean {
  const names = [...input.matchAll(/"hook_event_name"\s*:\s*"(\w+)"/g)].map(([, name]) => name);
  return names.length === 0 || names.includes("PreToolUse");
}

function callIn(event: JsonObject): ToolCall {
  const [session, tool] = [required(event, "session_id"), required(event, "tool_name")];
  if (!isObject(event.tool_input)) throw new Error("The hook's input has no object in tool_input.");
  const [id, parent] = [required(event, "tool_use_id"), optional(event, "parent_tool_use_id")];
  const { mcp_server: server } = event;
  return {
    id,
    key: keyOf("call", session, id, tool),
    session,
    tool,
    args: event.tool_input,
    folder: optional(event, "cwd"),
    bySubagent: optional(event, "agent_id") !== undefined,
    shellKey: parent && tool === "apply_patch" ? keyOf("call", session, parent, "Bash") : undefined,
    server: isObject(server) ? { name: server.name, source: server.source } : undefined,
  };
}

function lastMessage(event: JsonObject, failed: boolean, text: string): HookEvent {
  const session = required(event, "session_id");
  // A session stops once for each prompt, and again if another hook sends it on.
  const key = keyOf("letter", session, event.turn_id ?? event.prompt_id, failed, text);
  return { type: "last-message", session, key, failed, text };
}

/** What a person would want to read of a tool's result. A file tool only repeats the file, which is left out. */
function resultIn(response: unknown): { ok: boolean; text: string } {
  if (Array.isArray(response)) return { ok: true, text: textOfBlocks(response) };
  if (!isObject(response)) return { ok: true, text: asText(response ?? "") };
  const { stdout, stderr, content, isError, interrupted } = response;
  const parts = [stdout, stderr, Array.isArray(content) && textOfBlocks(content)];
  return {
    ok: isError !== true && interrupted !== true,
    text: parts.filter((part) => typeof part === "string" && part).join("\n"),
  };
}

function textOfBlocks(blocks: unknown[]): string {
  return blocks.flatMap((block) => (isObject(block) && optional(block, "text")) || []).join("\n");
}

/** A hash, so that a key has one length, and no two lists of parts give the same. */
export function keyOf(kind: string, ...parts: unknown[]): string {
  return `${kind}-${createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 40)}`;
}

function optional(object: JsonObject, name: string): string | undefined {
  const value = object[name];
  return typeof value === "string" && value.trim() ? value : undefined;
}

function required(event: JsonObject, name: string): string {
  const value = optional(event, name);
  if (value === undefined) throw new Error(`The hook's input has no ${name}.`);
  return value;
}
