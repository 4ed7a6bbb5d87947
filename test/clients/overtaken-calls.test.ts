import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";

// As when the first went to a replica that was frozen, or waited for its server to start.
test("a call that was given up, and arrives only after its repeat has been answered, is not made", async () => {
  const settings = { tools: ["mcp:shop:*"], interruptOn: { "mcp:shop:label": false } };
  const { shop, ...intray } = await startWithClient(settings);
  let [delayed, cancellation] = [];
  const transport = new StreamableHTTPClientTransport(new URL("/mcp", intray.service().url), {
    requestInit: { headers: { Authorization: `Bearer ${CLIENT_TOKEN}` } },
    fetch(url, request) {
      if (!delayed && request.body?.includes("tools/call")) {
        delayed = () => fetch(url, request);
        return new Promise(() => {});
      }
      const response = fetch(url, request);
      if (request.body?.includes("notifications/cancelled")) cancellation = response;
      return response;
    },
  });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());

  const call = { name: "shop__label", arguments: { name: "urgent" } };
  await expect(client.callTool(call, undefined, { timeout: 1 })).rejects.toThrow("timed out");
  await expect.poll(() => !!delayed && cancellation).toMatchObject({ ok: true });
  expect(await intray.after(client.callTool(call))).toMatchObject({ isError: false });
  await intray.after((await delayed()).text());
  expect(shop.got("label")).toEqual([call.arguments]);
});
