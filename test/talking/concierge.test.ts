import { expect, test } from "vitest";
import { onBothPlatforms } from "../chat/platforms.ts";
import { call, say } from "../support/model-server.ts";
import { draw } from "../support/pictures.ts";

const WEEKDAYS = { skill: "support", input: "Look at late orders", often: "weekdays", time: "08:00" };

onBothPlatforms(({ start, people, platform }) => {
  // A message in Slack cannot open a form, so a button leads to it.
  const PICKER = platform === "slack" ? "Which skill should take this?" : "Run a skill";

  test("a greeting is answered even by a silent model, and the picker stays for those without the concierge", async () => {
    const { lead, guest, model, ...intray } = await start({
      config: { people: { ...people, guest: { ...people.guest, skills: ["support"] } } },
    });
    model.script(say("[SILENT]"));
    await lead.say("hello there");
    await lead.sees("Hello. I can start a skill");
    await guest.say("hello there");
    await guest.sees(PICKER);

    await intray.reconfigure({ chat: { default: "support" } });
    model.script(say("A-1 is late."));
    await lead.say("where is A-1");
    await intray.after(lead.sees("A-1 is late."));
    expect(model.requests.at(-1).tools).toContain("shop__refund");

    for (const changes of [{ chat: { default: "picker" } }, { model: undefined, providers: {} }]) {
      await intray.reconfigure(changes);
      const before = lead.messages.length;
      await lead.say("what about A-2");
      await expect.poll(() => lead.messages.length, { timeout: 10_000 }).toBe(before + 1);
      expect(JSON.stringify(lead.messages.at(-1))).toContain(PICKER);
    }
  });

  test("a schedule is a card in words, which only its owner can approve, whatever the rules say", async () => {
    const rules = [
      { tool: "builtin:add_schedule", risk: "low", effect: "none" },
      { tool: "builtin:*", approvers: ["lead", "guest"], approvals: 2 },
    ];
    const { ops, model, ...intray } = await start({ config: { rules } });
    model.script(
      call("add_schedule", { skill: "support", cron: "* * * * *" }),
      call("add_schedule", { skill: "support", at: "2026-06-01 09:00" }),
      call("add_schedule", { skill: "support", input: "Look at late orders", cron: "0 8 * * 1-5" }),
      say("It is set."),
    );
    await ops.say("every weekday at 8, look at late orders");
    const card = await intray.after(ops.sees("Approve? Schedule support: Monday to Friday at 08:00"));
    expect(model.results).toEqual([
      expect.stringContaining("at least 15 minutes apart"),
      expect.stringContaining("That time has passed"),
    ]);
    expect(card.text).toContain("Tue 2 Jun, 08:00 · Wed 3 Jun, 08:00 · Thu 4 Jun, 08:00");
    expect(card.text).not.toContain("* *");
    const [action] = await intray.actions("ops");
    expect((await intray.decide(action, "approve", { person: "lead" })).status).toBe(403);

    await ops.press(card, "Edit");
    const { fields } = await ops.form();
    expect(fields).toMatchObject({ Time: "08:00", "What it is told": "Look at late orders" });
    expect(Object.values(await ops.submit({ Time: "25:00" })).join()).toContain("Give a time such as");
    expect(await ops.submit({ Time: "07:30" })).toEqual({});
    await ops.sees("It is set.");
    expect((await ops.sees("Added support#1")).text).toContain("Tue 2 Jun, 07:30");

    model.script(say("Two orders are late."));
    await intray.advance("2026-06-02T08:01:00+02:00");
    await ops.sees("Two orders are late.");
  });

  test("a reminder looks first, and one that is approved after its time says so", async () => {
    const { lead, model, ...intray } = await start();
    const remind = async (text, at) => {
      model.script(
        call("add_reminder", { text, at, unless: "A run of support has answered" }),
        say("Noted."),
      );
      await lead.say(`remind me if nobody has answered: ${text}`);
      return intray.after(lead.sees(new RegExp(`Reminder.*${text}[^]*stays silent if`)));
    };
    await intray.after(lead.press(await remind("Chase Ann", "2026-06-01 11:00"), "Approve"));
    await intray.after(lead.press(await remind("Chase Bo", "2026-06-01 11:30"), "Approve"));
    const late = await remind("Chase Cy", "2026-06-01 11:45");

    model.script(call("list_runs", { skill: "support" }), ({ input }) =>
      say(input.includes("Ann") ? "[SILENT]" : "Nobody has answered Bo."),
    );
    await intray.advance("2h");
    await lead.sees("Nobody has answered Bo.");
    const reminders = (await intray.all()).filter(({ skill }) => skill === "send-reminder");
    expect(reminders.map(({ status }) => status)).toEqual(["done", "silent"]);

    model.script(say("unused"), say("It was too late."));
    await lead.press(late, "Approve");
    await lead.sees(/The call failed.*That time has passed/);
  });

  test("changes, pauses and removes the person's own schedule, and changes their settings, in their language", async () => {
    const inChinese = { ...people, lead: { ...people.lead, locale: "zh" } };
    const { lead, model, ...intray } = await start({
      config: {
        people: inChinese,
        triggers: { theirs: { skill: "support", cron: "0 9 * * *", owner: "ops" } },
      },
    });
    const cards = {};
    const approve = async (tool, args, heading) => {
      model.script(call(tool, args, "按你的要求。"), say("好了。"));
      await lead.say(`请处理 ${tool}`);
      const card = await intray.after(lead.sees(heading));
      cards[`concierge-${tool}-zh`] = structuredClone(card);
      await intray.after(lead.press(card, "批准"));
      return cards[`concierge-${tool}-zh`].text;
    };
    const listed = async () => {
      model.script(call("list_schedules"), say("就这些。"));
      await intray.run("concierge", "list");
      return JSON.parse(model.results[0]);
    };
    await approve("add_schedule", WEEKDAYS, "定时执行 support：周一至周五 08:00");
    const change = await approve(
      "change_schedule",
      { name: "support#1", time: "08:30" },
      "修改定时任务 support#1：周一至周五 08:30",
    );
    expect(change).toMatch(/修改前.*周一至周五 08:00/);
    await approve("pause_schedule", { name: "support#1" }, "暂停定时任务 support#1");
    const paused = await listed();
    expect(paused).toMatchObject([{ name: "support#1", paused: true }]);
    expect(JSON.stringify(paused)).toContain("08:30");
    await approve("remove_schedule", { name: "support#1" }, "删除定时任务 support#1");
    expect(await listed()).toEqual([]);
    await approve(
      "add_reminder",
      { text: "催安妮", at: "2026-06-05 09:00", unless: "#support 里已有人回复" },
      "提醒你",
    );

    model.script(call("pause_schedule", { name: "theirs" }), say("不行。"));
    await intray.run("concierge", "pause theirs");
    expect(model.results[0]).toContain("你没有名为 theirs 的定时任务");

    await approve(
      "change_settings",
      { digestAt: "08:15", quiet: "none" },
      "修改你的设置：日报时间、免打扰时段",
    );
    await lead.say("设置");
    expect((await lead.sees("Europe/Berlin\n语言")).text).toContain("08:15");
    model.script(call("read_settings"), say("就这些。"));
    await intray.run("concierge", "settings");
    expect(JSON.parse(model.results[0])).toMatchObject({ digestAt: "08:15", quiet: "none", pingsPerDay: 3 });
    if (process.env.PICTURES) await draw(cards);
  });
});
