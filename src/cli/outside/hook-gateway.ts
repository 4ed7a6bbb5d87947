// Whether a call goes to Intray's own gateway, which asks about it there. Any server can be called "intray", so the name
// alone proves nothing. Whatever is in doubt is asked about like any other call.
import type { Caller, Limits } from "./caller.ts";
import type { ToolCall } from "./hook-events.ts";
import { GATEWAY_SERVER } from "./hook-settings.ts";

const PREFIX = `mcp__${GATEWAY_SERVER}__`;
/** Settings that the agent's user or their company wrote, unlike a checked-out project's or a plugin's. */
const OWN_SETTINGS: unknown[] = ["user", "local", "dynamic", "enterprise", "managed"];

export async function goesToGateway(
  { tool, server }: ToolCall,
  caller: Caller,
  limits: Limits,
): Promise<boolean> {
  if (!tool.startsWith(PREFIX)) return false;
  if (server && !(server.name === GATEWAY_SERVER && OWN_SETTINGS.includes(server.source))) return false;
  const offered = await caller.gatewayTools(limits);
  // A client that is offered no server's tools has been given no gateway, so its "intray" is something else.
  if (!offered.some((name) => name.includes("__"))) return false;
  // Codex writes every other character of a name as an underscore.
  return offered.some((name) => [name, name.replace(/\W/g, "_")].includes(tool.slice(PREFIX.length)));
}
