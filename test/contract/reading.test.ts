// What every adapter's reader does, against the stand-ins.
import { describe, expect, onTestFinished, test } from "vitest";
import { createFeishuAdapter } from "../../adapters/feishu/index.ts";
import { createSlackAdapter } from "../../adapters/slack/index.ts";
import { startFeishu } from "../support/feishu/index.ts";
import { startSlack } from "../support/slack/index.ts";

const NOON = Date.UTC(2027, 0, 4, 12);
const MINUTE = 60_000;

const PLATFORMS = {
  slack: {
    ids: { amy: "U_AMY", bob: "U_BOB", support: "C_SUPPORT", board: "C_BOARD", none: "C_NONE" },
    direct: { amy: "D_AMY", bob: "D_BOB" },
    scopes: ["channels:read", "groups:read", "users:read"],
    history: "conversations.history",
    async start() {
      const platform = await startSlack({ now: () => NOON });
      const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_API_URL: apiUrl } = platform.env;
      return { platform, adapter: createSlackAdapter({ botToken, appToken, apiUrl }) };
    },
  },
  feishu: {
    ids: { amy: "ou_amy", bob: "ou_bob", support: "oc_support", board: "oc_board", none: "oc_none" },
    direct: { amy: "oc_ou_amy", bob: "oc_ou_bob" },
    scopes: ["im:chat:read", "im:chat.members:read", "im:message.group_msg"],
    history: "listMessages",
    async start() {
      const platform = await startFeishu({ now: () => NOON });
      const { FEISHU_APP_ID: appId, FEISHU_APP_SECRET: appSecret, FEISHU_DOMAIN: domain } = platform.env;
      return { platform, adapter: createFeishuAdapter({ appId, appSecret, domain }) };
    },
  },
};

async function open({ start, ids, scopes }) {
  const { platform, adapter } = await start();
  onTestFinished(() => adapter.stop().then(platform.close));
  platform.grant(...scopes);
  const members = { [ids.amy]: "Amy Ash", [ids.bob]: "Bob Birch" };
  const support = platform.channel(ids.support, { name: "support", members });
  const board = platform.channel(ids.board, { name: "board", members: [ids.bob], isPrivate: true });
  return { platform, reader: adapter.reader, support, board };
}

async function pagesOf(reader, place, range = {}) {
  const page = await reader.read(place, range);
  const rest = page.next ? await pagesOf(reader, place, { ...range, cursor: page.next }) : [];
  return [page.messages, ...rest];
}

const numbered = (from, to) => Array.from({ length: to - from }, (_, index) => `m${from + index}`);
const textOf = ({ text }) => text;

describe.each(Object.entries(PLATFORMS))("%s", (_, kind) => {
  const { amy, bob, support: chat, board: secret, none } = kind.ids;

  test("a person's own chats are found by id or name, and all others are hidden alike", async () => {
    const { reader } = await open(kind);
    expect(await reader.find(amy, { name: "Support" })).toEqual([
      { id: chat, name: "support", isPrivate: false },
    ]);
    expect(await reader.find(bob, { id: secret })).toEqual([{ id: secret, name: "board", isPrivate: true }]);
    expect(await reader.find(amy, { id: kind.direct.amy })).toMatchObject([{ isPrivate: true }]);
    for (const wanted of [{ id: secret }, { id: none }, { id: kind.direct.bob }, { name: "board" }])
      await expect(reader.find(amy, wanted)).rejects.toMatchObject({ fault: "hidden" });
  });

  test("short pages give each message of a range once, with its author's name", async () => {
    const { reader, support } = await open(kind);
    for (const [index, text] of numbered(0, 50).entries())
      support.write(bob, text, { at: NOON + index * MINUTE });
    const pages = await pagesOf(
      reader,
      { chat },
      { sinceMs: NOON + 5 * MINUTE, untilMs: NOON + 45 * MINUTE },
    );
    expect(pages.length).toBeGreaterThan(1);
    expect(pages.toReversed().flat().map(textOf)).toEqual(numbered(5, 45));
    expect(pages[0].at(-1)).toMatchObject({
      atMs: NOON + 44 * MINUTE,
      author: { id: bob, name: "Bob Birch", kind: "person" },
    });
  });

  test("a thread is marked in its chat, and read from its first message on", async () => {
    const { reader, support } = await open(kind);
    const thread = support.write(amy, "m0");
    for (const text of numbered(1, 20)) support.write(bob, text, { thread });
    const [root, ...others] = (await reader.read({ chat })).messages;
    expect(others).toEqual([]);
    for (const id of [root.thread.id, root.id])
      expect((await pagesOf(reader, { chat, thread: id })).flat().map(textOf)).toEqual(numbered(0, 20));
  });

  test("a thread cannot be read through another chat", async () => {
    const { reader, board } = await open(kind);
    board.write(bob, "Agreed", { thread: board.write(bob, "Layoffs") });
    const [root] = (await reader.read({ chat: secret })).messages;
    for (const thread of [root.thread.id, root.id])
      await expect(reader.read({ chat, thread })).rejects.toMatchObject({ fault: "gone" });
  });

  test("a refusal says what is lacking: scopes, the bot, or patience", async () => {
    const { platform, reader, support } = await open(kind);
    platform.fail(kind.history, { retryAfter: 7 });
    await expect(reader.read({ chat })).rejects.toMatchObject({ fault: "later", retryAfterMs: 7_000 });
    support.deactivate();
    await expect(reader.read({ chat })).rejects.toMatchObject({ fault: "uninvited" });
    platform.withhold(...kind.scopes);
    await expect(reader.find(amy, { id: chat })).rejects.toMatchObject({
      fault: "scope",
      scopes: kind.scopes,
    });
  });
});

test.each([
  ["slack", "C012AB3CD", { chat: "C012AB3CD" }],
  ["slack", "<#C012AB3CD|support>", { chat: "C012AB3CD" }],
  ["slack", "#support (C012AB3CD)", { chat: "C012AB3CD" }],
  ["slack", "https://app.slack.com/client/T01/C012AB3CD", { chat: "C012AB3CD" }],
  [
    "slack",
    "https://acme.slack.com/archives/C012AB3CD/p1799064000000100",
    { chat: "C012AB3CD", thread: "1799064000.000100" },
  ],
  [
    "slack",
    "https://acme.slack.com/archives/C012AB3CD/p1799064000000100?thread_ts=1799060000.000200",
    { chat: "C012AB3CD", thread: "1799060000.000200" },
  ],
  ["slack", "#support", undefined],
  ["slack", "#DEV", undefined],
  ["feishu", "oc_5ad11d72", { chat: "oc_5ad11d72" }],
  ["feishu", "https://applink.feishu.cn/client/chat/open?openChatId=oc_5ad11d72", { chat: "oc_5ad11d72" }],
  [
    "feishu",
    "https://applink.feishu.cn/client/thread/open?open_chat_id=oc_5a&open_thread_id=omt_1b",
    { chat: "oc_5a", thread: "omt_1b" },
  ],
  ["feishu", "客服群", undefined],
])("%s locates %s", async (platform, reference, place) => {
  const { reader } = await open(PLATFORMS[platform]);
  expect(reader.locate(reference)).toEqual(place);
});

test("Slack: without users:read, authors go by their ids, and a group DM takes a scope of its own", async () => {
  const { platform, reader, support } = await open(PLATFORMS.slack);
  platform.withhold("users:read");
  support.write("U_BOB", "Hello");
  expect(await reader.read({ chat: support.id })).toMatchObject({
    messages: [{ author: { id: "U_BOB", name: undefined } }],
    lacking: ["users:read"],
  });
  const { id } = platform.channel("C_THREE", { members: ["U_AMY"], isGroupDm: true });
  await expect(reader.find("U_AMY", { id })).rejects.toMatchObject({
    fault: "hidden",
    scopes: ["mpim:read"],
  });
  platform.grant("mpim:read");
  expect(await reader.find("U_AMY", { id })).toMatchObject([{ isPrivate: true }]);
  await expect(reader.read({ chat: id })).rejects.toMatchObject({ fault: "scope", scopes: ["mpim:history"] });
});

test("Feishu: a capped list proves nothing of those it leaves out, and forwards are unfolded", async () => {
  const { platform, reader, support } = await open(PLATFORMS.feishu);
  platform.channel(support.id, { memberCap: 1 });
  await expect(reader.find("ou_bob", { id: support.id })).rejects.toMatchObject({ fault: "hidden" });
  const inner = { from: "ou_bob", forwards: [{ from: "ou_amy", text: "Deepest" }] };
  const { id } = support.write("ou_amy", "", { forwards: [{ from: "ou_bob", text: "First" }, inner] });
  const unfolded = { forwarded: [{ text: "First" }, { forwarded: [{ text: "Deepest" }] }] };
  expect(await reader.message(id)).toMatchObject(unfolded);
  expect((await reader.read({ chat: support.id })).messages).toMatchObject([unfolded]);
});
