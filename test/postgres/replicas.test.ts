import { cpSync, existsSync } from "node:fs";
import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { serve, startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { ON_SQLITE } from "../support/postgres.ts";
import { cli } from "../support/process.ts";

const REFUND = { order: "A-1", amount: 120 };
const SCRIPT = [call("shop__refund", REFUND), say("All refunded.")];

/** Each has a home of its own with the same files, and all are on one clock. The first leads. */
async function startReplicas(options) {
  const first = await startIntray({ slack: true, ...options });
  const others = [];
  for (const home of [makeHome(), makeHome()]) {
    for (const part of ["config", "mcp", "skills"]) cpSync(first.home[part], home[part], { recursive: true });
    others.push(await serve({ ...first, home }, first.clock));
  }
  return [first, ...others];
}

test("any replica takes any request, and a budget, a schedule, a digest and a decision each hold across them", async () => {
  const triggers = {
    tick: { skill: "support", cron: "5 10 * * *" },
    hook: { skill: "support", webhook: { secret: "secret" } },
  };
  const replicas = await startReplicas({ config: { triggers } });
  const [{ model, lead, shop, clock, ...first }] = replicas;
  model.script(...SCRIPT);
  const headers = { "X-Trigger-Secret": "secret", "Idempotency-Key": "one" };
  await Promise.all(
    replicas.flatMap((each) => [
      each.run("support"),
      fetch(`${each.service().url}/hooks/hook`, { method: "POST", headers }),
    ]),
  );
  clock.set(clock.now() + 5 * 60_000);
  await expect.poll(() => first.actions()).toHaveLength(5);
  await expect.poll(() => lead.messages).toHaveLength(1);

  for (const action of await first.actions()) {
    const answers = await Promise.all(replicas.map((each) => each.decide(action, "approve")));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  }
  await expect.poll(() => first.unread()).toHaveLength(5);
  clock.set("2026-06-02T09:00:00+02:00");
  await lead.sees("All refunded.");
  for (const each of replicas) await each.settle();
  expect([shop.got("refund").length, lead.messages.length]).toEqual([5, 2]);
});

test("when the leader goes another sends the cards, and what is set through one replica reaches the rest", async () => {
  const [first, second, third] = await startReplicas();
  first.model.script(...SCRIPT);
  await first.stop();
  await third.run("support");
  await first.lead.press(await first.lead.sees("Approve? Refund"), "Approve");
  await first.lead.sees("The call was made.");

  expect((await cli(second, "mcp", "revoke", "shop")).code).toBe(0);
  await expect.poll(async () => (await third.get("/status")).healthy).toBe(false);
});

test("a run whose claim failed is claimed again", async () => {
  const intray = await startIntray();
  intray.stored("alter table threads add constraint no_claims check (fence = 0)");
  const { id } = await intray.whileBusy(async () => {
    const run = await intray.run("support");
    await expect
      .poll(() => intray.logs.map(({ msg }) => msg))
      .toContain("The worker failed, and will try again");
    intray.stored("alter table threads drop constraint no_claims");
    return run;
  });
  await expect.poll(async () => (await intray.show(id)).status).toBe("done");
  intray.logs.length = 0;
});

test("a Feishu form opens in a message of its own, which no other replica's update can wipe", async () => {
  const [{ ops, model, shop, ...first }] = await startReplicas({ feishu: true });
  model.script(...SCRIPT);
  await first.run("support", "", "ops");
  const card = await ops.sees("A-1");
  await ops.press(card, "修改");
  expect((await ops.form()).id).not.toBe(card.id);
  await ops.submit({ amount: "60" });
  await expect.poll(() => shop.got("refund")).toEqual([{ ...REFUND, amount: 60 }]);
});

test("a new leader ends an outage that the last one saw begin", async () => {
  const [first, second] = await startReplicas();
  first.stored("update people set absence = 'outage'");
  await first.stop();
  await expect.poll(() => second.stored("select id from people where absence is not null")).toEqual([]);
});

test("migrate moves a home with its waiting Actions, whose old cards still work, and only into an empty database", async () => {
  const intray = await startIntray({ slack: true, env: ON_SQLITE });
  const { lead, env, home } = intray;
  intray.shop.setState("A \0 byte");
  intray.model.script(call("shop__status"), ...SCRIPT);
  await intray.run("support", "订单");
  const before = [await intray.actions(), await intray.all()];
  await intray.stop();

  env.INTRAY_DATABASE_URL = (
    await startIntray().then(async (used) => used.run("support").then(() => used))
  ).env.INTRAY_DATABASE_URL;
  expect((await cli(intray, "migrate")).stderr).toContain("is in use already");
  env.INTRAY_DATABASE_URL = (await startIntray()).env.INTRAY_DATABASE_URL;
  expect((await cli(intray, "migrate")).stderr).toContain("Stop every replica");
  await intray.useNewDatabase();
  expect([(await cli(intray, "migrate")).stdout, existsSync(home.database)]).toEqual([
    expect.stringContaining("Moved"),
    false,
  ]);
  await intray.start();
  expect([await intray.actions(), await intray.all()]).toEqual(before);
  await lead.press(lead.messages[0], "Approve");
  await lead.sees("The call was made.");
  expect([
    intray.shop.got("refund"),
    (await cli(intray, "audit", "--verify", "--json")).json().intact,
  ]).toEqual([[REFUND], true]);
});

test("a database that is out of reach is named, without its password", async () => {
  const { stderr } = await cli(
    { home: makeHome(), env: { INTRAY_DATABASE_URL: "postgres://ann:hunter22@127.0.0.1:1/x" } },
    "serve",
  );
  expect(stderr).toMatch(/^The database postgres:\/\/127.0.0.1:1\/x is out of reach: .*ECONNREFUSED/);
});

test("replicas that race on a call's approvals count each person once, and make one call", async () => {
  const people = { lead: { admin: true }, ops: {}, boss: {} };
  const rules = [{ tool: "mcp:shop:refund", approvers: ["lead", "ops", "boss"], approvals: 2 }];
  const replicas = await startReplicas({ config: { people, rules } });
  const [{ model, shop, ...first }] = replicas;
  model.script(...SCRIPT);
  for (let round = 1; round <= 5; round++) {
    await first.run("support");
    await expect.poll(() => first.actions()).toHaveLength(1);
    const [action] = await first.actions();
    const race = async (...persons) => {
      const presses = persons.map((person, at) => replicas[at].decide(action, "approve", { person }));
      return (await Promise.all(presses)).map(({ status }) => status).sort();
    };
    expect(await race("lead", "lead", "lead")).toEqual([200, 409, 409]);
    expect(shop.got("refund")).toHaveLength(round - 1);
    expect(await race("ops", "boss", "ops")).toEqual([200, 409, 409]);
    await expect.poll(() => first.unread()).toHaveLength(round);
  }
  expect(shop.got("refund")).toHaveLength(5);
});
