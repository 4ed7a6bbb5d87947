// Speaks MCP over streamable HTTP. Each HTTP request gets a server of its own, so no session lives in memory, and any
// replica can answer any request. Import this file only when it is needed: the SDK's server is slow to load.

import { randomUUID } from "node:crypto";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import {
  CallToolRequestSchema,
  CancelledNotificationSchema,
  isInitializeRequest,
  ListToolsRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { sha256 } from "../../lib/hash.ts";
import { VERSION } from "../../lib/package.ts";
import { callTool } from "./call-tool.ts";
import type { Exchange } from "./exchange.ts";
import { noteCancelled } from "./handing-over.ts";
import type { OpenRequests } from "./open-requests.ts";
import { listTools } from "./tool-list.ts";

const SESSION_HEADER = "Mcp-Session-Id";

const INSTRUCTIONS =
  'Some of these tools wait for a person, who may approve, edit or reject the call. If a call answers "Pending", it is saved and will be made once if it is approved: fetch its result with intray_result, and do not look for another way to do it.';

const label = z
  .string()
  .regex(/^\P{Cc}{1,200}$/u)
  .optional()
  .catch(undefined);
/** Claude Code sends the first of these, and Codex the others. */
const labels = z.object({ "claudecode/toolUseId": label, callId: label, threadId: label });

/** `message` is the request's body, parsed. */
export async function answerMcp(
  request: Request,
  message: unknown,
  exchange: Exchange,
  open: OpenRequests,
): Promise<Response> {
  const session = label.parse(request.headers.get(SESSION_HEADER));
  const keyOf = (id: RequestId): string =>
    sha256(JSON.stringify([exchange.client.name, session ?? null, id]));

  const server = new Server(
    { name: "intray", title: "Intray", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await listTools(exchange) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { requestId, sendNotification }) => {
    const given = labels.parse(params._meta ?? {});
    // Codex passes on its model's ids, which some providers count from zero in each thread.
    const callId = given["claudecode/toolUseId"] ?? given.callId;
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const key = keyOf(requestId);
    const isKeyItsOwn = session !== undefined;
    return callTool(isKeyItsOwn ? open.watch(exchange, key) : exchange, {
      name: params.name,
      args: params.arguments ?? {},
      key,
      isKeyItsOwn,
      callId: callId && JSON.stringify([given.threadId ?? null, callId]),
      session: given.threadId ?? session,
      async reportProgress(message) {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++progress, message };
        // It fails only if the client has hung up, which the wait finds out for itself.
        await sendNotification({ method: "notifications/progress", params }).catch(() => {});
      },
    });
  });

  // Stored before it is acknowledged, so that it is known by the time that the client calls again.
  const cancelled = CancelledNotificationSchema.safeParse(message).data?.params;
  if (cancelled?.requestId !== undefined) {
    open.cancel(keyOf(cancelled.requestId));
    await noteCancelled(exchange, keyOf(cancelled.requestId), cancelled.reason);
  }

  const transport = new WebStandardStreamableHTTPServerTransport();
  await server.connect(transport);
  const response = await transport.handleRequest(request, { parsedBody: message });
  // The id only names the client's thread. Nothing is looked up by it, so no session is ever lost.
  if (response.ok && isInitializeRequest(message)) response.headers.set(SESSION_HEADER, randomUUID());
  return response;
}
