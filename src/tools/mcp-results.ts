import { type CallToolResult, ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../lib/errors.ts";
import type { CallOutcome } from "./tool.ts";

export function resultToOutcome({ content, structuredContent, isError }: CallToolResult): CallOutcome {
  const text =
    content.length === 0 && structuredContent
      ? JSON.stringify(structuredContent)
      : content.map(partToText).join("\n");
  return { kind: isError ? "failed" : "done", text };
}

function partToText(part: CallToolResult["content"][number]): string {
  switch (part.type) {
    case "text":
      return part.text;
    case "resource_link":
      return part.uri;
    case "resource":
      return "text" in part.resource
        ? part.resource.text
        : `[Binary content at ${part.resource.uri}, not shown]`;
    default:
      return `[${part.mimeType} content, not shown]`;
  }
}

/** Only an error that the server itself sent back shows that the call is over. */
export function errorToOutcome(error: unknown): CallOutcome {
  if (!(error instanceof McpError))
    return { kind: "cut-off", text: `Its answer was lost: ${messageOf(error)}` };
  if (error.code === ErrorCode.ConnectionClosed) {
    return { kind: "cut-off", text: "The server stopped before it answered." };
  }
  return { kind: error.code === ErrorCode.RequestTimeout ? "cut-off" : "failed", text: error.message };
}
