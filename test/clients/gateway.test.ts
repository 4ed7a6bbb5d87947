import { Client as NewClient, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { TOKEN } from "../support/api.ts";
import { CLIENT_TOKEN } from "../support/clients.ts";
import { pendingId, startGateway, textOf } from "../support/gateway.ts";

const REFUND = { order: "A-1", amount: 40 };
const OTHER_TOKEN = "another-client-token-for-tests";

test("a client is offered its own tools and no others, and a read is made at once, afresh each time", async () => {
  const tools = ["mcp:shop:refund", "mcp:shop:status", "mcp:shop:echo", "mcp:shop:legacy*"];
  const { mcp, shop, ...intray } = await startGateway({ tools });
  const offered = await mcp.tools();
  expect(offered.map(({ name }) => name)).toEqual([
    "shop__refund",
    expect.stringMatching(/^_shop__legacy_sync_all_/),
    "shop__status",
    "shop__echo",
    "intray_result",
    "intray_ask",
    "intray_report",
  ]);
  expect(offered[0]).toMatchObject({
    annotations: { destructiveHint: true },
    inputSchema: { required: ["order", "amount"], properties: { amount: { maximum: 1000 } } },
  });

  expect(await mcp.call("shop__status")).toMatchObject({ isError: false, content: [{ text: "All well" }] });
  shop.setState("On fire");
  expect(textOf(await mcp.call("shop__status"))).toBe("On fire");
  expect((await mcp.call("shop__echo", { value: { open: 3 } })).structuredContent).toEqual({ open: 3 });

  const refusals = [
    await mcp.call("shop__label", { name: "vip" }),
    await mcp.call("shop__refund", { order: "A-1", amount: 5000 }),
    await mcp.call("intray_result", {}),
  ];
  expect(refusals.map(({ isError }) => isError)).toEqual([true, true, true]);
  expect(refusals.map(textOf)).toEqual([
    expect.stringContaining('There is no tool "shop__label"'),
    expect.stringContaining("The arguments do not fit"),
    expect.stringContaining("The arguments do not fit"),
  ]);
  expect([shop.order(), await intray.actions()]).toEqual([["status", "status", "echo"], []]);
});

test("a held call gets its edit, its rejection or a rule's reason, in words that a model can act on", async () => {
  const rules = [{ skill: "nightly", tool: "mcp:shop:reply", deny: "Never write to customers." }];
  const { mcp, shop, ...intray } = await startGateway({}, { config: { rules } });
  const edited = await intray.hold("shop__refund", REFUND);
  await intray.decideFirst("edit", { args: { ...REFUND, amount: 25 }, message: "Only the shipping." });
  expect(await edited.answer).toMatchObject({ isError: false });
  expect(textOf(await edited.answer)).toMatch(
    /lead changed the arguments.*"amount":25.*Only the shipping.*Refunded 25 on A-1/s,
  );

  const rejected = await intray.hold("shop__refund", { order: "B-2", amount: 9 });
  await intray.decideFirst("reject", { message: "Already settled." });
  expect(await rejected.answer).toMatchObject({ isError: true });
  expect(textOf(await rejected.answer)).toContain(
    "lead rejected this call, and it was not made. Their reason: Already settled.",
  );

  expect(textOf(await mcp.call("shop__reply", { body: "Hi" }))).toContain("Never write to customers.");
  expect([shop.order(), shop.got("refund")]).toEqual([["refund"], [{ ...REFUND, amount: 25 }]]);
});

test("after 45 seconds a call is pending; it runs once when approved, and its result is fetched after a restart", async () => {
  const clients = { other: { owner: "ops", token: OTHER_TOKEN, tools: ["mcp:shop:*"] } };
  const { mcp, shop, ...intray } = await startGateway({}, { config: { clients } });
  const { answer, progress } = await intray.hold("shop__refund", REFUND);
  await expect.poll(() => progress.at(-1)).toBe("The call waits for a person's approval.");
  const reports = progress.length;
  await intray.advance("44s");
  await expect.poll(() => progress.length).toBeGreaterThan(reports);
  await intray.advance("1s");
  const id = pendingId(await answer);
  expect(await intray.leavePending("intray_result", { id })).toBe(id);

  await intray.restart();
  await intray.decideFirst("approve");
  expect(shop.got("refund")).toEqual([REFUND]);
  await intray.restart();
  for (const _ of [1, 2]) expect(textOf(await mcp.call("intray_result", { id }))).toBe("Refunded 40 on A-1");
  expect(shop.got("refund")).toEqual([REFUND]);

  const stranger = await (await intray.connect(OTHER_TOKEN)).call("intray_result", { id });
  expect([stranger.isError, textOf(stranger)]).toEqual([true, `other has no ask "${id}".`]);
});

test("a question gets its answer, and a report ends the session's run with a letter", async () => {
  const { mcp, ...intray } = await startGateway({ interruptOn: { "mcp:shop:label": false } });
  await mcp.call("shop__label", { name: "vip" });
  const question = { problem: "Which warehouse?", tried: "The order", options: ["North", "South"] };
  const asked = await intray.hold("intray_ask", question);
  expect(await intray.actions()).toMatchObject([{ kind: "question", skill: "nightly" }]);
  await intray.decideFirst("respond", { message: "South" });
  expect(await asked.answer).toMatchObject({ isError: false, content: [{ text: "lead answers: South" }] });

  for (const _ of [1, 2]) await mcp.call("intray_report", { text: "Labelled one order." }, { callId: "c1" });
  const letters = await intray.unread("lead");
  expect(letters).toMatchObject([{ status: "done", headline: "Labelled one order." }]);
  const { calls } = await intray.show(letters[0].runId);
  expect(calls.map(({ tool }) => tool)).toEqual(["mcp:shop:label", "builtin:ask"]);
});

test("one MCP session, or one thread of Codex, is one run", async () => {
  const { mcp, ...intray } = await startGateway();
  const second = await intray.connect();
  for (const client of [mcp, mcp, second]) await client.call("shop__status");
  for (const client of [mcp, second, second]) await client.call("shop__status", {}, { threadId: "t-1" });
  const runs = await Promise.all((await intray.get("/runs")).items.map(({ id }) => intray.show(id)));
  expect(runs.map(({ calls }) => calls.length).toSorted()).toEqual([1, 2, 3]);
});

test("a client that tries 2026-07-28 first falls back, and one that speaks 2025-06-18 is answered in it", async () => {
  const intray = await startGateway();
  const url = new URL("/mcp", intray.service().url);
  const client = new NewClient({ name: "new", version: "1" }, { versionNegotiation: { mode: "auto" } });
  const requestInit = { headers: { Authorization: `Bearer ${CLIENT_TOKEN}` } };
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("shop__status");
  expect(textOf(await client.callTool({ name: "shop__status" }))).toBe("All well");

  const params = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "old", version: "1" },
  };
  expect(await (await post(url, { method: "initialize", params })).text()).toContain(
    '"protocolVersion":"2025-06-18"',
  );
  const lost = { "Mcp-Session-Id": "from-before-the-restore", "Mcp-Protocol-Version": "2025-06-18" };
  expect(await (await post(url, STATUS, lost)).text()).toContain("All well");
});

test("the gateway takes only a client's token, from no other site, within the limits of size and rate", async () => {
  const { shop, ...intray } = await startGateway({ perMinute: 20 });
  const url = new URL("/mcp", intray.service().url);
  const large = {
    method: "tools/call",
    params: { name: "shop__echo", arguments: { value: "x".repeat(1_100_000) } },
  };
  const statuses = [
    await post(url, STATUS, { Authorization: "" }),
    await post(url, STATUS, { Authorization: `Bearer ${TOKEN}` }),
    await post(url, STATUS, { Origin: "https://elsewhere.example" }),
    await post(url, large),
    await fetch(url, { headers: { Authorization: `Bearer ${CLIENT_TOKEN}` } }),
  ].map(({ status }) => status);
  expect([statuses, shop.order()]).toEqual([[401, 401, 403, 413, 405], []]);

  for (let sent = 0; sent < 20; sent++) await (await post(url, { method: "ping" })).text();
  expect((await post(url, STATUS)).status).toBe(429);
});

const STATUS = { method: "tools/call", params: { name: "shop__status" } };

function post(url, message, headers) {
  return fetch(url, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${CLIENT_TOKEN}`,
      Accept: "application/json, text/event-stream",
      "Content-Type": "application/json",
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }),
  });
}
