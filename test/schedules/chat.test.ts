import { expect, test } from "vitest";
import { subjectFor } from "../../src/cards/layout/intent.ts";
import { onBothPlatforms } from "../chat/platforms.ts";
import { startIntray } from "../support/intray.ts";
import { signIn } from "../support/page.ts";
import { PEOPLE } from "../support/world.ts";

const audited = (intray) =>
  intray.stored("select * from audit where type = 'schedule'").map(({ by, detail }) => `${by}: ${detail}`);
const startTimes = async (intray, person) => (await intray.all(person)).map(({ createdAt }) => createdAt);

onBothPlatforms(({ start, people }) => {
  test("a schedule is added through the form, outlives a restart, and owes nothing for a pause", async () => {
    const { ops, model, ...intray } = await start();
    await ops.say("Schedule");
    await ops.press(await ops.sees("There are no schedules."), "Add a schedule");
    const answers = { Skill: "support", Input: "Check <the> orders", "How often": "Every week" };
    expect(await ops.submit({ ...answers, Time: "noonish" })).toEqual({
      Days: expect.stringContaining("Name the days"),
      Time: expect.stringContaining("Give a time"),
    });
    expect(await ops.submit({ ...answers, Days: "Mon-Wed", Time: "11am" })).toEqual({});
    const list = await ops.sees("support#1 · Every Monday, Tuesday and Wednesday at 11:00");
    expect(list.text).toContain("Next: Mon 1 Jun, 11:00 · Tue 2 Jun, 11:00 · Wed 3 Jun, 11:00");

    await intray.restart();
    await intray.advance("1h");
    expect(model.requests[0].input).toContain("Check <the> orders");
    await ops.press(list, "Pause");
    const paused = await ops.sees("Paused support#1.");
    expect(paused.text).toContain("support#1 (paused)");
    expect(paused.text).not.toContain("Next:");
    expect((await intray.get("/status")).triggers).toMatchObject([{ name: "support#1", nextAt: null }]);

    await intray.restart("2026-06-03T10:30+02:00");
    await intray.after(ops.press(paused, "Resume"));
    const resumed = await intray.after(ops.sees("Resumed support#1."));
    await intray.advance("1h");
    expect(await startTimes(intray, "ops")).toEqual(["2026-06-03T09:00:00.000Z", "2026-06-01T09:00:00.000Z"]);
    expect(intray.stored("select * from notices where kind = 'missed'")).toEqual([]);

    await ops.press(resumed, "Remove");
    await ops.sees("Removed support#1. There are no schedules.");
    expect(audited(intray)).toEqual(
      ["Added", "Paused", "Resumed", "Removed"].map((did) => `ops: ${did} support#1.`),
    );
  });

  test("the file's schedules are listed in the reader's zone and language, a page at a time, and cannot be removed", async () => {
    const long = {
      skill: "missing",
      owner: "ops",
      cron: "*/20 9-17 1,15 1-6 *",
      input: "<很长> ".repeat(99),
    };
    const triggers = {
      nightly: { skill: "support", owner: "ops", cron: "0 2 * * *" },
      ...Object.fromEntries([..."abcde"].map((letter) => [letter.repeat(64), long])),
    };
    const reader = { ...people.lead, locale: "zh", timezone: "Asia/Shanghai" };
    const { lead, guest, ...intray } = await start({
      config: { triggers, people: { ...people, lead: reader } },
    });
    await guest.say("schedule");
    await guest.sees("There are no schedules.");

    await lead.say("定时");
    const list = await lead.sees("nightly · 每天 02:00 (Europe/Berlin)");
    expect(list.text).toContain("接下来：6月2日 周二 08:00 · 6月3日 周三 08:00 · 6月4日 周四 08:00");
    expect(list.buttons).toEqual([
      ...Array(5).fill(["立即运行", "试运行", "暂停"]).flat(),
      "添加定时任务",
      "下一页",
    ]);
    await lead.press(list, "暂停");
    await lead.press(await lead.sees("已暂停 nightly。"), "下一页");
    await lead.sees("e".repeat(64));
    await intray.post("/digest", { person: "ops" });
    await intray.ops.sees("nightly: lead paused this schedule.");
  });
});

test("on the page: one schedule for two submits, a limit, and only what is one's own and allowed", async () => {
  const people = { ...PEOPLE, ops: { ...PEOPLE.ops, skills: ["support"] } };
  const triggers = { pager: { skill: "support", cron: "0 0 1 1 *", urgent: true } };
  const intray = await startIntray({ config: { people, triggers }, skills: { other: {} } });
  const [lead, ops] = [await signIn(intray, "lead"), await signIn(intray, "ops")];
  const add = (who, fields) =>
    who.act({
      intent: "add-schedule",
      key: Math.random(),
      f0: "support",
      f2: "hourly",
      f4: "0:30",
      ...fields,
    });
  const press = (who, verb, name) => who.act({ intent: `${verb}-schedule:${subjectFor(name)}` });
  const names = async () => (await intray.get("/status")).triggers.map(({ name }) => name);

  await Promise.all([add(ops), add(ops)]);
  expect(await (await add(ops, { f0: "other" })).text()).toContain("You may not start other.");
  expect(await (await add(ops, { f5: "* * * * *" })).text()).toContain("at least 15 minutes apart");
  await press(ops, "pause", "pager");
  await press(lead, "remove", "pager");
  expect(await names()).toEqual(["pager", "support#1"]);
  expect(audited(intray)).toEqual(["ops: Added support#1."]);
  expect(await ops.read("/schedules")).toMatch(/support#1.*Every hour, at 30 past/s);
  expect(await ops.read("/schedules")).not.toContain("pager");
  await intray.advance("1h");
  const [{ id }] = await intray.all("ops");
  expect(await intray.show(id)).toMatchObject({ trigger: "support#1", urgent: false });

  await intray.reconfigure({ people: { ...people, ops: { ...PEOPLE.ops, skills: ["other"] } } });
  await intray.advance("1h");
  await ops.act({ intent: `continue:${id}`, key: "1", f0: "Go on" });
  expect(await ops.read("/schedules")).toContain("You may not start support.");
  await intray.reconfigure({ people: { lead: PEOPLE.lead } });
  await intray.advance("1h");
  expect([await names(), intray.stored("select id from runs")]).toEqual([["pager"], [{ id }]]);

  // The last good file stays in force, and what is set meanwhile joins it.
  intray.home.write("intray.yaml", "peple: {}");
  for (let day = 1; day <= 20; day++) await add(lead, { f2: "monthly", f3: day });
  expect(await (await add(lead)).text()).toContain("20 schedules, which is the limit");
  expect(await names()).toHaveLength(21);
});
