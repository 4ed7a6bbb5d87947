// What builtin:read_chat gives a run, whom it refuses, and where what it read may go.
import { describe, expect, test } from "vitest";
import { MONDAY, startIntray } from "../support/intray.ts";
import { call, calls, say } from "../support/model-server.ts";
import { recipe, startRecipe } from "../support/recipes.ts";

const NOW = Date.parse(MONDAY);
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const FEISHU_SCOPES = ["im:chat:read", "im:chat.members:read", "im:message.group_msg"];

const read = (chat, more) => call("read_chat", { chat, ...more });
const lastPage = (intray) => JSON.parse(intray.model.results.at(-1));
const textsOf = (page) => page.messages.map(({ text }) => text);
const allSeenBy = (user) => JSON.stringify([user.versions, user.files]);

const SKILLS = { reader: { tools: ["builtin:read_chat"] } };

const PLATFORMS = {
  slack: {
    owner: "lead",
    ids: {
      me: "U_LEAD",
      amy: "U_AMY",
      support: "C_SUPPORT",
      board: "C_BOARD",
      none: "C_NONE",
      direct: "D_AMY",
    },
    nineInTheirZone: "Mon 2026-06-01 09:00",
    link: "https://acme.slack.com/archives/C_SUPPORT",
    history: "conversations.history",
  },
  feishu: {
    owner: "ops",
    ids: {
      me: "ou_ops",
      amy: "ou_amy",
      support: "oc_support",
      board: "oc_board",
      none: "oc_none",
      direct: "oc_ou_amy",
    },
    nineInTheirZone: "Mon 2026-06-01 15:00",
    link: "https://applink.feishu.cn/client/chat/open?openChatId=oc_support",
    history: "listMessages",
  },
};

describe.each(Object.entries(PLATFORMS))("%s", (name, { owner, ids, ...expected }) => {
  async function start() {
    const intray = await startIntray({ slack: true, feishu: true, skills: SKILLS });
    const platform = intray[name];
    intray.feishu.grant(...FEISHU_SCOPES);
    const support = platform.channel(ids.support, {
      name: "support",
      members: { [ids.me]: "Me", [ids.amy]: "Amy Ash" },
    });
    const ask = (...turns) => {
      intray.model.script(...turns);
      return intray.run("reader", "", owner);
    };
    return { intray, platform, support, ask };
  }

  test("a channel is read by name, id or link, with names, local times and threads, page by page", async () => {
    const { intray, support, ask } = await start();
    for (let index = 0; index < 70; index++)
      support.write(ids.amy, `m${index}`, { at: NOW - 4 * HOUR + index * MINUTE });
    const thread = support.write(ids.amy, "Where is A-17?", { at: NOW - HOUR });
    support.write(ids.me, "Shipped", { thread });

    for (const chat of ["#support", ids.support, expected.link]) {
      await ask(read(chat, { since: "90m" }), say("Read."));
      expect(lastPage(intray)).toMatchObject({
        chat: { id: ids.support, name: "support", isPrivate: false },
        messages: [{ at: expected.nineInTheirZone, from: "Amy Ash", text: "Where is A-17?" }],
      });
    }
    await ask(read("#support", { thread: lastPage(intray).messages[0].thread }), say("Read."));
    expect(textsOf(lastPage(intray))).toEqual(["Where is A-17?", "Shipped"]);

    await ask(read("#support", { since: "238m", until: expected.nineInTheirZone.slice(4) }), say("Read."));
    const newer = lastPage(intray);
    // The range stays that of the first page, however late the second is read.
    await intray.advance("5m");
    await ask(read("#support", { since: "238m", cursor: newer.next }), say("Read."));
    const older = lastPage(intray);
    expect([...textsOf(older), ...textsOf(newer)]).toEqual(
      Array.from({ length: 68 }, (_, index) => `m${index + 2}`),
    );
    expect(older.next).toBeUndefined();
  });

  test("membership is asked on each call, and a refusal is the same whether or not the chat exists", async () => {
    const { intray, platform, ask } = await start();
    platform
      .channel(ids.board, { name: "board", members: [ids.me], isPrivate: true })
      .write(ids.amy, "Layoffs");
    await ask(read(ids.board), say("Read."));
    expect(textsOf(lastPage(intray))).toEqual(["Layoffs"]);

    platform.channel(ids.board, { members: [ids.amy] });
    platform.grant("mpim:read");
    const refusals = new Set();
    for (const chat of [ids.board, ids.none, ids.direct, "#board", "#none"]) {
      expect((await ask(read(chat), say("[SILENT]"))).status).toBe("failed");
      refusals.add(intray.model.results[0].replace(chat, "…"));
    }
    expect([...refusals]).toEqual([expect.stringMatching(/not found among your channels|没有找到/)]);
  });

  test("a brief limit on the rate is waited out, and a long one fails the run", async () => {
    const { intray, platform, support, ask } = await start();
    support.write(ids.amy, "Hello");
    platform.fail(expected.history, { retryAfter: 600 });
    expect((await ask(read("#support"), say("All quiet."))).status).toBe("failed");

    platform.fail(expected.history, { retryAfter: 1 });
    await intray.whileBusy(async () => {
      await ask(read("#support"), say("Read."));
      await expect.poll(() => intray.clock.nextTimer()).toBe(NOW + 1_000);
      intray.clock.set(NOW + 1_000);
    });
    expect(textsOf(lastPage(intray))).toEqual(["Hello"]);
  });
});

test("an app without the scopes: the person and the admin are told what to add, whatever the model says", async () => {
  const intray = await startIntray({ slack: true, feishu: true });
  const { slack, feishu, lead, ops, model } = intray;
  slack.withhold("channels:read", "groups:read", "users:read");
  const support = slack.channel("C_SUPPORT", { name: "support", members: ["U_LEAD"] });
  support.write("U_AMY", "Hello");
  feishu.channel("oc_support", { name: "客服群", members: ["ou_ops"] });

  model.script(read("#support"), say("[SILENT]"));
  await intray.after(lead.say("channel-summary #support"));
  await lead.sees("add channels:read, groups:read, users:read to the Slack app");
  model.script(read("客服群"), say("今天没有消息。"));
  await intray.after(ops.say("channel-summary 客服群"));
  await ops.sees(`开通 ${FEISHU_SCOPES.join(", ")}`);

  slack.grant("channels:read");
  support.deactivate();
  model.script(read("#support"), say("All quiet."));
  await intray.after(lead.say("channel-summary #support"));
  await lead.sees("Intray is not in #support, so it cannot read it. Invite it there: /invite @Intray");

  support.reactivate();
  model.script(read("#support"), say("One greeting."));
  await intray.run("channel-summary", "#support");
  expect(lastPage(intray)).toMatchObject({
    note: expect.stringContaining("users:read"),
    messages: [{ from: "U_AMY" }],
  });

  await intray.advance("1d");
  const digest = lead.messages.at(-1).text;
  expect(digest).toContain(`add ${FEISHU_SCOPES.join(", ")} to the Feishu app`);
  expect(digest).toContain("For their names, an admin has to add users:read");
  expect(new Set(slack.refusals.splice(0).map((refusal) => refusal.split(" ")[1]))).toEqual(
    new Set(["missing_scope", "not_in_channel"]),
  );
});

test("builtin:* does not grant it, unclear arguments are handed back, and Intray's own messages are left out", async () => {
  const intray = await startIntray({
    slack: true,
    skills: { ...SKILLS, wide: { tools: ["builtin:read*"] } },
  });
  intray.model.script(say("Nothing."));
  await intray.run("wide");
  expect(intray.model.requests[0].tools).not.toContain("read_chat");

  const turns = [
    { since: "last week" },
    { cursor: "2" },
    { since: "1h", until: "2h" },
    { thread: "", since: "" },
  ];
  intray.model.script(...turns.map((args) => read("D_LEAD", args)), say("Read."));
  intray.slack.workspace.addMessage(intray.slack.workspace.member("U_LEAD"), {
    user: "U_BOT",
    text: "A local secret",
  });
  await intray.run("reader");
  expect(intray.model.results).toEqual([
    expect.stringContaining('"last week" is not a time'),
    expect.stringContaining("Give a page's `next`"),
    expect.stringContaining("has to be before"),
    expect.stringContaining('"text":"[a message from Intray]"'),
  ]);
});

describe("what is read in a private chat", () => {
  const SECRET = "Layoffs on Friday";
  const people = {
    lead: { slack: "U_LEAD", timezone: "Europe/Berlin", admin: true },
    ops: { slack: "U_OPS", timezone: "Europe/Berlin", escalateTo: "deputy" },
    deputy: { slack: "U_DEPUTY", timezone: "Europe/Berlin" },
  };
  const daily = (skill, more) => ({
    triggers: { daily: { skill, cron: "0 11 * * *", owner: "ops", ...more } },
  });
  const inChannel = { channel: "C_TEAM" };

  async function start(config, skills) {
    const intray = await startIntray({
      slack: true,
      config: { people, ...config },
      skills: { ...SKILLS, ...skills },
    });
    const team = intray.slack.channel("C_TEAM", { name: "team", members: ["U_OPS"] });
    team.write("U_AMY", "Lunch at noon");
    intray.slack
      .channel("C_BOARD", { name: "board", members: ["U_OPS"], isPrivate: true })
      .write("U_AMY", SECRET);
    return { ...intray, team, deputy: intray.slack.user("U_DEPUTY") };
  }

  test("goes to the owner, in cards, letters and notes, while a public channel's summary goes to the channel", async () => {
    const tools = ["builtin:read_chat", "builtin:remember", "builtin:recall", "mcp:shop:refund"];
    const { model, team, ops, ...intray } = await start(daily("busy", inChannel), { busy: { tools } });
    model.script(
      read("#board"),
      call("remember", { title: "Layoffs", text: SECRET }),
      call("shop__refund", { order: "A-1", amount: 120 }, SECRET),
      say(SECRET),
    );
    await intray.advance("8h");
    for (const card of ["Approve? Keep a note", "Approve? Refund"])
      await intray.after(ops.press(await ops.sees(card), "Approve"));
    model.script(read("#team"), call("recall", { question: "Layoffs?" }), say("Lunch is at noon."));
    await intray.advance("2026-06-03T10:00+02:00");
    expect(JSON.stringify(model.requests.at(-1).body)).not.toContain(SECRET);
    expect(allSeenBy(team)).toContain("Lunch is at noon.");
    expect(allSeenBy(team)).not.toContain(SECRET);
  });

  test("does not reach the channel when it is read side by side with a public one", async () => {
    const { model, team, ops, ...intray } = await start(daily("reader", inChannel));
    model.script(calls(...["#team", "#board", "#team"].map((chat) => ["read_chat", { chat }])), say(SECRET));
    await intray.advance("1d");
    await ops.sees(SECRET);
    expect(allSeenBy(team)).not.toContain(SECRET);
  });

  test("does not reach the channel through a delegator, or as a preview", async () => {
    const preview = { tool: "builtin:read_chat", args: { chat: "#board" } };
    const { model, team, ops, ...intray } = await start(daily("boss", inChannel), {
      boss: { tools: ["builtin:delegate"], delegates: ["reader"] },
      peek: {
        tools: ["builtin:read_chat", "mcp:shop:refund"],
        interruptOn: { "mcp:shop:refund": { preview } },
      },
    });
    const isBoss = ({ tools }) => tools.includes("delegate");
    model.script(
      (request) => (isBoss(request) ? call("delegate", { skill: "reader", input: "Look" }) : read("#board")),
      (request) => say(isBoss(request) ? `It says: ${SECRET}` : SECRET),
    );
    await intray.advance("1d");
    await ops.sees(`It says: ${SECRET}`);
    await intray.reconfigure(daily("peek", inChannel));
    model.script(call("shop__refund", { order: "A-1", amount: 120 }));
    await intray.advance("8h");
    expect((await ops.sees("A-1")).text).toContain(SECRET);
    expect(allSeenBy(team)).not.toContain(SECRET);
  });

  test("does not reach a deputy, nor does a later letter that draws on the schedule's history", async () => {
    const { model, ops, deputy, ...intray } = await start(daily("reader"));
    ops.deactivate();
    for (const turns of [
      [read("#team"), say("Lunch is at noon.")],
      [read("#board"), say(SECRET)],
      [say(`Still: ${SECRET}`)],
    ]) {
      model.script(...turns);
      await intray.advance("1d");
    }
    expect(model.requests.at(-1).input).toContain(SECRET);
    expect(allSeenBy(deputy)).toContain("Lunch is at noon.");
    expect(allSeenBy(deputy) + allSeenBy(intray.lead)).not.toContain(SECRET);
    expect(intray.slack.refusals.splice(0)).toEqual(["conversations.open: user_disabled"]);
  });

  test("stays out of a Feishu group, even the private one that it was read in", async () => {
    const config = daily("reader", { channel: "oc_board" });
    const { feishu, model, ops, ...intray } = await startIntray({
      slack: true,
      feishu: true,
      config,
      skills: SKILLS,
    });
    feishu.grant(...FEISHU_SCOPES);
    const board = feishu.channel("oc_board", { name: "董事会", members: ["ou_ops"], isPrivate: true });
    board.write("ou_amy", SECRET);
    model.script(read("董事会"), ({ results }) => say(JSON.parse(results[0].text).messages[0].text));
    await intray.advance("2d");
    expect(allSeenBy(ops)).toContain(SECRET);
    expect(allSeenBy(board)).not.toContain(SECRET);
  });

  test("is not the baseline of a watch that is turned to another chat", async () => {
    const watch = { tool: "builtin:read_chat", args: { chat: "{{ input }}" } };
    const watching = (input) => daily("watcher", { ...inChannel, input });
    const { team, ops, ...intray } = await start(watching("#board"), {
      watcher: {
        tools: ["builtin:read_chat"],
        watch,
        steps: [],
        body: "Was: {{ watch.previous }} Is: {{ watch.current }}",
      },
    });
    await intray.advance("2d");
    expect((await intray.all("ops")).map(({ status }) => status).sort()).toEqual(["done", "silent"]);
    await intray.reconfigure(watching("#team"));
    await intray.advance("1d");
    expect(allSeenBy(ops)).toContain(SECRET);
    expect(allSeenBy(team)).toContain("Lunch at noon");
    expect(allSeenBy(team)).not.toContain(SECRET);
  });
});

test("the recipe for channel-summary reads from its last good run, over a weekend too", async () => {
  const { model, slack, lead, ...intray } = await startRecipe(recipe("channel-summary"), () => {}, {
    slack: true,
  });
  const support = slack.channel("C_SUPPORT", {
    name: "support",
    members: { U_LEAD: "Lee", U_AMY: "Amy Ash" },
  });
  const summarise = async (until, letter = "[SILENT]") => {
    model.script(read("#support", { since: "last-run" }), say(letter));
    await intray.advance(until);
  };
  support.write("U_AMY", "Too old", { at: NOW - 3 * HOUR });
  support.write("U_AMY", "Where is A-17?");
  await summarise("2026-06-02T10:00+02:00", "#support: Amy Ash still waits for A-17.");
  expect(textsOf(lastPage({ model }))).toEqual(["Where is A-17?"]);
  await lead.sees("Amy Ash still waits for A-17.");

  for (const day of ["03", "04"]) await summarise(`2026-06-${day}T10:00+02:00`);
  support.write("U_AMY", "On Thursday");
  slack.fail("conversations.history", { status: 500 });
  await summarise("2026-06-05T10:00+02:00");
  support.write("U_AMY", "On Friday");
  await summarise("2026-06-08T10:00+02:00");
  expect(lastPage({ model }).since).toBe("Thu 2026-06-04 08:00");
  expect(textsOf(lastPage({ model }))).toEqual(["On Thursday", "On Friday"]);
});
