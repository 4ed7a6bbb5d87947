// Real MCP clients, connected to the gateway.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished } from "vitest";
import { CLIENT_TOKEN, startWithClient } from "./clients.ts";

export const textOf = ({ content }) => content.flatMap(({ text }) => text ?? []).join("\n");

/** The id that a "pending" answer gives. */
export function pendingId(answer) {
  expect(answer).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/^Pending/) }] });
  return textOf(answer).match(/\(id (\w+)\)/)[1];
}

/** Each request goes to where `getUrl` then says, as behind a load balancer, so the client outlives a restart. */
export async function connectToGateway(getUrl, token = CLIENT_TOKEN) {
  const client = new Client({ name: "test", version: "1" });
  const taken = [];
  let connections = new AbortController();
  const transport = new StreamableHTTPClientTransport(new URL("/mcp", getUrl()), {
    requestInit: { headers: { Authorization: `Bearer ${token}` } },
    async fetch(_url, init) {
      const signal = AbortSignal.any([init.signal, connections.signal]);
      const response = await fetch(`${getUrl()}/mcp`, { ...init, signal });
      if (response.ok) taken.push(JSON.parse(init.body));
      return response;
    },
  });
  const errors = [];
  client.onerror = ({ message }) => errors.push(message);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name, args = {}, _meta, options) =>
    client.callTool({ name, arguments: args, _meta }, undefined, options);
  return {
    client,
    call,
    /** The messages that the gateway has begun to answer. */
    taken,
    tools: async () => (await client.listTools()).tools,
    /** Resolves once the call is being held, to its `answer` to come and the `progress` so far. */
    async hold(name, args, _meta, options) {
      const progress = [];
      const answer = call(name, args, _meta, {
        ...options,
        onprogress: ({ message }) => progress.push(message),
      });
      // A test that cuts the call off never waits for it.
      answer.catch(() => {});
      await expect.poll(() => progress.length).toBeGreaterThan(0);
      return { answer, progress };
    },
    /** Resolves once a request that it has cancelled is held no longer. The SDK takes that answer for an error. */
    wasLetGo: () =>
      expect.poll(() => errors).toContainEqual(expect.stringMatching(/unknown message ID.*Pending/)),
    /** Drops its connections, and says nothing. */
    hangUp() {
      connections.abort();
      connections = new AbortController();
    },
  };
}

/** The service with the client `nightly`, which has the shop's tools, and an MCP client with its token. */
export async function startGateway(entry = {}, options = {}) {
  const intray = await startWithClient({ tools: ["mcp:shop:*"], ...entry }, options);
  return withGateway(intray);
}

export async function withGateway(intray) {
  const connect = (token) => connectToGateway(() => intray.service().url, token);
  const mcp = await connect();
  return {
    ...intray,
    mcp,
    connect,
    /** Resolves once the service has also done all that follows from the call. */
    async hold(...call) {
      return intray.after(mcp.hold(...call));
    },
    /** Makes a call that has to wait, lets the hold run out, and resolves to its id. */
    async leavePending(...call) {
      const { answer } = await intray.after(mcp.hold(...call));
      await intray.advance("45s");
      return pendingId(await answer);
    },
    async decideFirst(type, rest, person) {
      const [action] = await intray.actions(person);
      expect((await intray.decide(action, type, { ...rest, person })).status).toBe(200);
    },
  };
}
