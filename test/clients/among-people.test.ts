// A client's work where more than one person, or more than one kind of run, has a part in it.
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";
import { startGateway, textOf } from "../support/gateway.ts";
import { say } from "../support/model-server.ts";
import { CLUSTER } from "../support/postgres.ts";
import { cli } from "../support/process.ts";

const SCALE = { replicas: 10 };
const OTHER_TOKEN = "another-client-token-for-tests";

test("a client's own call is a repeat only of that client's, since another's goes elsewhere", async () => {
  const clients = { other: { owner: "ops", token: OTHER_TOKEN } };
  const { client, clientWith, ...intray } = await startWithClient({}, { config: { clients } });
  const ask = await client.ask("scale", SCALE);
  await clientWith(OTHER_TOKEN).ask("scale", SCALE);
  const [first] = await intray.actions();
  await intray.decide(first, "approve");
  await client.claim(ask);
  expect(await intray.actions("ops")).toMatchObject([{ repeats: null }]);
  await client.ask("scale", SCALE);
  expect(await intray.actions()).toMatchObject([{ repeats: { runId: first.runId } }]);
});

test("an approval that its client gives up is not said to be withdrawn by the approver", async () => {
  const { client, lead, ...intray } = await startWithClient({ deliver: "now" }, { slack: true });
  const ask = await client.ask("scale", SCALE, { session: "s" });
  await intray.decide((await intray.actions())[0], "approve");
  await client.withdraw(ask);
  await client.report("The load fell by itself.", { session: "s" });
  await intray.advance("3h");
  const { text } = await lead.sees("The load fell by itself.");
  expect(text).toContain("not made");
  expect(text).not.toContain("withdrawn by");
});

test("an owner nudges the approver of a client's ask, and then withdraws it", async () => {
  const rules = [{ tool: "client:scale", approvers: ["ops"] }];
  const { client, ...intray } = await startWithClient({}, { slack: true, config: { rules } });
  const ask = await client.ask("scale", SCALE);
  const [action] = await intray.actions("ops");
  await intray.advance("2h");
  const nudged = await intray.post(`/actions/${action.id}/nudge`, {});
  expect(nudged.body.items).toMatchObject([{ person: "ops" }]);
  const answer = client.read(ask, "60s");
  await intray.post(`/actions/${action.id}/withdraw`, {});
  expect(await answer).toMatchObject({ status: "withdrawn", message: expect.stringContaining("lead") });
  expect((await client.claim(ask)).status).toBe(409);
  expect((await intray.show(action.runId)).endedAt).not.toBeNull();
});

test("a held gateway call that its owner withdraws says so, and is never made", async () => {
  const intray = await startGateway();
  const { answer } = await intray.hold("shop__refund", { order: "A-1", amount: 5 });
  await intray.post(`/actions/${(await intray.actions())[0].id}/withdraw`, {});
  expect(textOf(await answer)).toMatch(/^This call was not made\..*lead/);
  expect(intray.shop.order()).toEqual([]);
});

test("a client's letter goes to its channel", async () => {
  const settings = { channel: "C_OPS", deliver: "now" };
  const { client, slack, ...intray } = await startWithClient(settings, { slack: true });
  const channel = slack.channel("C_OPS");
  await client.report("The backup took an hour.");
  await intray.advance("5m");
  expect(channel.messages).toMatchObject([{ text: expect.stringContaining("The backup took an hour.") }]);
});

test("a key that a person types into a gateway call never reaches its client", async () => {
  const key = "sk-a-key-that-intray-keeps-0123456789";
  const intray = await startGateway({}, { env: { OPENAI_API_KEY: key } });
  const id = await intray.leavePending("shop__refund", { order: "A-1", amount: 5 });
  await intray.decideFirst("edit", { args: { order: key, amount: 5 } });
  expect(textOf(await intray.mcp.call("intray_result", { id }))).not.toContain(key);
  expect(intray.shop.order()).toEqual(["refund"]);
  expect(JSON.stringify(await intray.client.read({ id }))).not.toContain(key);
});

test("a failed command is a problem in the digest, and makes Intray unwell only if its client is expected", async () => {
  const { client, lead, ...intray } = await startWithClient({}, { slack: true });
  const ask = await client.ask("scale", SCALE);
  await intray.decide((await intray.actions())[0], "approve");
  await client.claim(ask);
  await client.outcome(ask, false, "No such deployment.");
  await intray.post("/digest");
  expect((await lead.sees("No such deployment.")).summary).toContain("nightly failed");
  expect((await intray.get("/status")).healthy).toBe(true);

  await intray.reconfigure({ clients: { nightly: { owner: "lead", token: CLIENT_TOKEN, expect: "26h" } } });
  expect((await intray.get("/status")).healthy).toBe(false);
  await client.report("[SILENT]");
  expect((await intray.get("/status")).healthy).toBe(true);
});

test("after a restore, an ask that had been claimed cannot be claimed again, and a person is asked about it", async () => {
  const { client, ...intray } = await startWithClient();
  const ask = await client.ask("scale", SCALE);
  await intray.decide((await intray.actions())[0], "approve");
  await client.claim(ask, "first");
  const backup = join(intray.home.parent, "backup");
  expect(await cli(intray, "backup", backup)).toMatchObject({ code: 0 });
  await client.outcome(ask, true);
  await intray.stop();
  if (CLUSTER) await intray.useNewDatabase();
  expect(await cli(intray, "restore", backup)).toMatchObject({ code: 0 });
  await intray.start();
  expect((await client.claim(ask, "second")).status).toBe(409);
  await intray.advance("61m");
  expect(await intray.actions()).toMatchObject([{ kind: "unknown" }]);
});

test("trying a digest's failures again starts a skill's runs, and leaves a client's that failed alike", async () => {
  const { client, lead, model, ...intray } = await startWithClient({}, { slack: true });
  model.script({ status: 400, message: "Bad request" });
  const { reason } = await intray.run("support");
  await client.report(reason, { failed: true });
  await client.report(reason, { failed: true });
  await intray.run("support");
  await intray.post("/digest");
  model.script(say("Answered."));
  await intray.after(lead.press(await lead.sees("Problems"), "Try them all again"));
  const { text } = await lead.sees("Started again: 2");
  expect(text).toMatch(/Left alone: 2.*nightly is a client/s);
  expect((await intray.all()).filter(({ skill }) => skill === "nightly")).toHaveLength(2);
});

test.each([
  { $ref: "#" },
  { properties: { replicas: { $ref: "#/properties/replicas" } } },
  { properties: { replicas: { allOf: [{ $ref: "#/properties/replicas" }] } } },
  { properties: { replicas: null }, required: 7, title: {} },
  { properties: { replicas: { enum: 3, type: {}, title: 4, description: [], anyOf: "x" } } },
])("the schema %j cannot be read, and its ask can still be edited", async (schema) => {
  const { client, lead, ...intray } = await startWithClient({}, { slack: true });
  const { status, body } = await client.request("POST", "/asks", {
    key: "k",
    tool: "scale",
    args: SCALE,
    schema,
  });
  expect(status).toBe(200);
  await intray.advance("30m");
  await intray.after(lead.press(await lead.sees("Scale"), "Edit"));
  await intray.decide((await intray.actions())[0], "edit", { args: { replicas: 6 } });
  expect((await client.claim(body)).body.args).toEqual({ replicas: 6 });
});
