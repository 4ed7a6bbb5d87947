import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rule } from "../../src/config/rules.ts";
import { matchArguments } from "../../src/policy/conditions.ts";
import { refund, startTeam, TEAM } from "../supervision/team.ts";
import { say } from "../support/model-server.ts";

const PEOPLE = { ...TEAM, amy: { slack: "U_AMY", timezone: "Europe/Berlin" } };
const TWO = {
  tool: "mcp:shop:refund",
  approvers: ["lead", "ops", "boss"],
  approvals: 2,
  selfApproval: false,
};
const REFUND = { order: "A-1", amount: 120 };

/** A refund of `owner`'s waits. */
async function startWithRefund({ owner = "amy", rules = [TWO], ...config } = {}) {
  const intray = await startTeam({ config: { people: PEOPLE, rules, ...config } });
  await intray.run("support", "", owner);
  const waitingFor = async (person) => (await intray.actions(person))[0];
  return {
    ...intray,
    amy: intray.slack.user("U_AMY"),
    waitingFor,
    approve: async (person) => intray.decide(await waitingFor(person), "approve", { person }),
  };
}

test("a call waits for two of its approvers, and each card says who has approved, how, and who is still needed", async () => {
  const { lead, ops, boss, amy, shop, ...intray } = await startWithRefund();
  const [first] = ops.messages;
  expect(first.text).toContain("Needs 2 of these to approve: lead, ops, boss.");
  const action = await intray.waitingFor("ops");
  expect((await intray.decide(action, "approve", { person: "amy" })).status).toBe(403);

  await intray.press(ops, first, "Approve");
  const soFar = "Approved by ops (in chat). Still needs 1 of: lead, boss.";
  for (const person of [lead, ops, boss]) expect(person.messages[0].text).toContain(soFar);
  expect(ops.messages[0].buttons).toEqual(["Reject"]);
  expect(await intray.actions("ops")).toEqual([]);

  // Again, by another way in, and after a restart.
  await intray.restart();
  expect(await intray.decide(action, "approve", { person: "ops" })).toMatchObject({
    status: 409,
    body: { error: { message: "Your approval has been counted already. Still needs 1 of: lead, boss." } },
  });
  expect(shop.got("refund")).toEqual([]);

  const { body } = await intray.approve("boss");
  expect(body.approvals).toEqual([
    { person: "ops", via: "chat" },
    { person: "boss", via: "api" },
  ]);
  expect(shop.got("refund")).toEqual([REFUND]);
  expect(lead.messages[0].text).toContain(
    "Approved by ops (in chat), boss (through the API). The call was made.",
  );
  const [letter] = await intray.unread("amy");
  await amy.slash(`show ${letter.id}`);
  expect((await amy.sees("Finished")).text).toContain("approved by ops and boss");
});

test("an edit voids earlier approvals, and a press on the old card never counts for the new values", async () => {
  const { lead, ops, boss, shop, model, ...intray } = await startWithRefund();
  const stale = structuredClone(boss.messages[0]);
  await intray.press(ops, ops.messages[0], "Approve");
  await intray.press(lead, lead.messages[0], "Edit", { amount: "60" });
  await intray.press(boss, stale, "Approve");
  expect(shop.got("refund")).toEqual([]);
  expect(ops.messages[0].text).toContain("The others are asked about the new values.");
  expect(await intray.actions("lead")).toEqual([]);

  await intray.advance("6h");
  const card = ops.messages.at(-1);
  expect(card.text).toContain("lead changed amount.");
  expect(card.text).toContain("Approved by lead (edited it, in chat). Still needs 1 of: ops, boss.");
  await intray.press(ops, card, "Approve");
  expect(shop.got("refund")).toEqual([{ ...REFUND, amount: 60 }]);
  expect(JSON.stringify(model.requests.at(-1))).toContain("lead changed the arguments");
});

test("one rejection ends it, even from someone who has approved", async () => {
  const { ops, boss, shop, ...intray } = await startWithRefund();
  const action = await intray.waitingFor("ops");
  await intray.press(ops, ops.messages[0], "Approve");
  await intray.press(ops, ops.messages[0], "Reject", {});
  expect(boss.messages[0].text).toContain("Rejected by ops.");
  expect((await intray.decide(action, "approve", { person: "boss" })).status).toBe(409);
  expect(shop.got("refund")).toEqual([]);
});

test("nobody stands in for an approver, and the owner is left out", async () => {
  const people = { ...PEOPLE, boss: { ...PEOPLE.boss, escalateTo: "amy" } };
  const { amy, ops, boss, shop, ...intray } = await startWithRefund({ owner: "ops", people });
  expect(boss.messages[0].text).toContain("Needs the approval of lead and boss.");
  await intray.press(boss, boss.messages[0], "More");
  expect((await boss.sees(/asks because/)).buttons).not.toContain("Hand to…");
  const action = await intray.waitingFor("boss");
  await intray.approve("lead");
  await intray.advance("5h");
  for (const person of ["ops", "amy"])
    expect((await intray.decide(action, "approve", { person })).status).toBe(403);
  expect([amy.messages, shop.got("refund")]).toEqual([[], []]);
});

test("an approver who is renamed counts once, and one who leaves counts no more", async () => {
  const { lead, shop, ...intray } = await startWithRefund();
  const action = await intray.waitingFor("ops");
  await intray.approve("ops");
  const { ops, ...others } = PEOPLE;
  await intray.reconfigure({ people: { ...others, ops2: ops } });
  expect((await intray.decide(action, "approve", { person: "ops2" })).status).toBe(409);

  const leaving = (...keys) => ({
    people: Object.fromEntries(
      Object.entries({ ...others, ops2: ops }).map(([key, one]) => [
        key,
        { ...one, disabled: keys.includes(key) },
      ]),
    ),
  });
  await intray.reconfigure(leaving("ops2"));
  await intray.approve("lead");
  expect(lead.messages[0].text).toContain("Approved by lead (through the API). Still needs boss.");

  await intray.reconfigure(leaving("ops2", "boss"));
  await intray.advance("2026-06-02T09:01+02:00");
  expect(lead.messages.at(-1).text).toContain("nobody is left who can give one. In intray.yaml, name more");
  expect(shop.got("refund")).toEqual([]);
});

test("loosening the rule turns nothing into a yes", async () => {
  const { shop, ...intray } = await startWithRefund();
  await intray.approve("ops");
  await intray.reconfigure({ rules: [{ ...TWO, approvals: 1 }] });
  expect(shop.got("refund")).toEqual([]);
  await intray.approve("ops");
  expect(shop.got("refund")).toEqual([REFUND]);
});

test.each([
  ["a rule that makes it low risk", { tool: "mcp:shop:*", risk: "low" }, ["ops", "boss"]],
  ["a rule that names another approver", { tool: "mcp:shop:*", approvers: ["amy"] }, ["ops", "boss", "amy"]],
])("%s, earlier in the list, does not take its place", async (_, earlier, approvers) => {
  const { shop, ...intray } = await startWithRefund({ rules: [earlier, TWO] });
  for (const person of approvers) {
    expect(shop.got("refund")).toEqual([]);
    await intray.approve(person);
  }
  expect(shop.got("refund")).toEqual([REFUND]);
});

test("an edit that brings a call under the rule is one approval of two", async () => {
  const rules = [{ ...TWO, selfApproval: true, args: { amount: { gt: 500 } } }];
  const { shop, ...intray } = await startWithRefund({ owner: "ops", rules });
  const args = { ...REFUND, amount: 900 };
  const edit = await intray.decide(await intray.waitingFor("ops"), "edit", { person: "ops", args });
  expect([edit.body.stillNeeded, shop.got("refund")]).toEqual([[{ count: 1, among: ["lead", "boss"] }], []]);
  await intray.approve("boss");
  expect(shop.got("refund")).toEqual([args]);
});

test("making a cut-off call again takes two people too", async () => {
  const { shop, ...intray } = await startWithRefund();
  await intray.approve("ops");
  await intray.whileBusy(async () => {
    const release = shop.hold();
    await intray.approve("boss");
    await expect.poll(() => shop.got("refund")).toHaveLength(1);
    shop.kill();
    release();
  });
  await intray.advance("1m");
  await intray.decide(await intray.waitingFor("ops"), "rerun", { person: "ops" });
  expect(shop.got("refund")).toHaveLength(1);
  await intray.advance("6h");
  expect(intray.boss.messages.at(-1).text).toContain("may have taken effect. ops wants it made again.");
  await intray.approve("boss");
  expect(shop.got("refund")).toHaveLength(2);
});

test("no number of approvals earns trust", async () => {
  const { model, shop, lead, ...intray } = await startWithRefund();
  for (let round = 1; round <= 6; round++) {
    for (const person of ["ops", "boss"]) await intray.approve(person);
    await intray.restart(intray.clock.now() + (round === 6 ? 15 * 24 * 3_600_000 : 1));
    model.script(refund(round), say("Finished."));
    await intray.run("support", "", "amy");
  }
  expect(await intray.waitingFor("ops")).toMatchObject({ risk: "high", stillNeeded: [{ count: 2 }] });
});

test.each([
  [
    { ...TWO, approvals: 4 },
    /intray.yaml:\d+: rules.0.approvals: It asks for 4 approvals, and approvers names 3 people/,
  ],
  [{ ...TWO, approvers: ["ops", "ops"] }, /names 1 person/],
  [{ tool: "mcp:shop:refund", approvals: 2 }, /intray.yaml:\d+: rules.0: Say who may approve/],
  [
    { ...TWO, approvers: ["ops", "@opps"] },
    /intray.yaml:\d+: rules.0.approvers.1: There is no group or rota "@opps"/,
  ],
])("%j is refused", async (mistake, message) => {
  const intray = await startTeam();
  const [{ file, line, message: text }] = await intray.reconfigure({ rules: [mistake] });
  expect(`${file}:${line}: ${text}`).toMatch(message);
});

describe("abs", () => {
  const parse = (amount) => rule.safeParse({ args: { amount }, deny: "No" });
  const match = (amount, given) => matchArguments(parse(amount).data.args, { amount: given }, {});

  test.each([
    [10_000.01, "yes"],
    [-10_000.01, "yes"],
    ["-12000.00", "yes"],
    [-10_000, "no"],
    [0, "no"],
    ["(12000)", "maybe"],
    ["-10000.000000000000000001", "maybe"],
  ])("above 10,000 is, for %j, a %s", (given, verdict) =>
    expect(match({ abs: { gt: 10_000 } }, given)).toBe(verdict),
  );

  test("is refused exactly when no number meets it", () => {
    const bound = fc.option(fc.integer({ min: -3, max: 3 }), { nil: undefined });
    const numbers = Array.from({ length: 19 }, (_, index) => index / 2 - 4.5);
    const between = (gt, lt, number) => number > (gt ?? -Infinity) && number < (lt ?? Infinity);
    fc.assert(
      fc.property(bound, bound, bound, bound, (gt, lt, least, most) => {
        const canBeMet = numbers.some((one) => between(gt, lt, one) && between(least, most, Math.abs(one)));
        expect(parse({ gt, lt, abs: { gt: least, lt: most } }).success).toBe(canBeMet);
      }),
      { seed: 15, numRuns: 2000 },
    );
  });
});
