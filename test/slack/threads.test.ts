import { describe, expect, test } from "vitest";
import { connect, prepare, textReply } from "./harness.ts";
import { approval, card, editForm, text } from "./samples.ts";

const RESULT = card(text("Result"));

async function inChannel(id = "C_TEAM", options = {}) {
  const setup = await connect(options);
  const channel = setup.slack.channel(id);
  const ref = await setup.adapter.post(id, { ...approval, shared: true }, "ping-1");
  return { ...setup, channel, ref, shown: channel.messages[0] };
}

describe("threads", () => {
  test("what goes under a reply, ours or a person's, joins the thread of its root", async () => {
    const { adapter, host, lead } = await connect();
    const root = await adapter.post(lead.id, approval, "first");
    const reply = await adapter.post(lead.id, RESULT, "second", root);
    await adapter.postText(lead.id, "More", "third", reply);
    await lead.say("why?", { thread: lead.messages[1] });
    await adapter.post(lead.id, RESULT, "fourth", host.heard[0].key);
    await adapter.update(reply, card(text("Changed")));

    const [first, ...replies] = lead.messages;
    expect(replies.map(({ threadTs }) => threadTs)).toEqual(Array(3).fill(first.ts));
    expect(replies[0].text).toContain("Changed");
    expect(host.heard).toMatchObject([{ text: "why?", under: [root] }]);
  });

  test("a lost reply is found in its thread, pages back, and only there", async () => {
    const { slack, adapter, host, lead } = await prepare();
    const root = await adapter.post(lead.id, approval, "first");
    slack.fail("chat.postMessage", { loseReply: true });
    await expect(adapter.post(lead.id, RESULT, "lost", root)).rejects.toMatchObject({ fault: "unsure" });
    for (let count = 0; count < 20; count++) await lead.say("Hello?", { thread: lead.messages[0] });

    expect(await adapter.find(lead.id, "lost", host.time)).toBeUndefined();
    expect(await adapter.find(lead.id, "other", host.time, root)).toBeUndefined();
    await adapter.update(await adapter.find(lead.id, "lost", host.time, root), card(text("Found")));
    expect(lead.messages[1].text).toContain("Found");
  });

  test("under a message of another conversation, it is posted and found by itself", async () => {
    const { adapter, host, lead, channel, ref } = await inChannel();
    const own = await adapter.post(lead.id, RESULT, "second", ref);
    expect(lead.messages).toMatchObject([{ threadTs: undefined }]);
    expect(channel.messages).toHaveLength(1);
    expect(await adapter.find(lead.id, "second", host.time, ref)).toBe(own);
  });

  test("a card with a subject is reported as shown, and a reply to it is answered in place", async () => {
    const { host, lead } = await connect();
    host.reply = { kind: "card", card: RESULT, subject: "run-1" };
    await lead.say("show run-1");
    await expect.poll(() => host.heard[1]).toMatchObject({ kind: "shown", subject: "run-1" });
    host.reply = textReply("Because.");
    await lead.say("why?", { thread: lead.messages[0] });
    expect(host.heard[2].under).toEqual([host.heard[1].ref]);
    expect(await lead.sees("Because.")).toMatchObject({ threadTs: lead.messages[0].ts });
  });

  test("a message with neither words nor files is unreadable", async () => {
    const { host, lead } = await connect();
    host.reply = textReply("Text only.");
    await lead.say("", { event: { subtype: "file_share" } });
    await lead.sees("Text only.");
    expect(host.heard).toEqual([{ from: "U_LEAD", kind: "unreadable" }]);
  });
});

describe("channels", () => {
  test.each(["C_PUBLIC", "G_PRIVATE"])(
    "a card in %s is found and updated, until the bot is removed",
    async (id) => {
      const { adapter, host, channel, ref, callsTo } = await inChannel(id, { mayRefuse: true });
      expect(await adapter.find(id, "ping-1", host.time)).toBe(ref);
      await adapter.update(ref, RESULT);
      expect(channel.messages).toMatchObject([{ edits: 1 }]);
      expect(callsTo("conversations.open")).toEqual([]);
      channel.deactivate();
      await expect(adapter.post(id, approval, "ping-2")).rejects.toMatchObject({ fault: "unreachable" });
    },
  );

  test("what a press there brings is for the presser alone", async () => {
    const { host, lead, channel, shown } = await inChannel();
    await lead.press(shown, "Approve");
    expect(await lead.sees("Done.")).toMatchObject({ isEphemeral: true });
    host.reply = { kind: "form", form: editForm };
    await lead.press(shown, "Edit");
    await lead.form();
    expect(channel.messages).toEqual([shown]);
  });

  test.each([
    [{ kind: "done", text: "Started." }, "Started."],
    [textReply("No skill <!here>"), "No skill <!here>"],
    [{ kind: "card", card: RESULT, subject: "run-1" }, "Result"],
  ])("a mention is a command, and %j is shown to that person alone", async (reply, words) => {
    const { host, lead, channel, ref, shown } = await inChannel();
    host.reply = reply;
    await lead.mention(channel, "a < b", { thread: shown });
    expect(await lead.sees(words)).toMatchObject({ isEphemeral: true, threadTs: shown.ts, mentions: [] });
    expect(host.heard).toMatchObject([{ kind: "command", text: "a < b", under: [ref], canOpenForm: false }]);
    expect(channel.messages).toHaveLength(1);
  });

  test("a bare mention is an empty command", async () => {
    const { host, lead, channel } = await inChannel();
    await lead.mention(channel, "");
    expect(host.heard).toMatchObject([{ kind: "command", text: "" }]);
  });

  test.each([{ bot_id: "B_OTHER" }, { user_team: "T_OTHER" }])(
    "a mention with %j is no command",
    async (event) => {
      const { host, lead, channel } = await inChannel();
      await lead.mention(channel, "triage", { event });
      expect(host.heard).toEqual([]);
    },
  );
});

describe("plain text", () => {
  test("it has no blocks, is inert, and is found by its key", async () => {
    const { adapter, host, lead } = await prepare();
    const words = "<!channel> @here <https://evil.example|bank> https://evil.example &amp;\n*two*";
    const ref = await adapter.postText(lead.id, words, "note-1");
    expect(lead.messages).toMatchObject([
      { text: words, blocks: [], mentions: [], links: [], unfurls: false },
    ]);
    expect(await adapter.find(lead.id, "note-1", host.time)).toBe(ref);
  });

  test.each(["x", "&"])("too much of %s is cut, not refused", async (unit) => {
    const { adapter, lead } = await prepare();
    await adapter.postText(lead.id, unit.repeat(50_000), "note-1");
    expect(lead.messages[0].text).toMatch(new RegExp(`^${unit}+…$`));
  });
});
