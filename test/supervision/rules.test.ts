import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rule } from "../../src/config/rules.ts";
import { matchesGlob } from "../../src/lib/glob.ts";
import { approversIn } from "../../src/policy/approvers.ts";
import { matchArguments } from "../../src/policy/conditions.ts";
import { assess } from "../../src/policy/risk.ts";
import { applyRules } from "../../src/policy/rules.ts";
import { calls, say } from "../support/model-server.ts";
import { refund, startTeam, TEAM } from "./team.ts";

const schema = {
  properties: { namespace: {}, path: {}, to: {}, amount: {}, options: { properties: { region: {} } } },
};
const match = (args, given) => matchArguments(rule.parse({ args, deny: "No" }).args, given, schema);

describe("an argument pattern", () => {
  const PROD = { namespace: "prod*" };
  // biome-ignore format: a table
  test.each([
    [PROD, { namespace: "production" }, "yes"],
    [PROD, { namespace: "staging" }, "no"],
    [PROD, { namespace: "PRODUCTION" }, "maybe"],
    [PROD, { namespace: " ｐｒ\u200bod" }, "maybe"],
    [PROD, { namespace: ["staging", "prod"] }, "maybe"],
    [PROD, { namespace: "staging, prod" }, "maybe"],
    [PROD, { namespace: '["prod"]' }, "maybe"],
    [PROD, { namespace: { name: "prod" } }, "maybe"],
    [PROD, { namespace: "staging", spec: { metadata: { Name_Space: "prod" } } }, "maybe"],
    [PROD, { namespace: "staging", body: '{"namespace": "prod"}' }, "maybe"],
    [PROD, {}, "maybe"],
    [PROD, { namespace: "" }, "maybe"],
    [PROD, { namespace: null, other: { namespace: "staging" } }, "maybe"],
    [PROD, { namespace: "staging", items: [{ namespace: "staging" }, { name: "b" }] }, "maybe"],
    [{ path: "/etc/*" }, { path: "/tmp/../etc/" }, "maybe"],
    [{ cluster: "prod*" }, {}, "no"],
    [{ "options.region": "eu-*" }, { options: { region: "eu-1" } }, "yes"],
    [{ region: "eu-*" }, { options: {} }, "maybe"],
    [{ path: "/etc/*" }, { path: "/tmp/../etc/passwd" }, "maybe"],
    [{ path: "/etc/*" }, { path: "//etc/./passwd" }, "maybe"],
    [{ path: "/etc/*" }, { path: "/tmp/%2e%2e\\etc/passwd" }, "maybe"],
    [{ path: "/etc/*" }, { path: "a/../../../etc/passwd" }, "maybe"],
    [{ path: "/tmp/*" }, { path: "/tmp/a/../b" }, "yes"],
    [{ path: "/tmp/*" }, { path: "/tmp/../etc/passwd" }, "maybe"],
    [{ path: "https://acme.com/docs/*" }, { path: "https://acme.com/docs/a" }, "yes"],
    [{ path: "https://acme.com/docs/*" }, { path: "https://acme.com/docs/../admin" }, "maybe"],
    [{ to: { not: "*@acme.com" } }, { to: ["a@acme.com", "b@acme.com"] }, "no"],
    [{ to: { not: "*@acme.com" } }, { to: "x@evil.com, a@acme.com" }, "maybe"],
    [{ to: { not: "*@acme.com" } }, { to: "x@evil.com a@acme.com" }, "maybe"],
    [{ amount: { gt: 100 } }, { amount: 100 }, "no"],
    [{ amount: { gt: 100, lt: 200 } }, { amount: "1.5e2" }, "yes"],
    [{ amount: { lt: 100 } }, { amount: "$500" }, "maybe"],
    [{ amount: { gt: 100 } }, { amount: "1,000" }, "maybe"],
    [{ amount: { gt: 100 }, ...PROD }, { amount: 500, namespace: "staging" }, "no"],
  ])("%j on %j is a %s", (args, given, verdict) => expect(match(args, given)).toBe(verdict));

  test("is never slipped past by wrapping or recasing a value that it matches", () => {
    const wraps = fc.constantFrom(
      (value) => [value, "staging"],
      (value) => ({ inner: value }),
      (value) => JSON.stringify(value),
      (value) => (typeof value === "string" ? value.toUpperCase() : value),
    );
    const property = fc.property(
      fc.stringMatching(/^prod[a-z-]{0,8}$/),
      fc.array(wraps, { maxLength: 4 }),
      (name, steps) => {
        expect(match(PROD, { namespace: steps.reduce((value, wrap) => wrap(value), name) })).not.toBe("no");
      },
    );
    fc.assert(property, { seed: 11, numRuns: 400 });
  });

  test("matches as the same regular expression would", () => {
    const [pattern, text] = [fc.stringMatching(/^[ab*?]{0,7}$/), fc.stringMatching(/^[ab*]{0,8}$/)];
    const property = fc.property(pattern, text, (glob, value) => {
      expect(matchesGlob(glob, value)).toBe(
        new RegExp(`^${glob.replaceAll("*", ".*").replaceAll("?", ".")}$`).test(value),
      );
    });
    fc.assert(property, { seed: 12, numRuns: 1000 });
  });
});

describe("risk under rules", () => {
  const staging = { args: { namespace: "staging*" }, risk: "low" };
  // biome-ignore format: a table
  test.each([
    ["a rule lowers it", [staging], undefined, { namespace: "staging" }, "low"],
    ["not on a doubtful match", [staging], undefined, { namespace: ["staging", "prod"] }, "high"],
    ["nor on an omitted argument", [staging], undefined, {}, "high"],
    ["the skill's gate, if it is stricter", [staging], "medium", { namespace: "staging" }, "medium"],
    ["the rule, if it is stricter", [{ risk: "high" }], "low", {}, "high"],
    ["the first rule that matches", [{ risk: "medium" }, { risk: "high" }], undefined, {}, "medium"],
    ["a doubtful rule that is stricter", [{ args: { namespace: "prod" }, risk: "high" }, { risk: "low" }], undefined, { namespace: "PROD" }, "high"],
    ["another skill's rule", [{ skill: "other-*", risk: "low" }], undefined, {}, "high"],
    ["effect: none", [{ tool: "mcp:k8s:*", effect: "none" }], undefined, {}, "low"],
  ])("%s", (_, rules, gate, args, risk) => {
    const skill = { id: "ops", interruptOn: gate ? { "mcp:k8s:scale": { risk: gate } } : {} };
    expect(assess(skill, { ref: "mcp:k8s:scale", schema, annotations: {} }, rules.map((each) => rule.parse(each)), args).risk).toBe(risk);
  });
});

const TOO_MUCH = {
  tool: "mcp:shop:refund",
  args: { amount: { gt: 500 } },
  deny: "Finance makes large refunds.",
};

test("a denied call is refused with its reason, also when it leaves the argument out, and is never silent", async () => {
  const rules = [{ tool: "mcp:shop:refund", args: { cause: "other" }, deny: "Name a real cause." }];
  const { model, shop, ...intray } = await startTeam({ config: { rules } });
  model.script(
    calls(["shop__refund", { order: "A-1", amount: 5 }], ["shop__reply", { body: "Refunded" }]),
    say("[SILENT]"),
  );
  expect(await intray.run("support")).toMatchObject({
    status: "failed",
    calls: [{ state: "refused" }, { state: "unmade" }],
  });
  expect(model.results[0]).toMatch(/Name a real cause.\nDo not look for another way/);
  expect(shop.order()).toEqual([]);
  expect(intray.audit("refusal")).toMatchObject([
    { resource: "order=A-1", rule: expect.stringContaining("Name a real cause.") },
  ]);
});

test("an edit that a rule denies is refused in the form, and a rule is checked again just before the call", async () => {
  const { lead, shop, ...intray } = await startTeam({ config: { rules: [TOO_MUCH] } });
  await intray.run("support");
  const errors = await intray.press(lead, lead.messages[0], "Edit", { amount: "900" });
  expect(Object.values(errors)).toEqual([expect.stringContaining("Finance makes large refunds.")]);
  expect(await intray.actions()).toHaveLength(1);

  await intray.reconfigure({ rules: [{ ...TOO_MUCH, args: {} }] });
  expect(await intray.reconfigure({ rules: [{ tool: "refund", risk: "none" }] })).toMatchObject([
    { level: "error" },
    { level: "error" },
  ]);
  await intray.press(lead, lead.messages[0], "Approve");
  await lead.sees("The call was refused by a rule. Finance makes large refunds.");
  expect(shop.order()).toEqual([]);
});

test("a call that was to run unasked asks, if a rule has raised its risk while it waited its turn", async () => {
  const { model, shop, ...intray } = await startTeam({
    config: { rules: [{ tool: "mcp:shop:reply", risk: "low" }] },
  });
  model.script(
    calls(["shop__refund", { order: "A-1", amount: 5 }], ["shop__reply", { body: "Done" }]),
    say("Finished."),
  );
  await intray.run("support");
  await intray.reconfigure({ rules: [] });
  await intray.decide((await intray.actions())[0], "approve");
  expect(await intray.actions()).toMatchObject([{ tool: "mcp:shop:reply" }]);
  expect(shop.order()).toEqual(["refund"]);
});

test("a rule's approvers decide in place of the owner, who gets no say by an edit, a hand-over or an escalation", async () => {
  const rules = [{ tool: "mcp:shop:refund", args: { amount: { gt: 100 } }, approvers: ["boss"] }];
  const { lead, ops, boss, model, shop, ...intray } = await startTeam({ config: { rules } });
  await intray.run("support", "", "ops");
  const [large] = await intray.actions("boss");
  await intray.press(boss, boss.messages[0], "Hand to…");
  expect(JSON.stringify((await boss.form()).blocks)).not.toContain('"value":"ops"');
  await intray.advance("5h");
  expect([ops, boss, lead].map(({ messages }) => messages.length)).toEqual([0, 1, 1]);
  expect((await intray.decide(large, "approve", { person: "ops" })).status).toBe(403);

  model.script(refund(50), say("Finished."));
  await intray.run("support", "", "ops");
  const edit = await intray.decide((await intray.actions("ops"))[0], "edit", {
    person: "ops",
    args: { order: "A-1", amount: 150 },
  });
  expect(edit).toMatchObject({
    status: 422,
    body: { error: { message: expect.stringContaining("Only boss can approve") } },
  });
  await intray.decide(large, "approve", { person: "boss" });
  expect(shop.got("refund")).toEqual([{ order: "A-1", amount: 120 }]);
});

test("a typo in a rule shuts its server; a reserved server, and a person's skills, are kept to", async () => {
  const { ops, ...intray } = await startTeam({
    config: { people: { ...TEAM, ops: { ...TEAM.ops, skills: ["bill*"] } } },
    skills: { billing: { identity: "billing-bot" }, refunds: { identity: "billing-bot" } },
    server: { identity: "billing-bot" },
  });
  await expect(intray.run("support")).rejects.toThrow(
    '"shop" is reserved for billing-bot, and this skill acts as support',
  );
  expect(await intray.post("/runs", { skill: "refunds", person: "ops" })).toMatchObject({ status: 403 });
  expect(intray.audit("refusal")).toMatchObject([{ by: "ops", via: "api" }]);
  expect((await ops.slash("skills")).text).not.toContain("refunds");
  expect(await intray.run("billing", "", "ops")).toMatchObject({
    identity: "billing-bot",
    status: "waiting",
  });

  await intray.reconfigure({ rules: [{ tool: "mcp:shop:refnd", deny: "No." }] });
  await expect(intray.run("billing")).rejects.toThrow(
    /intray.yaml:\d+: the rule for mcp:shop:refnd matches no tool.*Did you mean "mcp:shop:refund"/,
  );
});

const BIG = { tool: "mcp:shop:refund", args: { amount: { gt: 100 } }, approvers: ["boss"] };

test.each([
  [
    "a rule that only may match",
    [{ tool: "mcp:shop:refund", args: { cause: "late" }, approvers: ["ops"] }, BIG],
  ],
  ["an earlier rule about risk", [{ tool: "mcp:shop:*", risk: "high" }, BIG]],
])("%s does not take a call from its approvers", (_, written) => {
  const call = {
    skill: "support",
    tool: "mcp:shop:refund",
    schema: { properties: { cause: {} } },
    args: { amount: 900 },
  };
  expect(
    approversIn(
      applyRules(
        written.map((each) => rule.parse(each)),
        call,
      ),
      "ops",
    ),
  ).toEqual(["boss"]);
});

test("a new rule takes an Action from whoever it was handed to, and its unknown outcome stays with the approvers", async () => {
  const { lead, ops, shop, ...intray } = await startTeam();
  await intray.run("support", "", "ops");
  await intray.press(ops, ops.messages[0], "Hand to…", { To: "lead" });
  await intray.reconfigure({
    rules: [{ tool: "mcp:shop:refund", args: { cause: "other" }, approvers: ["boss"] }],
  });
  expect([await intray.actions("lead"), await intray.actions("ops")]).toEqual([[], []]);

  shop.hold();
  await intray.whileBusy(async () => {
    await intray.decide((await intray.actions("boss"))[0], "approve", { person: "boss" });
    await expect.poll(() => shop.got("refund")).toHaveLength(1);
    shop.kill();
  });
  const [unknown] = await intray.actions("boss");
  expect([unknown.kind, (await intray.decide(unknown, "rerun", { person: "ops" })).status]).toEqual([
    "unknown",
    403,
  ]);
});

test("calls that one run asks of different people expire only when each has had its time", async () => {
  const people = { ...TEAM, boss: { ...TEAM.boss, attention: { days: ["fri"] } } };
  const { model, ...intray } = await startTeam({ config: { people, rules: [BIG] } });
  model.script(
    calls(...[5, 500].map((amount) => ["shop__refund", { order: "A-1", amount }])),
    say("Finished."),
  );
  await intray.run("support", "", "ops");
  await intray.restart("2026-06-05T10:00+02:00");
  expect(await intray.actions("boss")).toMatchObject([{ toldAt: expect.any(String), args: { amount: 500 } }]);
  await intray.decide((await intray.actions("boss"))[0], "reject", { person: "boss" });
  expect(await intray.all("ops")).toMatchObject([{ status: "expired" }]);
});
