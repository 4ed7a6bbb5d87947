// One HTTP request of an MCP client, as the protocol and the rest of the gateway see it.

import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";
import type { Client, CurrentConfig } from "../../config/config.ts";
import type { Clock } from "../../lib/clock.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { Log } from "../../lib/log.ts";
import type { Secrets } from "../../lib/secrets.ts";
import type { Store } from "../../store/store.ts";
import type { Toolbox } from "../../tools/toolbox.ts";

export type { CallToolResult, McpTool };

export interface GatewayDeps {
  store: Store;
  toolbox: Toolbox;
  config: CurrentConfig;
  clock: Clock;
  log: Log;
  secrets: Secrets;
}

export interface Exchange {
  deps: GatewayDeps;
  client: Client;
  /** Aborts when the client hangs up, or the service begins to stop. */
  signal: AbortSignal;
  /** Resolves when the response is over: true if all of it left while the client was still connected. */
  wasSent: Promise<boolean>;
}

export interface ToolRequest {
  name: string;
  args: JsonObject;
  /** Its client, its session and its JSON-RPC id, by which a cancellation names it. */
  key: string;
  /** Without an MCP session, the key may be another request's too. */
  isKeyItsOwn: boolean;
  /** The client's own id for the call. It stays the same when the client sends the call again. */
  callId: string | undefined;
  session: string | undefined;
  reportProgress(message: string): Promise<void>;
}
