// A real MCP server on loopback: streamable HTTP at /mcp and SSE at /sse, with faults to order.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  EmptyResultSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { makeIssuer } from "./issuer.ts";

/**
 * With `oauth`, which takes `now` and perhaps a `client`, it wants a token. With `json`, it answers with no stream.
 * `list` answers tools/list in its place, and `false` makes it a server with no tools at all.
 */
export async function startRemote({ oauth, json = false, list, instructions, listChanged, moreTools } = {}) {
  const sessions = new Map();
  const listener = createServer(serve).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  const origin = `http://127.0.0.1:${port}`;
  const remote = {
    origin,
    url: `${origin}/mcp`,
    issuer: oauth && makeIssuer({ origin, ...oauth }),
    /** The name of each tool that was run. */
    made: [],
    /** The headers of each request. */
    requests: [],
    /** Set to `[status, body]`, it is the answer to every call. */
    refusal: undefined,
    /** Set to some fields of a message, they are the answer to every call. */
    answer: undefined,
    /** While `work` runs: tells of its progress, or ends it. */
    job: undefined,
    refused: 0,
    sessions,
    forgetSessions: () => sessions.clear(),
    stopListening: () => void listener.close(),
    listen: () => once(listener.listen(port, "127.0.0.1"), "listening"),
  };
  onTestFinished(() => {
    listener.close();
    listener.closeAllConnections();
  });

  const tools = {
    ...moreTools,
    send: () => "Sent",
    whoami: (_, { requestInfo }) => requestInfo.headers.authorization,
    flood: ({ size }) => "x".repeat(size),
    /** Has its effect, and then the network fails. */
    vanish: () => new Promise(() => setImmediate(() => listener.closeAllConnections())),
    work: (_, { _meta: { progressToken }, sendNotification, sendRequest }) =>
      new Promise((finish) => {
        const report = async () => {
          await sendNotification({
            method: "notifications/progress",
            params: { progressToken, progress: 1 },
          });
          // Once this is answered, the client has read what came before it.
          await sendRequest({ method: "ping" }, EmptyResultSchema);
        };
        remote.job = { report, finish };
      }),
    async confirm(_, { requestId }, server) {
      const question = { message: "Really?", requestedSchema: { type: "object", properties: {} } };
      return `They chose to ${(await server.elicitInput(question, { relatedRequestId: requestId })).action}`;
    },
  };

  async function open(transport) {
    const server = new Server(
      { name: "remote", version: "1" },
      { capabilities: list === false ? {} : { tools: { listChanged } }, instructions },
    );
    if (list === false) return server.connect(transport).then(() => transport);
    const usual = () => ({
      tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })),
    });
    server.setRequestHandler(ListToolsRequestSchema, list ?? usual);
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
      remote.made.push(params.name);
      return { content: [{ type: "text", text: await tools[params.name](params.arguments, extra, server) }] };
    });
    await server.connect(transport);
    return transport;
  }

  async function serve(request, response) {
    const [url, body] = [new URL(request.url, origin), await text(request)];
    const reply = (status, content = "", headers = {}) =>
      void response
        .writeHead(status, headers)
        .end(typeof content === "string" ? content : JSON.stringify(content));
    remote.requests.push(request.headers);
    const issued = remote.issuer?.answer(url, body);
    if (issued) return reply(...issued);
    if (!["/mcp", "/sse", "/messages"].includes(url.pathname)) return reply(404);
    if (remote.issuer && !remote.issuer.accepts(request.headers.authorization))
      return reply(401, "", { "www-authenticate": `Bearer resource_metadata="${origin}/about"` });

    const message = body ? JSON.parse(body) : undefined;
    if (remote.refusal && message?.method === "tools/call") {
      remote.refused++;
      return reply(...remote.refusal);
    }
    if (remote.answer && message?.method === "tools/call") {
      const answer = JSON.stringify({ jsonrpc: "2.0", id: message.id, ...remote.answer }, null, 1);
      return json
        ? reply(200, answer, { "content-type": "application/json" })
        : reply(200, `${answer.replace(/^/gm, "data: ")}\n\n`, { "content-type": "text/event-stream" });
    }
    if (url.pathname === "/sse") {
      if (request.method !== "GET") return reply(405);
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      return open(transport);
    }
    const id = request.headers["mcp-session-id"] ?? url.searchParams.get("sessionId");
    if (id && !sessions.has(id)) return reply(404);
    if (url.pathname === "/messages") return sessions.get(id).handlePostMessage(request, response, message);
    const transport =
      sessions.get(id) ??
      (await open(
        new StreamableHTTPServerTransport({
          sessionIdGenerator: randomUUID,
          enableJsonResponse: json,
          onsessioninitialized: (given) => sessions.set(given, transport),
          onsessionclosed: (given) => sessions.delete(given),
        }),
      ));
    return transport.handleRequest(request, response, message);
  }
  return remote;
}
