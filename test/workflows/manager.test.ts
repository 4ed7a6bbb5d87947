// A manager with no shell, who does everything by writing to Intray.
import { expect } from "vitest";
import { call, say } from "../support/model-server.ts";
import { workflow } from "./team.ts";

const inBerlin = (time) => `2026-06-${time}+02:00`;

async function play({ start, inLanguage }) {
  const { lead, model, words, keep, slack, feishu, ...intray } = await start({}, () => ({}));
  const [me, amy, id] = slack ? ["U_LEAD", "U_AMY", "C_SUPPORT"] : ["ou_lead", "ou_amy", "oc_support"];
  feishu?.grant("im:chat:read", "im:chat.members:read", "im:message.group_msg");
  const support = (slack ?? feishu).channel(id, {
    name: "support",
    members: { [me]: "Lee", [amy]: "Amy Ash" },
  });
  const question = inLanguage("Who can refund order A-17?", "谁能给订单 A-17 退款？");
  const reminder = inLanguage("Chase the refund of A-17", "跟进 A-17 的退款");

  async function tell(text) {
    const asked = model.requests.length;
    await lead.user.say(text);
    await expect.poll(() => model.requests[asked]?.input).toContain(text);
    await intray.settle();
  }
  /** Has the concierge make one call, and confirm it. Returns the card that it leads to. */
  async function write(text, tool, args) {
    model.script(call(tool, args), say(inLanguage("That is set.", "已设置。")));
    await tell(text);
    return lead.latest();
  }
  async function approve(card) {
    await lead.press(card, words.buttons.approve);
    expect(lead.latest().text).toContain(inLanguage("That is set.", "已设置。"));
  }
  /** A skill that reads #support, and writes what `letterFor` makes of the messages. */
  const readSupport = (since, letterFor) =>
    model.script(call("read_chat", { chat: "#support", since }), ({ results }) =>
      say(letterFor(JSON.parse(results[0].text).messages)),
    );
  const listed = (messages) => messages.map(({ from, text }) => `${from}: ${text}`).join("\n") || "[SILENT]";

  const summary = await write(
    inLanguage("every weekday at 8, summarize #support", "每个工作日 8 点总结一下 #support"),
    "add_schedule",
    { skill: "channel-summary", input: "#support", often: "weekdays", time: "08:00" },
  );
  expect(keep("schedule-card", summary).text).toContain(inLanguage("Tue 2 Jun, 08:00", "6月2日 周二 08:00"));
  await approve(summary);
  keep("schedule-set", lead.current(summary));

  const brief = await write(
    inLanguage("brief me at 9:45 for my 10:00 tomorrow", "明天 9:45 给我一份 10 点会议的简报"),
    "add_schedule",
    { skill: "channel-summary", input: "#support", at: "2026-06-02 09:45" },
  );
  await approve(keep("brief-card", brief));
  for (const at of ["2026-06-04 09:30", "2026-06-05 09:30"]) {
    const card = await write(
      inLanguage(
        "remind me if nobody has answered Amy in #support",
        "如果 #support 里没人回复 Amy，就提醒我",
      ),
      "add_reminder",
      {
        text: reminder,
        at,
        unless: inLanguage("Someone has answered Amy in #support", "#support 里有人回复了 Amy"),
      },
    );
    await approve(keep("reminder-card", card));
  }

  await intray.advance(inBerlin("01T17:00"));
  support.write(amy, question);
  readSupport("1d", listed);
  for (const time of ["02T08:00", "02T09:45"]) {
    const before = lead.user.messages.length;
    await intray.advance(inBerlin(time));
    expect(lead.user.messages).toHaveLength(before + 1);
    expect(keep("summary", lead.latest()).text).toContain(`Amy Ash: ${question}`);
    await lead.press(lead.latest(), words.buttons.markRead);
    await intray.advance("1m");
  }

  await intray.advance(inBerlin("03T10:00"));
  model.script(call("list_runs", { since: "2026-06-02", until: "2026-06-02" }), ({ results }) =>
    say(
      results[0].text.split(question).length === 3
        ? inLanguage("I summed up #support twice.", "总结了两次 #support。")
        : "?",
    ),
  );
  await tell(inLanguage("what did you do yesterday?", "你昨天做了什么？"));
  expect(keep("yesterday", lead.latest()).text).toContain(inLanguage("twice", "两次"));

  const remindUnlessAnswered = () =>
    readSupport("7d", (messages) => (messages.length > 1 ? "[SILENT]" : reminder));
  await intray.advance(inBerlin("04T09:29"));
  remindUnlessAnswered();
  await intray.advance(inBerlin("04T09:31"));
  expect(keep("reminder", lead.latest()).summary).toContain(reminder);
  await lead.press(lead.latest(), words.buttons.markRead);

  support.write(me, inLanguage("Done, refunded.", "已退款。"));
  const told = lead.user.messages.length;
  await intray.advance(inBerlin("05T12:00"));
  expect(lead.user.messages).toHaveLength(told);
  expect((await intray.all())[0]).toMatchObject({ skill: "send-reminder", status: "silent" });

  await intray.after(lead.user.say("schedule"));
  const left = keep("schedules-left", await lead.user.sees(`${words.schedules.deliversNow} · `)).text;
  expect(left.match(/[\w-]+#\d+/g)).toEqual(["channel-summary#1"]);
}

workflow("a summary, a brief, a reminder and yesterday's work", ["slack", "en"], play, {
  alsoIn: ["feishu", "zh"],
});
