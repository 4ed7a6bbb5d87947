// Edits to `people`, and an intray.yaml that vanishes, while work is waiting.
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { verifyAudit } from "../../src/runs/audit.ts";
import { Store } from "../../src/store/store.ts";
import { refund, startTeam, TEAM } from "../supervision/team.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { cli } from "../support/process.ts";

const lead = { ...TEAM.lead, escalateTo: undefined };
const boss = { ...TEAM.boss, escalateTo: undefined };
const { ops } = TEAM;
const CLOSED = "This card is closed";
const needsApprovalOf = (...approvers) => ({ tool: "mcp:shop:refund", approvers });
const isClosed = (card) => card.text.includes(CLOSED) && card.buttons.length === 0;

describe.each(["serving", "stopped"])("edited while %s", (moment) => {
  async function start({ config, ...options } = {}) {
    const attention = { pingsPerDay: "unlimited", gap: 0 };
    const intray = await startTeam({
      ...options,
      config: { people: { lead, ops, boss }, attention, ...config },
    });
    return {
      ...intray,
      async edit(changes) {
        if (moment === "serving") return expect(await intray.reconfigure(changes)).toEqual([]);
        await intray.stop();
        intray.configure(changes);
        await intray.start();
      },
      async addSchedule(user) {
        await user.say("schedule");
        await user.press(await user.sees("Schedules"), "Add a schedule");
        await user.submit({ Skill: "support", "How often": "Every day", Time: "23:00" });
        await intray.after(user.sees("support#1"));
      },
      /** The files of the notes about refunds that a run of this person is shown. */
      async recalledBy(person) {
        intray.model.script(call("recall", { question: "refund limit" }), say("[SILENT]"));
        await intray.run("reader", "", person);
        return JSON.parse(intray.model.results[0]).passages.map(({ file }) => file);
      },
      schedulesOf: async (person) =>
        (await intray.get(`/status?person=${person}`)).triggers.map(({ name }) => name),
    };
  }
  const skills = { reader: { tools: ["builtin:recall"] }, watcher: { watch: [{ tool: "mcp:shop:status" }] } };
  const NOTE = "---\nreaders: [ops]\n---\nThe refund limit is 80.";

  test("a new Slack ID is told what waits, and the old member is shown nothing more", async () => {
    const intray = await start();
    const page = await signIn(intray, "ops");
    await intray.run("support", "", "ops");
    const [card] = intray.ops.messages;
    await intray.after(intray.ops.openHome());

    await intray.edit({ people: { lead, boss, ops: { ...ops, slack: "U_NEW" } } });
    const successor = intray.slack.user("U_NEW");
    expect(successor.messages.map(({ text }) => text)).toEqual([expect.stringContaining("A-1")]);
    intray.model.script(refund(5, "B-2"), say("Finished."));
    await intray.run("support", "", "ops");
    await successor.sees("B-2");
    expect([...intray.ops.messages, intray.ops.home].map(isClosed)).toEqual([true, true]);
    expect((await page.get("/")).status).toBe(401);

    await intray.press(intray.ops, card, "Approve");
    expect(intray.shop.order()).toEqual([]);
    await intray.press(successor, successor.messages[0], "Approve");
    expect(intray.shop.got("refund")).toEqual([{ order: "A-1", amount: 120 }]);
  });

  test("a renamed person keeps what was theirs, and does not gain what a rule took from them", async () => {
    const rules = [{ ...needsApprovalOf("boss"), args: { amount: { gt: 100 } } }];
    const triggers = { noon: { skill: "watcher", cron: "0 19 * * *", owner: "ops" } };
    const intray = await start({ skills, config: { rules, triggers } });
    intray.home.write("memory/limit.md", NOTE);
    await intray.run("support", "", "ops");
    intray.model.script(refund(5, "B-2"), say("Finished."));
    await intray.run("support", "", "ops");
    const [own] = intray.ops.messages;
    intray.model.script(say("All is well."));
    await intray.run("watcher", "", "ops");
    await intray.addSchedule(intray.ops);

    // The trigger still has her old key, and boss's work now goes on to her.
    await intray.edit({ people: { lead, olga: ops, boss: { ...boss, escalateTo: "olga" } } });
    expect(await intray.unread("olga")).toMatchObject([{ headline: "All is well." }]);
    expect(await intray.schedulesOf("olga")).toEqual(["noon", "support#1"]);
    expect((await intray.run("watcher", "", "olga")).status).toBe("silent");
    expect(await intray.recalledBy("olga")).toEqual(["limit.md"]);
    expect(await intray.actions("lead")).toEqual([]);

    await intray.advance("2h");
    const [taken] = await intray.actions("boss");
    expect((await intray.decide(taken, "approve", { person: "olga" })).status).toBe(403);
    await intray.press(intray.ops, own, "Approve");
    expect(intray.shop.got("refund")).toEqual([{ order: "B-2", amount: 5 }]);
    await intray.ops.sees("Approved by olga");

    const store = await Store.open(intray.env.INTRAY_DATABASE_URL ?? intray.home.database, intray.clock);
    expect(await verifyAudit(store.db).finally(() => store.close())).toMatchObject({ intact: true });
    expect(intray.audit("access").map(({ detail }) => detail)).toEqual(["ops is now called olga."]);
  });

  test("a leaver loses access at once, and what names them is paused and reported until it is mended", async () => {
    const triggers = {
      hourly: { skill: "support", cron: "0 * * * *", owner: "ops" },
      alerts: { skill: "support", webhook: { secret: "secret" }, owner: "ops", urgent: true },
    };
    const config = { triggers, rules: [needsApprovalOf("ops")] };
    const intray = await start({ config });
    const page = await signIn(intray, "ops");
    await intray.run("support", "", "boss");
    const [card] = intray.ops.messages;
    intray.model.script({ status: 500 });
    const queued = await intray.run("support", "", "ops");
    expect(queued.status).toBe("queued");
    intray.model.script(say("Went on."));

    await intray.edit({ people: { lead, boss: { ...boss, escalateTo: "ops" } } });
    await intray.press(intray.ops, card, "Approve");
    await intray.after(intray.ops.say("run support"));
    expect([isClosed(intray.ops.messages[0]), (await page.get("/")).status]).toEqual([true, 401]);
    await intray.lead.sees(/alerts.*paused, because its owner, ops, no longer has access/s);
    const hook = await fetch(`${intray.service().url}/hooks/alerts`, {
      method: "POST",
      headers: { "X-Trigger-Secret": "secret" },
      body: "{}",
    });
    expect([hook.status, await hook.text()]).toEqual([503, expect.stringContaining("its owner, ops")]);

    await intray.advance("1d");
    expect(await intray.show(queued.id)).toMatchObject({ status: "parked" });
    expect(intray.stored("select id from runs")).toHaveLength(2);
    const { text } = await intray.lead.sees("Digest");
    for (const place of ["triggers.hourly.owner", "rules.0.approvers", "people.boss.escalateTo"])
      expect(text).toContain(place);
    // Neither the owner nor an admin gets the decision that the rule gave to the leaver.
    expect([await intray.actions("lead"), await intray.actions("boss"), intray.shop.order()]).toEqual([
      [],
      [],
      [],
    ]);

    await intray.edit({ people: { lead, boss }, rules: [needsApprovalOf("lead")], triggers: {} });
    await intray.press(intray.lead, await intray.lead.sees("A-1"), "Approve");
    expect(intray.shop.order()).toEqual(["refund"]);
  });

  test("a member who is given a leaver's key is a new person, and the leaver can still come back", async () => {
    const intray = await start({ skills });
    intray.home.write("memory/limit.md", NOTE);
    const page = await signIn(intray, "ops");
    await intray.run("support", "", "ops");
    intray.model.script(say("For the first ops."));
    await intray.run("support", "", "ops");
    await intray.addSchedule(intray.ops);

    await intray.edit({ people: { lead } });
    const newcomer = { ...ops, slack: "U_NEW" };
    await intray.edit({ people: { lead, ops: newcomer } });
    expect([await intray.all("ops"), await intray.actions("ops"), await intray.unread("ops")]).toEqual([
      [],
      [],
      [],
    ]);
    expect([await intray.schedulesOf("ops"), intray.slack.user("U_NEW").messages]).toEqual([[], []]);
    expect((await page.get("/")).status).toBe(401);
    intray.home.write("memory/new.md", NOTE.replace("80", "90"));
    expect(await intray.recalledBy("ops")).toEqual(["new.md"]);

    await intray.edit({ people: { lead, ops: newcomer, olga: ops } });
    expect(await intray.unread("olga")).toMatchObject([{ headline: "For the first ops." }]);
    expect([await intray.schedulesOf("olga"), await intray.recalledBy("olga")]).toEqual([
      ["support#1"],
      ["limit.md"],
    ]);
    expect(intray.ops.messages[0].buttons).toContain("Approve");
  });
});

test("a leaver's run that is under way finishes its call and makes no other, until an admin retries it", async () => {
  const intray = await startTeam({ config: { rules: [{ tool: "mcp:shop:*", risk: "low" }] } });
  intray.model.script(refund(), refund(5, "B-2"), say("Finished."));
  const { id } = await intray.whileBusy(async () => {
    const release = intray.shop.hold();
    const run = await intray.run("support", "", "ops");
    await expect.poll(() => intray.shop.order()).toEqual(["refund"]);
    await intray.reconfigure({ people: { lead } });
    release();
    return run;
  });
  expect([(await intray.show(id)).status, intray.shop.order()]).toEqual(["parked", ["refund"]]);
  await intray.post(`/runs/${id}/retry`);
  expect([(await intray.show(id)).status, intray.shop.order()]).toEqual(["done", ["refund", "refund"]]);
});

test("trust and settings follow a rename, and a leaver's trust lets nothing run unasked", async () => {
  const intray = await startTeam({ config: { people: { lead, ops } } });
  const label = call("shop__label", { name: "a" });
  const approveNext = async (person) =>
    intray.decide((await intray.actions(person))[0], "approve", { person });
  intray.model.script(label, say("Finished."));
  for (let count = 0; count < 5; count++) {
    await intray.run("support", "", "ops");
    await approveNext("ops");
  }
  await intray.press(intray.ops, await intray.ops.slash("settings"), "Change", { "Digest time": "07:45" });
  await intray.restart(intray.clock.now() + 14 * 86_400_000);

  await intray.reconfigure({ people: { lead, olga: ops } });
  expect((await intray.ops.slash("settings")).text).toContain("07:45");
  expect((await intray.run("support", "", "olga")).status).toBe("done");

  intray.model.script(refund(), label, say("Finished."));
  await intray.run("support", "", "olga");
  await intray.reconfigure({ people: { lead } });
  await approveNext("lead");
  expect(await intray.actions("lead")).toMatchObject([{ tool: "mcp:shop:label" }]);
});

test("two people who swap keys keep their own work, and a skill that is taken away takes its runs with it", async () => {
  const intray = await startTeam({ config: { people: { lead, ops, boss } } });
  const { id } = await intray.run("support", "", "ops");
  await intray.reconfigure({ people: { lead, ops: boss, boss: ops } });
  expect([(await intray.actions("boss")).length, await intray.actions("ops")]).toEqual([1, []]);
  await intray.reconfigure({ people: { lead, ops: boss, boss: { ...ops, skills: ["note"] } } });
  expect((await intray.show(id)).status).toBe("cancelled");
  await intray.ops.sees("boss may no longer use support.");
});

test("an Action that was handed to a leaver goes back to the rule's approvers, and not to an admin", async () => {
  const carol = { ...boss, slack: "U_CAROL" };
  const config = { people: { lead, ops, boss, carol }, rules: [needsApprovalOf("boss")] };
  const intray = await startTeam({ config });
  await intray.run("support", "", "ops");
  await intray.press(intray.boss, intray.boss.messages[0], "Hand to…", { To: "carol" });
  expect(await intray.actions("carol")).toHaveLength(1);
  await intray.reconfigure({ people: { lead, ops, boss } });
  expect([await intray.actions("lead"), (await intray.actions("boss")).length]).toEqual([[], 1]);
});

test("a name that was never listed is refused, while serving and at the start; check calls a leaver's name wrong too", async () => {
  const intray = await startTeam();
  const typo = { rules: [needsApprovalOf("bos")] };
  expect(await intray.reconfigure(typo)).toMatchObject([
    { message: expect.stringContaining('Did you mean "boss"') },
  ]);
  await expect(intray.restart()).rejects.toThrow('"bos" is not listed under people');
  intray.configure({ people: { lead }, rules: [needsApprovalOf("boss")] });
  expect(await cli(intray, "check")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/error: .*"boss" is not listed/),
  });
});

test("a file that had rules and is missing or empty is refused, until the defaults are asked for", async () => {
  const intray = await startTeam({ config: { rules: [{ tool: "mcp:shop:refund", deny: "No refunds." }] } });
  const REFUSED = /missing or empty.*rules: \[\]/;
  const ways = [
    () => rmSync(intray.home.config),
    ...["", "\n", "# people:\n", "rules:\n"].map((text) => () => intray.home.write("intray.yaml", text)),
  ];
  for (const vanish of ways) {
    vanish();
    expect(await intray.service().reload()).toMatchObject([{ message: expect.stringMatching(REFUSED) }]);
  }
  const stranger = intray.slack.user("U_NEW");
  await intray.after(stranger.say("request access Nina"));
  await intray.lead.say("inbox");
  await intray.lead.press(await intray.lead.sees("asks for access"), "Review");
  await intray.press(intray.lead, await intray.lead.sees("Who they say they are"), "Admit", { Name: "nina" });
  // Admitting someone would have made a file with people and no rules.
  expect(intray.home.read("intray.yaml")).toBe("rules:\n");
  expect((await intray.run("support")).calls).toMatchObject([{ state: "refused" }]);
  for (const vanish of ways) {
    vanish();
    await expect(intray.restart()).rejects.toThrow(REFUSED);
  }
  intray.configure();
  await intray.start();
  intray.home.write("intray.yaml", "rules: []\n");
  expect((await intray.service().reload()).filter(({ level }) => level === "error")).toEqual([]);
  expect((await intray.post("/sign-in-links")).body.person).toBe("me");
});
