import { describe, expect, test } from "vitest";
import { decodeText } from "../../adapters/slack/decode.ts";
import { adapterFor, connect, createHost, DONE, textReply } from "./harness.ts";
import { approval, card, digest, editForm, text } from "./samples.ts";

const TYPED = "reply to dana@example.com about https://example.com/?a=1&b=2 if a<b && “quoted” &amp;";

test("a press is not acknowledged if the service dies before the host has stored it", async () => {
  const { adapter, host, lead } = await connect();
  await adapter.post(lead.id, approval, "key-1");
  host.reply = () => new Promise(() => {});
  const pressed = lead.press(lead.messages[0], "Approve");
  const failed = expect(pressed).rejects.toThrow();
  await expect.poll(() => host.heard).toHaveLength(1);
  await adapter.stop();
  await failed;
});

describe("a slash command", () => {
  test("arrives as it was typed, with a key of its own that a redelivery repeats", async () => {
    const { slack, host, lead } = await connect();
    await lead.slash(TYPED);
    await slack.redeliver();
    await lead.slash(TYPED);
    expect(host.heard[0]).toMatchObject({ from: "U_LEAD", kind: "command", text: TYPED, canOpenForm: true });
    expect(host.heard[1].key).toBe(host.heard[0].key);
    expect(host.heard[2].key).not.toBe(host.heard[0].key);
  });

  test.each([
    [DONE, "Done."],
    [textReply("No skill is called <!here>."), "No skill is called <!here>."],
    [{ kind: "card", card: card(text("Three skills")) }, "A card\nThree skills"],
  ])("is answered privately: %j", async (reply, expected) => {
    const { host, lead } = await connect();
    host.reply = reply;
    expect(await lead.slash("skills")).toMatchObject({ text: expected, mentions: [], unfurls: false });
    expect(lead.messages).toEqual([]);
  });

  test("says so when its form could not be opened", async () => {
    const { slack, host, lead } = await connect();
    host.reply = { kind: "form", form: editForm };
    slack.fail("views.open", { error: "expired_trigger_id" });
    await lead.slash();
    expect((await lead.sees("Please try again")).isEphemeral).toBe(true);
  });
});

describe("a message typed to the bot", () => {
  test("arrives as it was typed, with one key however often Slack sends it", async () => {
    const { slack, host, lead } = await connect();
    const { channel, ts } = await lead.say(TYPED);
    await slack.redeliver();
    const command = {
      from: "U_LEAD",
      kind: "command",
      text: TYPED,
      key: `${channel}:${ts}`,
      canOpenForm: false,
    };
    expect(host.heard).toEqual([command, command]);
  });

  test("is answered where it was typed, and not at all when done", async () => {
    const { host, lead, show } = await connect();
    const thread = await show(approval);
    await lead.say("digest");
    host.reply = textReply("In the thread");
    await lead.say("status", { thread });
    expect((await lead.sees("In the thread")).threadTs).toBe(thread.ts);
    host.reply = { kind: "card", card: digest };
    await lead.say("inbox");
    expect(await lead.sees("Your digest")).toMatchObject({ threadTs: undefined, unfurls: false });
    expect(lead.messages).toHaveLength(3);
  });

  test("is not confused with the bot's posts, with edits, or with another bot", async () => {
    const { adapter, host, lead } = await connect();
    await adapter.update(await adapter.post(lead.id, approval, "ping-1"), digest);
    await lead.say("edited", { event: { subtype: "message_changed" } });
    await lead.say("from a bot", { event: { bot_id: "B_OTHER" } });
    await lead.say("in a channel", { event: { channel_type: "channel" } });
    await lead.say("with a file", { event: { subtype: "file_share" } });
    await lead.say("broadcast", { event: { subtype: "thread_broadcast" } });
    expect(host.heard.map(({ text }) => text)).toEqual(["with a file", "broadcast"]);
  });

  test("comes again if the service dies before the host has stored it", async () => {
    const { slack, adapter, host, lead } = await connect();
    host.reply = () => new Promise(() => {});
    const said = lead.say("reconcile");
    await expect.poll(() => host.heard).toHaveLength(1);
    await adapter.stop();
    await said;

    const nextHost = createHost();
    await adapterFor(slack).start(nextHost);
    await expect.poll(() => nextHost.heard).toEqual(host.heard);
  });

  test("is still acknowledged when the answer cannot be posted", async () => {
    const { slack, host, lead } = await connect();
    host.reply = textReply("Hello");
    slack.fail("chat.postMessage", { status: 500 });
    await lead.say("help");
    await expect.poll(() => host.logs).toContain("warn: Could not reply in Slack: Slack answered HTTP 500");
  });
});

describe("the Home tab", () => {
  test("is filled through its reference, with more room than a message", async () => {
    const { adapter, host, lead } = await connect();
    await lead.openHome("messages");
    await lead.openHome();
    expect(host.heard).toMatchObject([{ from: "U_LEAD", kind: "open-pending" }]);
    await adapter.update(host.heard[0].ref, card(text("x".repeat(20_000))));
    expect(lead.home.text).toBe(`A card\n${"x".repeat(20_000)}`);
  });

  test("shows a stranger the text reply", async () => {
    const { slack, host } = await connect();
    host.reply = textReply("Intray does not know you.");
    const stranger = slack.user("U_STRANGER");
    await stranger.openHome();
    expect((await stranger.sees("does not know you")).type).toBe("home");
  });
});

test("nothing from another workspace reaches the host", async () => {
  const { slack, host, lead, show } = await connect();
  const outsider = slack.user("U_LEAD", { team: "T_OTHER" });
  host.reply = { kind: "form", form: editForm };
  await lead.slash();

  await outsider.submit();
  await outsider.press(await show(approval), "Approve");
  await outsider.slash("approve k3f9x2");
  await outsider.say("approve k3f9x2");
  await outsider.openHome();
  expect(host.heard).toHaveLength(1);
  expect(host.logs.filter((line) => line.includes("another Slack workspace"))).toHaveLength(5);
});

test("in an Enterprise organisation, people of all its workspaces are heard, and no others", async () => {
  const { slack, host, lead, show } = await connect({ enterprise: "E_OURS" });
  const channel = slack.channel("C_TEAM");
  const shown = await show(approval);
  const colleague = slack.user("W_NEAR", { team: "T_SIBLING", enterprise: "E_OURS" });
  const outsider = slack.user("W_FAR", { team: "T_OTHER", enterprise: "E_OTHER" });
  for (const person of [lead, colleague, outsider]) {
    await person.press(shown, "Approve");
    await person.mention(channel, "inbox");
    await person.slash("inbox");
    await person.say("inbox");
    await person.openHome();
  }
  expect(host.heard.map(({ from }) => from)).toEqual(
    [lead, colleague].flatMap(({ id }) => Array(5).fill(id)),
  );
});

describe("decodeText", () => {
  test.each([
    ["<http://example.com|example.com>", "example.com"],
    ["<https://example.com/a|the report>", "the report (https://example.com/a)"],
    ["<tel:5550100|5550100>", "5550100"],
    ["<@U1|dana> <@U2> <#C1|general> <#C2|>", "@dana (U1) @U2 #general (C1) #C2"],
    ["<!here> <!subteam^S1|@oncall>", "@here @oncall (S1)"],
    ["&amp;lt; &lt;@U1&gt;", "&lt; <@U1>"],
    ["unescaped <b> & a < b", "unescaped <b> & a < b"],
  ])("%s", (encoded, typed) => {
    expect(decodeText(encoded)).toBe(typed);
  });

  test("restores the emoji that the message's blocks name, and no other code", () => {
    const elements = [
      { type: "emoji", name: "wave", unicode: "1f44b-1f3fc", skin_tone: 3 },
      { type: "emoji", name: "our-logo" },
    ];
    const blocks = [{ type: "rich_text", elements: [{ type: "rich_text_section", elements }] }];
    expect(decodeText(":wave::skin-tone-3: :our-logo: mcp:mail:send", blocks)).toBe(
      "👋🏼 :our-logo: mcp:mail:send",
    );
  });
});
