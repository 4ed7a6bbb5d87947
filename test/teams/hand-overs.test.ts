// What waits follows a rota from one person to the next.

import { expect, test } from "vitest";
import { addCrm, crmOverHttp, holderOf, signIn } from "../support/crm.ts";
import { call, say } from "../support/model-server.ts";
import { ALERTS, HAND_OVER, PEOPLE, refund, SRE, startRota } from "./rota.ts";

const URGENT = { ...ALERTS, urgent: true };

test("waiting Actions follow a hand-over in one message, the old cards close, and the letter goes to who is on duty", async () => {
  const { ops, dep, shop, ...intray } = await startRota();
  for (let count = 0; count < 3; count++) await intray.fire();
  await intray.advance("2026-06-01T11:59:59+02:00");
  expect([await intray.asked(), dep.messages]).toEqual([["ops"], []]);
  const toldOps = ops.messages.length;

  await intray.advance("3h");
  expect([await intray.asked(), dep.messages.length, ops.messages.length]).toEqual([["dep"], 1, toldOps]);
  expect(dep.messages[0].text).toContain(
    "You are on duty in sre until Mon 8 Jun, 12:00, taking over from ops. 3 waiting Actions passed to you.",
  );
  for (const { text, buttons } of ops.messages) {
    expect(text).toContain("It now waits for dep.");
    expect(buttons.join()).not.toMatch(/Approve|Reject|Edit/);
  }

  const [first, second] = await intray.actions("dep");
  expect((await intray.decide(first, "approve", { person: "ops" })).status).toBe(403);
  await intray.decide(first, "approve", { person: "dep" });
  expect(shop.got("refund")).toHaveLength(1);
  expect((await intray.show(first.runId)).owner).toBe("ops");
  expect((await intray.post(`/runs/${second.runId}/cancel`, { person: "cat" })).status).toBe(403);
  expect((await intray.post(`/runs/${second.runId}/cancel`, { person: "dep" })).status).toBe(200);

  // An edit of the file returns letters that were passed on, which this one was not.
  await intray.reconfigure({ attention: { pingsPerDay: 4 } });
  expect([await intray.unread("ops"), await intray.unread("dep")]).toMatchObject([
    [],
    [{ runId: first.runId }],
  ]);
  await intray.advance("2026-06-02T09:01:00+02:00");
  expect(dep.messages.at(-1).text).not.toContain("You are on duty");
});

test("at night an ordinary Action waits for the morning, and an urgent one brings it along at once", async () => {
  const rotas = { sre: { ...SRE, every: "1d", from: "2026-06-01 03:00" } };
  const triggers = { alerts: ALERTS, pages: { ...URGENT, escalateAfter: "3d" } };
  const { dep, cat, ...intray } = await startRota({ rotas, triggers });
  await intray.fire();
  await intray.advance("2026-06-02T07:59:00+02:00");
  expect([await intray.asked(), dep.messages]).toEqual([["dep"], []]);
  await intray.advance("2h");
  expect(dep.messages).toMatchObject([
    { text: expect.stringMatching(/You are on duty.*1 waiting Action passed/) },
  ]);

  await intray.fire("pages");
  await intray.advance("2026-06-03T03:00:00+02:00");
  expect(cat.messages).toMatchObject([
    { summary: expect.stringContaining("Urgent"), text: expect.stringContaining("2 waiting Actions passed") },
  ]);
  await intray.advance("5h 30m");
  expect(cat.messages).toHaveLength(1);
});

test("a rule's approver, a group's member, a trigger's approver and an escalateTo all follow the rota", async () => {
  const intray = await startRota(
    {
      people: { ...PEOPLE, lead: { ...PEOPLE.lead, escalateTo: "@sre" } },
      groups: { guards: ["@sre"] },
      rules: [{ skill: "guarded", approvers: ["@guards"] }],
      triggers: {
        alerts: { ...ALERTS, owner: "lead", approvers: ["@sre"] },
        slow: { ...URGENT, owner: "lead", escalateAfter: "70m" },
      },
    },
    { skills: { guarded: {} } },
  );
  await intray.run("guarded", "", "lead");
  await intray.fire();
  await intray.fire("slow");
  const counts = () =>
    Promise.all(["ops", "dep"].map(async (person) => (await intray.actions(person)).length));
  await intray.advance("90m");
  expect(await counts()).toEqual([3, 0]);
  await intray.advance(HAND_OVER);
  expect(await counts()).toEqual([0, 3]);
});

test.each([
  ["the trigger's owner", [], ["ops"]],
  ["a rule's approver", [{ approvers: ["@sre"] }], ["ops"]],
  ["one of two approvers", [{ approvers: ["@sre", "lead"], approvals: 2 }], ["ops", "lead"]],
])("what %s approved before the hand-over runs after it", async (_, rules, approvers) => {
  const { shop, home, ...intray } = await startRota({ rules });
  await intray.fire();
  await intray.advance("2026-06-01T11:59:30+02:00");
  const servers = home.read(".mcp.json");
  home.write(".mcp.json", { mcpServers: { shop: { command: "no-such-program" } } });
  await intray.reconfigure();
  const [action] = await intray.actions("ops");
  for (const person of approvers) await intray.decide(action, "approve", { person });
  await intray.advance("1m");
  expect([await intray.onDuty(), shop.got("refund")]).toEqual(["dep", []]);
  home.write(".mcp.json", servers);
  await intray.reconfigure();
  await intray.advance("10m");
  expect([await intray.asked(), shop.got("refund").length]).toEqual([[], 1]);
});

test("an urgent run and an alarm that climb reach the new person at once, and no longer wake the old", async () => {
  const pages = { ...URGENT, escalateAfter: "3h" };
  const { ops, dep, lead, model, ...intray } = await startRota({
    triggers: { pages, lost: { ...pages, skill: "gone" } },
  });
  model.script(say("Checkout is still down."));
  await intray.fire("pages");
  await intray.fire("lost");
  await intray.advance("2026-06-01T11:59:00+02:00");
  const toldOps = ops.messages.length;
  await intray.advance(HAND_OVER);
  expect(dep.messages).toHaveLength(1);
  expect(dep.messages[0].text).toMatch(
    /has passed from ops to you, and nobody has taken it up. Checkout is still down/,
  );
  expect(dep.messages[0].text).toContain("It has passed from ops to you.");
  await intray.advance("7h");
  expect(lead.messages[0].text).toContain("dep");
  await intray.after(dep.press(dep.messages[0], "I have it"));
  const told = [ops, dep, lead].map(({ messages }) => messages.length);
  await intray.advance("7h");
  expect([ops, dep, lead].map(({ messages }) => messages.length)).toEqual([toldOps, told[1], told[2]]);
});

test("a hand-over is made while the file is broken, after downtime, and after the clock jumps either way", async () => {
  const { home, clock, dep, ...intray } = await startRota({
    triggers: { alerts: { ...ALERTS, expireAfter: "60d" } },
  });
  await intray.fire();
  home.write("intray.yaml", "people: [");
  await intray.after(intray.service().reload());
  await intray.advance(HAND_OVER);
  expect(await intray.asked()).toEqual(["dep"]);

  intray.configure();
  await intray.restart("2026-06-16T10:00:00+02:00");
  expect(await intray.asked()).toEqual(["ops"]);
  for (const [time, person] of [
    ["2026-06-30T10:00:00+02:00", "cat"],
    ["2026-06-16T11:00:00+02:00", "ops"],
  ]) {
    clock.jump(time);
    await expect.poll(() => intray.asked()).toEqual([person]);
  }
  await intray.restart();
  expect(await intray.audited("is on duty in @sre")).toHaveLength(4);
});

test("a leaver's shift falls to the next member, someone away is covered, and a rota with nobody left loosens nothing", async () => {
  const disabled = (...keys) => ({
    people: {
      ...PEOPLE,
      ...Object.fromEntries(keys.map((key) => [key, { ...PEOPLE[key], disabled: true }])),
    },
  });
  const { dep, lead, ...intray } = await startRota({
    rules: [{ approvers: ["@sre"] }],
    triggers: { alerts: URGENT },
  });
  await intray.fire();
  const [action] = await intray.actions("ops");
  await intray.reconfigure(disabled("ops"));
  expect(await intray.asked()).toEqual(["dep"]);
  const { shifts } = (await intray.get("/rotas")).items[0];
  expect(shifts.slice(0, 4).map(({ person }) => person)).toEqual(["dep", "dep", "cat", "dep"]);

  await intray.after(dep.say("settings"));
  await dep.press(await dep.sees("Digest time"), "Away…");
  await intray.after(dep.submit({ Deputy: "cat" }));
  expect(await intray.asked()).toEqual(["dep", "cat"]);
  await intray.after(lead.say("oncall"));
  await lead.sees("dep is away, and cat is asked in their place.");

  await intray.reconfigure(disabled("ops", "dep", "cat"));
  await intray.advance("2m");
  expect([await intray.onDuty(), await intray.asked()]).toEqual([null, []]);
  expect((await intray.decide(action, "approve", { person: "lead" })).status).toBe(403);
  expect((await intray.fire()).status).toBe(503);
  await lead.sees("This trigger is paused");
  expect(JSON.stringify(await intray.get("/status"))).toMatch(/triggers.alerts.owner.*rules.0.approvers/);
});

test("a schedule is the same schedule after a hand-over: its time, its memory and its run of failures", async () => {
  const triggers = { sweep: { skill: "support", owner: "@sre", cron: "0 10-12 * * *", overlap: "allow" } };
  const { model, dep, ...intray } = await startRota({ triggers }, { at: "2026-06-01T09:30:00+02:00" });
  model.script(say("Disk 7 is nearly full."));
  await intray.advance("1h");
  model.script({ status: 400, message: "No such thing" });
  await intray.advance("1h");
  model.script(say("Disk 8 too."));
  await intray.advance("1h");
  expect(JSON.stringify(model.requests.at(-1))).toContain("Disk 7 is nearly full.");
  const [letter] = await intray.unread("dep");
  expect((await intray.show(letter.runId)).owner).toBe("dep");
  await intray.post("/digest", { person: "dep" });
  expect(dep.messages.at(-1).text).toMatch(
    /On call\nYou are on duty in sre.*sweep had failed: Its latest run succeeded/is,
  );
});

test("an alert's cooldown outlasts a hand-over", async () => {
  const dedupe = { key: "{{ input.alert }}", cooldown: "6h" };
  const { model, ...intray } = await startRota({ triggers: { alerts: { ...ALERTS, dedupe } } });
  model.script(say("Seen."));
  await intray.fire();
  await intray.advance("3h");
  await intray.fire();
  expect([(await intray.all("ops")).length, await intray.all("dep")]).toEqual([1, []]);
});

test("what a run recalled from notes stays with its owner: the letter, and the schedule's memory of it", async () => {
  const triggers = { sweep: { skill: "support", owner: "@sre", cron: "0 11,13 * * *" } };
  const skills = { support: { tools: ["mcp:shop:*", "builtin:recall"] } };
  const { model, ...intray } = await startRota({ triggers }, { skills });
  model.script(call("recall", { query: "salaries" }), refund(), say("Ann earns 90,000."));
  await intray.advance(HAND_OVER);
  await intray.decide((await intray.actions("dep"))[0], "approve", { person: "dep" });
  expect([(await intray.unread("ops")).length, await intray.unread("dep")]).toEqual([1, []]);
  model.script(say("Nothing new."));
  await intray.advance("1h");
  expect(await intray.unread("dep")).toHaveLength(1);
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("Ann earns");
});

test("a run keeps its owner's account after a hand-over, and the next person's run sees nothing of it", async () => {
  const { model, ...intray } = await startRota({ triggers: {} });
  const crm = await crmOverHttp();
  await addCrm(intray, crm.entry);
  intray.home.writeSkill("deals", { tools: ["mcp:crm:*"], watch: { tool: "mcp:crm:list_deals" } });
  await intray.reconfigure({ triggers: { sweep: { skill: "deals", owner: "@sre", cron: "0 11,13 * * *" } } });
  for (const person of ["ops", "dep"]) await signIn(intray, person);
  model.script(call("crm__close_deal", { deal: "D-1" }), say("Closed a deal of ops."));
  await intray.advance(HAND_OVER);
  await intray.decide((await intray.actions("dep"))[0], "approve", { person: "dep" });
  expect([(await intray.unread("ops")).length, await intray.unread("dep")]).toEqual([1, []]);

  model.script(say("Nothing to close."));
  await intray.advance("1h");
  expect(crm.calls().map(({ tool, token }) => `${tool} ${holderOf(token)}`)).toEqual([
    "list_deals ops",
    "close_deal ops",
    "list_deals dep",
  ]);
  const request = JSON.stringify(model.requests.at(-1));
  expect(request).toContain("The deals of dep");
  expect(request).not.toMatch(/deals? of ops/);
});
