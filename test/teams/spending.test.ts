import { expect, test } from "vitest";
import { shareUsed } from "../../src/policy/personal-spending.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { draw } from "../support/pictures.ts";
import { PEOPLE } from "../support/world.ts";

const tokens = (amount) => ({ tokens: amount, cost: 0 });
const member = (id, today, rest) => ({
  id,
  limits: {},
  today: tokens(today),
  sharedToday: tokens(today),
  earlierDays: [],
  mayNeedSome: true,
  ...rest,
});

/** How much of a cap of 1,000 one person can use beside these colleagues. */
function mostThatOneCanUse(others) {
  const theirs = others.reduce((sum, { today }) => sum + today.tokens, 0);
  for (let used = 0; ; used++) {
    const spender = member("amy", used);
    const caps = { tokensPerDay: 1000, costPerDay: Infinity };
    const pool = { caps, spent: tokens(used + theirs), members: [spender, ...others] };
    if (used + theirs >= 1000 || shareUsed(spender, pool)) return used;
  }
}

test.each([
  ["nobody else", [], 1000],
  ["a colleague who only approves", [member("bob", 0, { mayNeedSome: false })], 1000],
  ["a colleague whose needs are unknown", [member("bob", 0)], 900],
  ["25 such colleagues", Array.from({ length: 25 }, (_, n) => member(`p${n}`, 0)), 750],
  ["a colleague who has needed 300 in a day", [member("bob", 0, { earlierDays: [tokens(300)] })], 700],
  ["one who has had those 300 today", [member("bob", 300, { earlierDays: [tokens(300)] })], 700],
  ["yesterday's big spender", [member("bob", 0, { earlierDays: [tokens(900)] })], 501],
  ["a colleague with a small cap", [member("bob", 0, { limits: { tokensPerDay: 20 } })], 980],
])("what is kept back from a busy person, beside %s", (_, others, most) => {
  expect(mostThatOneCanUse(others)).toBe(most);
});

const ENDLESS = (request) => call("shop__echo", { value: request.body.messages.length });
const SCRIPT = (request) => (request.input.includes("loop") ? ENDLESS(request) : say("Here is your brief."));

test("whoever would spend the shared cap is stopped, their colleagues and urgent work go on, and the admin is told who", async () => {
  const people = { ...PEOPLE, amy: {}, bob: {}, wen: { auditor: true } };
  const triggers = { alerts: { skill: "support", owner: "ops", urgent: true, cron: "30 16 * * *" } };
  const { lead, ops, model, ...intray } = await startIntray({
    slack: true,
    config: { people, triggers, limits: { tokensPerDay: 2000 } },
  });
  model.script(SCRIPT);
  await intray.after(ops.say("support loop"));
  const stopped = await ops.sees("ops has used more than their share of today's 2,000 tokens");
  expect(await intray.actions("ops")).toEqual([]);
  for (const person of ["amy", "bob", "lead"])
    expect(await intray.run("support", "brief", person)).toMatchObject({ status: "done" });
  await intray.advance("31m");
  await ops.sees("Here is your brief.");

  await intray.post("/digest", {});
  const digest = await lead.sees("ops has used more than their share");
  const spendingFor = async (person) =>
    (await intray.get(`/stats?person=${person}`)).spending.map((each) => `${each.person} ${each.tokens}`);
  expect(await spendingFor("amy")).toEqual(["amy 100"]);
  expect((await spendingFor("wen")).sort()).toEqual(["amy 100", "bob 100", "lead 100", "ops 1600"]);
  await intray.after(lead.say("stats"));
  const stats = await lead.sees(/Spending by person[\s\S]*ops.*1,600/);
  if (process.env.PICTURES)
    await draw({ "share-stopped": stopped, "share-digest": digest, "share-stats": stats });

  // The cap is still a cap on the total.
  expect(await intray.run("support", "loop", "amy")).toMatchObject({ status: "parked" });
  expect((await intray.get("/status")).spending).toMatchObject([{ tokens: 2000 }]);
});

test("a person's own cap covers every budget, and only an admin, a new limit or a new day lifts it", async () => {
  const capped = (tokensPerDay) => ({
    lead: { ...PEOPLE.lead, limits: { tokensPerDay: 100 } },
    ops: { ...PEOPLE.ops, limits: { tokensPerDay } },
  });
  const intray = await startIntray({
    skills: { own: { limits: { tokensPerDay: 9000 } } },
    config: { people: capped(100) },
  });
  const statusOf = async ({ id }) => (await intray.show(id)).status;
  await intray.run("own", "", "ops");
  const first = await intray.run("support", "", "ops");
  expect(first).toMatchObject({
    status: "parked",
    reason: expect.stringContaining("people.ops.limits.tokensPerDay"),
  });
  expect((await intray.post(`/runs/${first.id}/retry`, { person: "ops" })).status).toBe(403);
  await intray.post(`/runs/${first.id}/retry`, { person: "lead" });
  expect(await statusOf(first)).toBe("done");

  const second = await intray.run("support", "", "ops");
  await intray.reconfigure({ people: capped(300) });
  const third = await intray.run("support", "", "ops");
  expect([await statusOf(second), third.status]).toEqual(["done", "parked"]);

  await intray.run("support");
  const admins = await intray.run("support");
  await intray.decide((await intray.actions())[0], "approve");
  expect([await statusOf(admins), await statusOf(third)]).toEqual(["done", "parked"]);
  await intray.advance("2026-06-02T00:01:00+02:00");
  expect(await statusOf(third)).toBe("done");
});

test("once the shared cap itself is reached, any owner is asked, and Go on lets their run finish", async () => {
  const { model, ...intray } = await startIntray({ config: { limits: { tokensPerDay: 200 } } });
  model.script(ENDLESS, ENDLESS, ENDLESS, ENDLESS, say("Finished."));
  const { id } = await intray.run("support", "", "ops");
  const actions = await intray.actions("ops");
  expect(actions).toMatchObject([{ allowedDecisions: ["approve", "reject"] }]);
  await intray.decide(actions[0], "approve", { person: "ops" });
  expect(await intray.show(id)).toMatchObject({ status: "done", text: "Finished." });
});
