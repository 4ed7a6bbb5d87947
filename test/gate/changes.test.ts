// What an approval binds, and what is asked again when that changes before the call is made.
import { expect, test } from "vitest";
import { destinationOfServer } from "../../src/tools/mcp/launch.ts";
import { startApi } from "../apis/server.ts";
import { startTeam, TEAM } from "../supervision/team.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { cli } from "../support/process.ts";
import { approveServers } from "../support/world.ts";

test("an API call is asked again when its address, operation or schema has changed, but not for a new key", async () => {
  const [staging, production] = [await startApi(), await startApi()];
  const { lead, model, ...intray } = await startIntray({
    slack: true,
    skills: { support: { tools: ["api:billing:*"] } },
  });
  const useApi = ({ path = "/refunds", type = "integer", baseUrl = staging.url, key = "the-first-key" }) => {
    const schema = { type: "object", properties: { amount: { type } } };
    const post = { operationId: "refund", requestBody: { content: { "application/json": { schema } } } };
    intray.home.write("billing.yaml", { openapi: "3.0.3", paths: { [path]: { post } } });
    return intray.reconfigure({
      apis: { billing: { spec: "billing.yaml", baseUrl, headers: { "X-Api-Key": key } } },
    });
  };
  const approve = async () => intray.decide((await intray.actions())[0], "approve");
  const sent = () => [staging.requests.length, production.requests.length];
  model.script(call("api__billing__refund", { amount: 120 }), say("Refunded."));
  await useApi({});
  await intray.run("support");

  let settings = {};
  for (const change of [{ baseUrl: production.url }, { path: "/payouts" }, { type: "number" }]) {
    settings = { ...settings, ...change };
    await useApi(settings);
    await approve();
    expect([sent(), (await intray.actions()).length]).toEqual([[0, 0], 1]);
  }
  await lead.say(`show ${(await intray.actions())[0].id}`);
  expect((await lead.sees("asks again")).text).toContain(`It now goes to ${production.url}`);
  await useApi({ ...settings, key: "the-second-key" });
  await approve();
  expect(sent()).toEqual([0, 1]);
});

test("a restored call that is asked again gives both warnings, in the CLI too", async () => {
  const intray = await startIntray({ server: { env: { REGION: "west" } } });
  intray.model.script(call("shop__refund", { order: "A-1", amount: 120 }), say("Refunded."));
  await intray.run("support");
  await intray.stored(`update runs set "restoredFromBackup" = 1`);
  intray.home.write(".mcp.json", intray.home.read(".mcp.json").replace('"west"', '"east"'));
  await approveServers(intray.home, intray.env);
  await intray.reconfigure({});
  await intray.decide((await intray.actions())[0], "approve");
  const [again] = await intray.actions();
  expect((await cli(intray, "show", again.id)).stdout).toMatch(/Warning: .*asks again.*comes from a backup/);
  expect((await cli(intray, "inbox")).stdout).toMatch(
    new RegExp(`Warning for ${again.id}: .*comes from a backup`),
  );
});

test("a server's call is asked again when its variables have changed, but not for a new token", async () => {
  const intray = await startTeam({
    server: { env: { JIRA_PROJECT_KEY: "staging", SHOP_TOKEN: "the-first-token" } },
  });
  const approveAfter = async (from, to) => {
    intray.home.write(".mcp.json", intray.home.read(".mcp.json").replace(from, to));
    await approveServers(intray.home, intray.env);
    await intray.restart();
    await intray.decide((await intray.actions())[0], "approve");
    return intray.shop.got("refund").length;
  };
  await intray.run("support");
  expect(await approveAfter("staging", "production")).toBe(0);
  expect((await intray.lead.sees("asked again")).text).toContain("Approved by lead (through the API)");
  expect(await approveAfter("the-first-token", "the-second-token")).toBe(1);
});

const KEYS = ["k7Qp2mX9vL4tR8wZ1a", "b3Nf6hJ0cY5sD2gU9e"];

// biome-ignore format: a table
test.each([
  [{ env: { JIRA_PROJECT_KEY: "<>" } },                   ["OPS-1", "OPS-2"],        false],
  [{ env: { KEYCLOAK_URL: "https://<>.test" } },          ["staging", "production"], false],
  [{ env: { DB: "postgres://app:<>@<>/shop" } },          ["staging1", "staging2"],  false],
  [{ args: ["--project-key", "<>"] },                     ["OPS-1", "OPS-2"],        false],
  [{ url: "https://shop.test/tenants/<>/mcp" },           KEYS,                      false],
  [{ env: { STRIPE_KEY: "<>" } },                         KEYS,                      true],
  [{ args: ["--token", "<>", "--api-key=<>"] },           ["old-one", "new-one"],    true],
  [{ args: ["--header", "Authorization: Bearer <>"] },    KEYS,                      true],
  [{ args: ["postgres://app:<>@db.test/shop"] },          KEYS,                      true],
  [{ url: "https://shop.test/mcp?key=<>" },               KEYS,                      true],
])("a server with %j, filled with each of %j, keeps an approval: %s", (entry, values, isKept) => {
  const [before, after] = values.map((value) => {
    const way = JSON.parse(JSON.stringify(entry).replaceAll("<>", value));
    return destinationOfServer({ command: "shop", args: [], env: {}, cwd: "", ...way }, "/home", []).hash;
  });
  expect(before === after).toBe(isKept);
});

test("a token that is told only by its variable's name is renewed without asking again", async () => {
  const intray = await startTeam();
  const entry = { ...intray.shop.entry, env: { LOGIN: "app/${SHOP_TOKEN}" } };
  intray.home.write(".mcp.json", { mcpServers: { shop: entry } });
  const useToken = async (SHOP_TOKEN) => {
    intray.home.write(".env", `SHOP_TOKEN=${SHOP_TOKEN}\n`);
    await approveServers(intray.home, { ...intray.env, SHOP_TOKEN });
    await intray.restart();
  };
  await useToken("the-first-token");
  await intray.run("support");
  await useToken("the-second-token");
  await intray.decide((await intray.actions())[0], "approve");
  expect(intray.shop.got("refund")).toHaveLength(1);
});

const ruleFor = (...approvers) => ({ rules: [{ tool: "mcp:shop:refund", approvers }] });
const { boss: _, ...WITHOUT_BOSS } = { ...TEAM, lead: { ...TEAM.lead, escalateTo: undefined } };

// biome-ignore format: a table
test.each([
  ["a rule now names another",             {},               "ops",  ruleFor("lead"),          "lead"],
  ["the rule no longer names them",        ruleFor("boss"),  "boss", ruleFor("lead"),          "lead"],
  ["they have left",                       ruleFor("boss"),  "boss", { people: WITHOUT_BOSS }, "ops"],
  ["the rule names one more, and is kept", ruleFor("boss"),  "boss", ruleFor("boss", "lead"),  undefined],
])("an approval waits for its server, and meanwhile %s", async (_, before, approver, after, askedNext) => {
  const intray = await startTeam();
  await intray.reconfigure(before);
  await intray.run("support", "", "ops");
  const reopen = intray.shop.refuseToStart();
  await intray.restart();
  await intray.decide((await intray.actions(approver))[0], "approve", { person: approver });
  await intray.reconfigure(after);
  reopen();
  await intray.advance("10m");

  if (askedNext) {
    const actions = await intray.actions(askedNext);
    expect([actions.length, intray.shop.got("refund")]).toEqual([1, []]);
    await intray.decide(actions[0], "approve", { person: askedNext });
  }
  expect(intray.shop.got("refund")).toHaveLength(1);
});

const NIGHTLY = {
  skill: "support",
  owner: "ops",
  cron: "5 10 * * *",
  approvers: ["boss"],
  expireAfter: "2h",
};

// biome-ignore format: a table
test.each([
  ["removed",                          {},                                         1],
  ["renamed",                          { daily: NIGHTLY },                         1],
  ["renamed, and loses its approver",  { daily: { ...NIGHTLY, approvers: [] } },   0],
  ["replaced by another owner's",      { daily: { ...NIGHTLY, approvers: [], owner: "lead" } },     1],
  ["replaced by one for another time", { daily: { ...NIGHTLY, approvers: [], cron: "0 9 * * *" } }, 1],
])("a run keeps its trigger's terms when that is %s", async (_, triggers, bossMayDecide) => {
  const attention = { pingsPerDay: "unlimited", gap: 0 };
  const intray = await startTeam({ config: { attention, triggers: { nightly: NIGHTLY } } });
  await intray.advance("20m");
  await intray.reconfigure({ triggers });
  await intray.restart();
  expect(await intray.actions("boss")).toHaveLength(bossMayDecide);
  expect(await intray.actions("ops")).toHaveLength(1);
  await intray.advance("3h");
  expect(await intray.actions("ops")).toEqual([]);
});

test("an urgent call whose only approver has left wakes its owner, and is decided by whoever the rule names next", async () => {
  const triggers = { nightly: { skill: "support", owner: "ops", cron: "5 10 * * *", urgent: true } };
  const intray = await startTeam({ config: { triggers, ...ruleFor("boss") } });
  await intray.reconfigure({ people: WITHOUT_BOSS });
  await intray.advance("10m");
  await intray.slack.user("U_OPS").sees("everyone whom its rule names to approve it has left");
  expect(await intray.actions("ops")).toEqual([]);
  await intray.reconfigure({ people: WITHOUT_BOSS, ...ruleFor("lead") });
  await intray.decide((await intray.actions("lead"))[0], "approve", { person: "lead" });
  expect(intray.shop.got("refund")).toHaveLength(1);
});
