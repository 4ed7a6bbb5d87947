import { expect, test } from "vitest";
import { call, calls, say } from "../support/model-server.ts";
import { refund, startTeam, summaries, TEAM } from "./team.ts";

test("an Action climbs a finite chain across restarts, and every copy closes when anyone decides", async () => {
  const { lead, ops, boss, shop, ...intray } = await startTeam();
  await intray.run("support", "", "ops");
  await intray.advance("59m");
  expect((await intray.decide((await intray.actions("ops"))[0], "approve", { person: "lead" })).status).toBe(
    403,
  );
  await intray.restart();
  await intray.advance("1m");
  expect([ops, lead, boss].map(summaries)).toEqual([
    ["Overdue · Approve? Refund: order A-1, amount 120"],
    ["Overdue · Approve? Refund: order A-1, amount 120"],
    [],
  ]);
  await intray.restart();
  await intray.advance("8h");
  expect([ops, lead, boss].map(({ messages }) => messages.length)).toEqual([1, 1, 1]);

  await intray.press(boss, boss.messages[0], "Approve");
  for (const user of [ops, lead, boss])
    expect(await user.sees("Approved by boss. The call was made.")).toMatchObject({ buttons: [] });
  expect(shop.got("refund")).toHaveLength(1);
  expect(intray.audit("escalation").map(({ detail }) => detail)).toEqual([
    "To lead, as escalation.",
    "To boss, as escalation.",
  ]);
});

test("the clocks start when a person is told, and skip their days off; the first skips quiet hours too", async () => {
  const attention = { days: ["mon", "tue", "wed", "thu", "fri"] };
  const { lead, ...intray } = await startTeam({ at: "2026-06-05T21:30+02:00", config: { attention } });
  const { id } = await intray.run("support", "", "ops");
  expect(await intray.actions("ops")).toMatchObject([{ expiresAt: "2026-06-10T19:30:00.000Z" }]);
  await intray.advance("45m");
  await intray.run("support", "", "ops");
  await intray.advance("2026-06-08T08:29+02:00");
  expect(await intray.actions("ops")).toMatchObject([{ overdue: false }, { toldAt: null, expiresAt: null }]);
  await intray.advance("1m");
  expect(await intray.actions("lead")).toMatchObject([{ runId: id, overdue: true }]);
});

test("a backup that expires ahead of a deletion: nothing runs, a late click is refused, and it can be run again", async () => {
  const { ops, model, shop, ...intray } = await startTeam({
    skills: { support: { interruptOn: { "mcp:shop:reply": { expireAfter: "2h", escalateAfter: "never" } } } },
  });
  model.script(
    calls(["shop__reply", { body: "Back up" }], ["shop__refund", { order: "delete", amount: 1 }]),
    say("Finished."),
  );
  const { id } = await intray.run("support", "Tidy up", "ops");
  const [card] = ops.messages;
  await intray.advance("2h");
  expect(ops.messages).toMatchObject([
    { buttons: [], text: expect.stringContaining("Expired: nobody decided in time") },
  ]);
  await ops.press(card, "Approve");
  await ops.sees("This has expired, so its call was not made.");
  expect(await intray.show(id)).toMatchObject({
    status: "expired",
    calls: [{ state: "unmade" }, { state: "unmade" }],
  });
  expect(shop.order()).toEqual([]);

  await intray.advance("1d");
  const digest = ops.messages.at(-1);
  expect(digest.text).toContain("support expired: Nobody decided on mcp:shop:reply in time");
  expect(digest.text).not.toMatch(/reject/i);
  await ops.press(digest, "Open");
  const letter = await intray.slack.until(() => ops.modal);
  for (let clicks = 0; clicks < 2; clicks++) await intray.press(ops, letter, "Run again");
  await ops.sees("Started support");
  expect(await intray.after(intray.all("ops"))).toMatchObject([{ status: "waiting" }, { id }]);
  expect(model.requests.at(-1).input).toContain("Tidy up");
});

test("an unknown outcome escalates, but never expires", async () => {
  const { shop, ...intray } = await startTeam();
  await intray.run("support", "", "ops");
  shop.hold();
  await intray.whileBusy(async () => {
    await intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
    await expect.poll(() => shop.got("refund")).toHaveLength(1);
    shop.kill();
  });
  await intray.advance("5d");
  expect(await intray.actions("lead")).toMatchObject([{ kind: "unknown", overdue: true, expiresAt: null }]);
});

test("a snoozed Action stays in the inbox, stops its clocks, and is told again", async () => {
  const { lead, ops, ...intray } = await startTeam();
  await intray.run("support", "", "ops");
  await intray.press(ops, ops.messages[0], "Snooze", { "Remind me": "In four hours" });
  await ops.sees("Snoozed until Mon 1 Jun, 14:00.");
  await intray.restart();
  await intray.advance("239m");
  expect(await intray.actions("ops")).toMatchObject([{ overdue: false, expiresAt: null }]);
  expect([ops.messages.length, lead.messages.length]).toEqual([1, 0]);
  await intray.advance("1m");
  expect(ops.messages).toHaveLength(2);
  await intray.advance("1h");
  expect(lead.messages).toHaveLength(1);
});

test("an Action that is handed over is told to its new person, and goes up their chain", async () => {
  const { lead, ops, boss, ...intray } = await startTeam();
  await intray.run("support");
  await intray.press(lead, lead.messages[0], "Hand to…", { To: "ops" });
  expect([lead, ops].map(summaries)).toEqual(
    Array(2).fill(["Handed to ops · Approve? Refund: order A-1, amount 120"]),
  );
  await intray.advance("1h");
  expect([lead, boss].map(({ messages }) => messages.length)).toEqual([2, 0]);
  await intray.press(ops, ops.messages[0], "Approve");
  await lead.sees("Approved by ops");
});

test("while someone is away their deputy is asked, and they come back to their letters", async () => {
  const { lead, ops, boss, model, ...intray } = await startTeam();
  await intray.run("support", "", "ops");
  const card = await ops.slash("settings");
  expect(await intray.press(ops, card, "Away…", { "Back on": "last week" })).toEqual({
    "Back on": expect.stringContaining("Give a date"),
  });
  await intray.after(ops.submit({ "Back on": "2026-06-06", Deputy: "boss" }));
  await ops.sees(
    "You are away until Sat 6 Jun, 00:00, and get no pings or digests. boss is asked in your place.",
  );
  await intray.press(boss, boss.messages[0], "Approve");
  await boss.sees("The call was made.");

  await intray.advance("2026-06-05T12:00+02:00");
  model.script(refund(5), say("Finished."));
  await intray.run("support", "", "ops");
  await intray.restart();
  await intray.advance("2026-06-06T08:59+02:00");
  expect(ops.messages).toHaveLength(1);
  await intray.advance("1m");
  expect(summaries(ops).at(-1)).toBe("Digest · Waiting for you — Refund: order A-1, amount 5 · 1 letter");
});

test("someone who cannot be reached is passed over for their escalateTo, and last for an admin", async () => {
  const { lead, ops, boss, slack, ...intray } = await startTeam({
    config: { people: { ...TEAM, ops: { ...TEAM.ops, escalateTo: "boss" } } },
  });
  ops.deactivate();
  await intray.run("support", "", "ops");
  expect([boss.messages.length, lead.messages.length]).toEqual([1, 0]);
  boss.deactivate();
  await intray.advance("31m");
  await intray.run("support", "", "ops");
  expect(await intray.actions("lead")).toHaveLength(2);
  slack.refusals.length = 0;
});

const NIGHT = "2026-06-02T02:59:30+02:00";
const alert = (rest) => ({
  skill: "support",
  owner: "ops",
  cron: "0 3 * * *",
  urgent: true,
  input: "Disk full on db1",
  ...rest,
});

test("an urgent Action passes quiet hours and the budget, and escalates until someone answers", async () => {
  const { lead, ops, boss, ...intray } = await startTeam({
    at: NIGHT,
    config: { attention: { pingsPerDay: 0 }, triggers: { alert: alert({ escalateAfter: "10m" }) } },
  });
  const told = async (wait) => {
    await intray.advance(wait);
    return [ops, lead, boss].map(({ messages }) => messages.length);
  };
  expect([await told("1m"), await told("10m"), await told("10m"), await told("10m")]).toEqual([
    [1, 0, 0],
    [1, 1, 0],
    [1, 1, 1],
    [2, 2, 2],
  ]);
  expect(ops.messages[0].buttons).not.toContain("Snooze");
  await intray.press(lead, lead.messages[0], "Approve");
  expect(await told("2m")).toEqual([3, 3, 2]);
  await intray.press(lead, lead.messages[2], "I have it");
  expect(await told("2h")).toEqual([3, 3, 2]);
  expect((await intray.get("/stats")).people[1]).toMatchObject({
    urgentMessages: 3,
    pings: Array(14).fill({ count: 0 }),
  });
});

test("an urgent run pings when it diagnoses, fails, cannot start or is slow, at most once a minute", async () => {
  const { ops, model, home, ...intray } = await startTeam({
    at: NIGHT,
    config: {
      triggers: {
        alert: alert({ cron: "0-4 3 * * *", overlap: "allow" }),
        twin: alert({ cron: "20 0 3 * * *" }),
      },
    },
  });
  const nextMinute = async (turn) => {
    model.script(turn);
    await intray.advance("1m");
    return ops.messages.at(-1).text;
  };
  expect(await nextMinute(say("The log fills the disk."))).toMatch(/Urgent.*The log fills the disk/s);
  expect(ops.messages).toHaveLength(1);
  await nextMinute(say("[SILENT]"));
  expect(ops.messages).toHaveLength(2);
  expect(await nextMinute({ status: 400, message: "No such model" })).toContain("No such model");
  await nextMinute({ status: 429, message: "Busy", headers: { "Retry-After": "600" } });
  home.write("skills/support/SKILL.md", "---\ntools: [\n---");
  await intray.advance("2m");
  const rest = ops.messages
    .slice(3)
    .map(({ text }) => text)
    .join();
  expect(rest).toMatch(/has said nothing for a minute. Disk full on db1/);
  expect(rest).toMatch(/alert could not start/);
  const times = ops.messages.map(({ ts }) => Math.round(ts));
  expect(times.filter((time, index) => time - times[index - 1] < 60)).toEqual([]);
});

test("urgent runs go first, and pass the daily cap", async () => {
  const { model, ...intray } = await startTeam({
    at: NIGHT,
    config: {
      limits: { concurrency: 1, tokensPerDay: 100 },
      triggers: { plain: alert({ urgent: false, input: "Plain" }), alert: alert() },
    },
  });
  model.script(call("shop__status"), say("Seen."));
  await intray.advance("1m");
  expect(await intray.all("ops")).toMatchObject([
    { trigger: "alert", status: "done" },
    { trigger: "plain", status: "parked" },
  ]);
  expect(model.requests.map(({ input }) => input.includes("Plain"))).toEqual([false, false]);
});

test("what is urgent goes to the deputy of someone who is away, and to them if there is nobody", async () => {
  const { lead, ops, ...intray } = await startTeam({
    at: NIGHT,
    config: {
      people: { lead: { ...TEAM.lead, escalateTo: undefined }, ops: TEAM.ops },
      triggers: { alert: alert({ escalateAfter: "never" }) },
    },
  });
  const leave = async (user) =>
    intray.press(user, await user.slash("settings"), "Away…", { "Back on": "2026-06-09" });
  await leave(ops);
  await intray.advance("1m");
  expect([ops.messages.length, lead.messages.length]).toEqual([0, 1]);
  await leave(lead);
  expect(summaries(ops)).toEqual(["Urgent · Approve? Refund: order A-1, amount 120"]);
});
