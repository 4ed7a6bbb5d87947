// A gateway call passes the gate as a skill's does.
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { CLIENT_TOKEN } from "../support/clients.ts";
import { addCrm } from "../support/crm.ts";
import { startGateway, textOf } from "../support/gateway.ts";
import { startSite } from "../support/site.ts";

const REFUND = { order: "A-1", amount: 40 };
const EAGER = { attention: { pingsPerDay: "unlimited", gap: 0, quiet: false } };

test("a preview is shown and read again before the call, and `once` warns of a twin", async () => {
  const interruptOn = {
    "mcp:shop:refund": { preview: { tool: "mcp:shop:status" }, once: "{{ args.order }}" },
  };
  const { lead, shop, ...intray } = await startGateway({ interruptOn }, { slack: true, config: EAGER });
  shop.setState("Paid in full");
  const { answer } = await intray.hold("shop__refund", REFUND);
  await lead.sees("Paid in full");
  shop.setState("Disputed");
  await intray.decideFirst("approve");
  await lead.sees(/what its preview shows has changed.*Disputed/s);
  expect(shop.got("refund")).toEqual([]);
  await intray.decideFirst("approve");
  expect(textOf(await answer)).toBe("Refunded 40 on A-1");

  await intray.hold("shop__refund", { order: "a-1", amount: 5 });
  await lead.sees("Already done");
});

test("two people approve, an edit voids the first approval, and a pause holds the call but not a read", async () => {
  const rules = [{ tool: "mcp:shop:refund", approvers: ["lead", "ops"], approvals: 2 }];
  const { mcp, lead, shop, ...intray } = await startGateway({}, { slack: true, config: { rules, ...EAGER } });
  const { answer, progress } = await intray.hold("shop__refund", REFUND);
  await intray.decideFirst("approve", {}, "lead");
  await intray.decideFirst("edit", { args: { ...REFUND, amount: 30 } }, "ops");
  await intray.post("/pause", {});
  await intray.decideFirst("approve", {}, "lead");
  await expect.poll(() => progress.at(-1)).toMatch(/held up.*paused/);
  await lead.sees(/once Intray is resumed|once .*resume/);
  expect(textOf(await mcp.call("shop__status"))).toBe("All well");
  expect(shop.got("refund")).toEqual([]);

  await intray.post("/resume", {});
  expect(textOf(await answer)).toMatch(/^ops changed the arguments.*Refunded 30 on A-1/s);
  expect(shop.got("refund")).toEqual([{ ...REFUND, amount: 30 }]);
});

test("an approval is kept while its server is down, its person hears, and the call is made when the server is back", async () => {
  const { mcp, lead, shop, ...intray } = await startGateway({}, { slack: true, config: EAGER });
  const id = await intray.leavePending("shop__refund", REFUND);
  const reopen = shop.refuseToStart();
  shop.kill();
  // A call that came before Intray had noticed would be saved, and would wait for the server.
  await expect.poll(() => intray.logs.map(({ msg }) => msg).join()).toContain('"shop" stopped');
  expect(textOf(await mcp.call("shop__status"))).toMatch(/^Nothing was sent/);
  expect((await mcp.tools()).map(({ name }) => name)).toContain("shop__refund");
  await intray.decideFirst("approve");
  await lead.sees(/Approved.*"shop"/s);
  await intray.advance("9m");
  expect(await intray.leavePending("shop__refund", REFUND)).toBe(id);
  await intray.post("/digest", {});
  await lead.sees("An approved call was held up");

  reopen();
  await intray.advance("15m");
  expect(textOf(await mcp.call("intray_result", { id }))).toBe("Refunded 40 on A-1");
  expect(shop.got("refund")).toEqual([REFUND]);
});

test("a call is not made once its tool has been taken from the client, it has expired, or its run is cancelled", async () => {
  const { mcp, shop, ...intray } = await startGateway({ expireAfter: "1h" }, { slack: true, config: EAGER });
  const resultOf = async (id) => textOf(await mcp.call("intray_result", { id }));
  const expired = await intray.leavePending("shop__reply", { body: "Late" });
  await intray.advance("2h");
  expect(await resultOf(expired)).toMatch(/^This call was not made\. Nobody decided/);

  const cancelled = await intray.leavePending("shop__reply", { body: "Never" });
  await intray.post(`/runs/${(await intray.actions())[0].runId}/cancel`, {});
  expect(await resultOf(cancelled)).toMatch(/^This call was not made\. .*ancelled.*Go on without it/);

  const takenAway = await intray.leavePending("shop__refund", REFUND);
  await intray.reconfigure({ clients: { nightly: { token: CLIENT_TOKEN, tools: ["mcp:shop:status"] } } });
  await intray.decideFirst("approve");
  expect(await resultOf(takenAway)).toContain("mcp:shop:refund is no longer among the tools of nightly");
  expect(shop.order()).toEqual([]);
});

test("an API's operations are tools, whose key the client never sees, and cannot send back as a mask", async () => {
  const key = "sk-live-9f8Kq2xT7bLm0ZpR";
  const json = { "Content-Type": "application/json" };
  const site = await startSite({
    "/orders/7": { headers: json, body: JSON.stringify({ id: 7, seenKey: key }) },
  });
  const { mcp, home, ...intray } = await startGateway(
    { tools: ["api:billing:*", "mcp:shop:reply"] },
    { env: { BILLING_TOKEN: key } },
  );
  const id = { name: "id", in: "path", required: true, schema: { type: "integer" } };
  const paths = {
    "/orders/{id}": {
      get: { operationId: "getOrder", parameters: [id], responses: { 200: { description: "It" } } },
    },
  };
  home.write("billing.json", { openapi: "3.0.3", info: { title: "Billing", version: "1" }, paths });
  const billing = { spec: "billing.json", baseUrl: site.url, headers: { "X-Key": `\${BILLING_TOKEN}` } };
  await intray.reconfigure({ apis: { billing } });

  const answer = await mcp.call("api__billing__getOrder", { id: 7 });
  expect([answer.structuredContent.id, site.visits]).toEqual([7, ["/orders/7"]]);
  expect(JSON.stringify([answer, await mcp.tools()])).not.toContain(key);
  const copied = await mcp.call("shop__reply", { body: answer.structuredContent.seenKey });
  expect([textOf(copied), await intray.actions()]).toEqual([expect.stringContaining("hidden from you"), []]);
});

test("images and structured content reach the client, also after later calls have had images of their own", async () => {
  const { mcp, ...intray } = await startGateway({ tools: ["mcp:crm:*"] });
  const program = createRequire(import.meta.url).resolve(
    "@modelcontextprotocol/server-everything/dist/index.js",
  );
  await addCrm(intray, { command: process.execPath, args: [program] });
  await intray.reconfigure({ rules: [{ tool: "mcp:crm:get-*", risk: "low", effect: "none" }] });

  const first = await mcp.call("crm__get-tiny-image");
  expect(first.content).toMatchObject([{ type: "text" }, { type: "image", mimeType: "image/png" }]);
  await mcp.call("crm__get-tiny-image");
  expect((await mcp.call("intray_result", { id: first._meta["intray/id"] })).content).toEqual(first.content);
  const weather = await mcp.call("crm__get-structured-content", { location: "Chicago" });
  expect(weather.structuredContent).toMatchObject({ temperature: expect.any(Number) });
});
