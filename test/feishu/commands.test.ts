import { describe, expect, test } from "vitest";
import { adapterWords } from "../../src/cards/seam/adapter-helpers.ts";
import { MANIFEST, SHAPES } from "../support/feishu/index.ts";
import { adapterFor, connect, DONE, prepare, textReply } from "./harness.ts";
import { FORM, longForm, saying, UNTOUCHED } from "./samples.ts";

const COMMANDS = Object.keys(adapterWords().slashCommands);
const content = (message_type, json, more) => ({ message_type, content: JSON.stringify(json), ...more });
const mention = (number, name, mentioned_type) => ({
  key: `@_user_${number}`,
  id: { open_id: `ou_${mentioned_type}` },
  name,
  mentioned_type,
});
const PEOPLE = [mention(1, "Intray", "bot"), mention(2, "Ada", "user"), mention(10, "Bob", "user")];

describe("typed messages", () => {
  test.each(SHAPES.framesPerEvent)(
    "text in %i frames is a command, keyed by its message",
    async (framesPerEvent) => {
      const { feishu, host, ops } = await connect({ shapes: { framesPerEvent } });
      const text = "/run 整理 <b> & ".repeat(20).trim();
      const { id } = await ops.say(text);
      await feishu.redeliver();
      const command = { from: "ou_ops", kind: "command", text, key: id, canOpenForm: true };
      expect(host.heard).toEqual([command, command]);
    },
  );

  test.each([
    ["see [https://a.example/x_(1)](https://a.example/x_(1))", "see https://a.example/x_(1)"],
    ["see [a.example](http://a.example)", "see a.example"],
    ["mail [ada@example.com](mailto:ada@example.com)", "mail ada@example.com"],
    ["see [the plan](https://a.example)", "see the plan (https://a.example)"],
    ["rows[0](x)", "rows[0](x)"],
    [
      "@_user_1 ask @_user_10 and @_user_2, not @_user_3",
      "ask @Bob (ou_user) and @Ada (ou_user), not @_user_3",
    ],
  ])("%s is read as %s", async (sent, typed) => {
    const { host, ops } = await connect();
    await ops.say(sent, { message: { mentions: PEOPLE } });
    expect(host.heard[0].text).toBe(typed);
  });

  test("a post is read a paragraph a line", async () => {
    const { host, ops } = await connect();
    const words = (text) => ({ tag: "text", text });
    const paragraphs = [
      [{ tag: "at", user_id: "@_user_1" }, words("ask "), { tag: "at", user_id: "@_user_2" }],
      [
        { tag: "a", text: "the plan", href: "https://a.example" },
        { tag: "img", image_key: "img_1" },
      ],
      [{ tag: "code_block", language: "JS", text: "a < b" }],
    ];
    await ops.say("", {
      message: content("post", { title: "reply", content: paragraphs }, { mentions: PEOPLE }),
    });
    expect(host.heard[0].text).toBe("reply\nask @Ada (ou_user)\nthe plan (https://a.example)\na < b");
  });

  test.each([
    content("sticker", { file_key: "file_1" }),
    content("post", { title: "", content: [[{ tag: "emotion", emoji_type: "SMILE" }]] }),
    { content: "{" },
  ])("%j is unreadable, and the host's text reply says so", async (message) => {
    const { host, ops } = await connect();
    host.replies.unreadable = textReply("Text only.");
    await ops.say("", { message });
    await ops.sees("Text only.");
    expect(host.heard).toEqual([{ from: "ou_ops", kind: "unreadable" }]);
  });

  test.each([{ sender: { sender_id: { open_id: "ou_other" }, sender_type: "bot" } }, { message: null }])(
    "an event with %j is acknowledged, and no more",
    async (fields) => {
      const { feishu, host } = await connect();
      await feishu.sockets.notify("im.message.receive_v1", {
        sender: { sender_id: { open_id: "ou_ops" }, sender_type: "user" },
        message: content(
          "text",
          { text: "inbox" },
          { message_id: "om_1", chat_id: "oc_1", chat_type: "p2p" },
        ),
        ...fields,
      });
      expect(host.heard).toEqual([]);
    },
  );
});

describe("answers", () => {
  test("done is not shown, and a text reply is shown literally", async () => {
    const { adapter, host, ops } = await connect();
    await ops.say("triage");
    host.replies.command = textReply("No skill <at id=all></at> **here**");
    await ops.say("nonsense");
    await adapter.stop();
    expect(ops.messages).toMatchObject([
      { text: expect.stringContaining("<at id=all></at> **here**"), mentions: [] },
    ]);
  });

  test("a text reply that no card could hold is cut", async () => {
    const { host, ops } = await connect();
    host.replies.command = textReply(`No skill ${"批".repeat(20_000)}`);
    await ops.say("nonsense");
    expect((await ops.sees("No skill")).text).toMatch(/批…$/);
  });

  test.each(SHAPES.repeatedUuid)(
    "a message acknowledged late comes again, and is answered once (%s)",
    async (repeatedUuid) => {
      const { feishu, adapter, host, ops } = await connect({ shapes: { repeatedUuid } });
      host.replies.command = () => host.advance(3_001) ?? textReply("Nothing waits.");
      await ops.say("inbox");
      host.replies.command = textReply("Nothing waits.");
      expect(await feishu.redeliverDue()).toBe(0);
      host.advance(15_000);
      expect(await feishu.redeliverDue()).toBe(1);
      await adapter.stop();
      expect(host.heard[1]).toEqual(host.heard[0]);
      expect(ops.messages).toHaveLength(1);
      expect(host.logs.filter((line) => line.startsWith("warn"))).toEqual([]);
    },
  );

  test("an answer is tried again while the fault is a passing one", async () => {
    const { feishu, host, ops } = await connect();
    feishu.fail("create", { code: 230020, times: 2 });
    host.replies.command = { kind: "card", card: saying("Two wait") };
    await ops.say("inbox");
    await expect.poll(() => host.advance(5_000) ?? ops.messages).toHaveLength(1);
  });

  test("a form comes as a message, and can be submitted", async () => {
    const { host, ops } = await connect();
    host.replies.command = host.replies.press = { kind: "form", form: FORM };
    host.replies.submit = DONE;
    await ops.say("run");
    await ops.submit();
    expect(host.heard.find(({ kind }) => kind === "submit").values).toEqual(UNTOUCHED);
    expect(ops.messages).toMatchObject([{ buttons: [] }]);
  });

  test("a form that is too large is not met with silence", async () => {
    const { host, ops } = await connect();
    host.replies.command = { kind: "form", form: { ...longForm(40, "x"), locale: "zh" } };
    await ops.say("run");
    expect(await ops.sees(adapterWords("zh").couldNotOpen)).toMatchObject({ buttons: [] });
  });
});

test("a menu item is its command, with the same key when it comes again", async () => {
  const { feishu, host, ops } = await connect();
  host.replies.command = textReply("Nothing waits.");
  await ops.menu("inbox");
  await feishu.redeliver();
  await ops.menu("inbox");
  await ops.sees("Nothing waits.");
  const [first, again, next] = host.heard;
  expect(first).toMatchObject({ from: "ou_ops", kind: "command", text: "inbox" });
  expect(again.key).toBe(first.key);
  expect(next.key).not.toBe(first.key);
});

describe("slash commands", () => {
  test("they are registered in both languages, and only those that are missing", async () => {
    const { feishu, adapter, host, callsTo } = await connect();
    await feishu.until(() => feishu.slashCommands.length === COMMANDS.length);
    expect(feishu.slashCommands.map(({ command }) => command)).toEqual(COMMANDS);
    for (const { args } of callsTo("addSlash"))
      expect(args.description.i18n.zh_cn).toMatch(/\p{Script=Han}/u);

    await adapter.stop();
    feishu.slashCommands.pop();
    await adapterFor(feishu).start(host);
    await feishu.until(() => feishu.slashCommands.length === COMMANDS.length);
    expect(callsTo("addSlash")).toHaveLength(COMMANDS.length + 1);
  });

  test("one that exists already does not keep out the rest", async () => {
    const { feishu, adapter, host } = await prepare();
    feishu.fail("addSlash", { code: 40000000, msg: "command already exists" });
    await adapter.start(host);
    await expect.poll(() => feishu.slashCommands.map(({ command }) => command)).toEqual(COMMANDS.slice(1));
  });

  test.each(["read", "write"])("without the scope to %s them, typing one still works", async (lacking) => {
    const tenant = MANIFEST.scopes.tenant.filter((scope) => !scope.endsWith(`command:${lacking}`));
    const { feishu, adapter, host, ops } = await connect({ manifest: { ...MANIFEST, scopes: { tenant } } });
    await expect
      .poll(() => host.logs.at(-1))
      .toMatch(/^info: The slash menu was not filled.*Grant the scopes/);
    expect(feishu.refusals.splice(0)).toEqual([expect.stringContaining("99991672")]);
    await ops.say("/inbox");
    expect(host.heard).toMatchObject([{ text: "/inbox" }]);
    expect(adapter.health()).toEqual({ connected: true });
  });
});
