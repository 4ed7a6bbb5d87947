import { type CallToolResult, ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../lib/errors.ts";
import type { Secrets } from "../lib/secrets.ts";
import { phrase } from "../words/phrase.ts";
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
export function errorToOutcome(error: unknown, secrets: Secrets): CallOutcome {
  if (error instanceof McpError && error.code === ErrorCode.ConnectionClosed)
    return { kind: "cut-off", cause: phrase("serverStopped") };
  if (error instanceof McpError && error.code !== ErrorCode.RequestTimeout)
    return { kind: "failed", text: error.message };
  return { kind: "cut-off", cause: phrase("answerLost", secrets.mask(messageOf(error)).slice(0, 400)) };
}
