import { describe, expect, test } from "vitest";
import { adapterWords } from "../../src/cards/adapter-words.ts";
import { connect, failureOf, notice } from "./harness.ts";
import { APPROVAL, BATCH, FORM, saying, UNTOUCHED } from "./samples.ts";

async function inGroup({ card = APPROVAL, ...options } = {}) {
  const setup = await connect(options);
  const group = setup.feishu.channel("oc_team");
  const ref = await setup.adapter.post(group.id, { ...card, shared: true }, "ping-1");
  return { ...setup, group, ref, card: group.messages[0] };
}

describe("replies", () => {
  test("a card and plain text go under a message", async () => {
    const { adapter, ops } = await connect();
    const ref = await adapter.post(ops.id, APPROVAL, "first");
    await adapter.post(ops.id, saying("Result"), "second", ref);
    await adapter.postText(ops.id, "Result", "third", ref);
    expect(ops.messages.map(({ parent }) => parent)).toEqual([undefined, ref, ref]);
  });

  test("one whose parent has gone, or is of another platform, is sent by itself", async () => {
    const { adapter, ops, show } = await connect();
    const card = await show(APPROVAL);
    ops.deleteMessage(card);
    await adapter.post(ops.id, saying("Result"), "second", card.id);
    await adapter.post(ops.id, saying("Result"), "third", "D1:1.000001");
    expect(ops.messages.map(({ parent }) => parent)).toEqual([undefined, undefined]);
  });

  test("one whose reply was lost is not doubled", async () => {
    const { feishu, adapter, ops, show } = await connect();
    const { id } = await show(APPROVAL);
    feishu.fail("reply", { loseReply: true });
    expect((await failureOf(adapter.post(ops.id, saying("Result"), "second", id))).fault).toBe("unsure");
    await adapter.post(ops.id, saying("Result"), "second", id);
    expect(ops.messages).toHaveLength(2);
  });

  test("a person's reply names what it is under, nearest first, and is answered in place", async () => {
    const { adapter, host, ops } = await connect();
    const root = await adapter.post(ops.id, APPROVAL, "first");
    const parent = await adapter.post(ops.id, saying("Result"), "second", root);
    await ops.say("why?", { thread: { id: root } });
    host.replies.command = notice("Because.");
    const { id } = await ops.say("and then?", { thread: { id: parent } });
    expect(host.heard.map(({ under }) => under)).toEqual([[root], [parent, root]]);
    expect(await ops.sees("Because.")).toMatchObject({ parent: id });
  });
});

describe("groups", () => {
  test("a card there is updated and replied to, until the bot is removed", async () => {
    const { adapter, group, ref, card } = await inGroup();
    await adapter.update(ref, saying("Approved"));
    await adapter.post(group.id, saying("Result"), "second", ref);
    expect(group.messages).toMatchObject([{ edits: 1 }, { parent: card.id }]);
    group.deactivate();
    expect((await failureOf(adapter.post(group.id, APPROVAL, "third"))).fault).toBe("unreachable");
  });

  test("what is for a person never lands in a group, whatever it is under, nor the other way about", async () => {
    const { adapter, host, ops, group, ref } = await inGroup();
    await ops.mention(group, "triage");
    const own = await adapter.post(ops.id, saying("Private"), "second", host.heard[0].key);
    await adapter.postText(ops.id, "Private", "third", ref);
    await adapter.post(group.id, saying("Public"), "fourth", own);
    expect(ops.messages.map(({ text }) => text.split("\n").at(-1))).toEqual(["Private", "Private"]);
    expect(group.messages).toHaveLength(2);
  });

  test("a mention is a command, and is answered in private", async () => {
    const { host, ops, group, ref, card } = await inGroup();
    host.replies.command = notice("Only for you.");
    await ops.mention(group, "why?", { thread: card });
    expect(host.heard).toMatchObject([{ from: "ou_ops", kind: "command", text: "why?", under: [ref] }]);
    expect(await ops.sees("Only for you.")).toMatchObject({ parent: undefined });
    expect(group.messages).toHaveLength(1);
  });

  test.each([
    [undefined, []],
    [[{ key: "@_user_1", name: "Ada", mentioned_type: "user" }], []],
    [[{ key: "@_user_1", name: "Intray" }], ["inbox"]],
  ])("talk there with the mentions %j gives the commands %j", async (mentions, commands) => {
    const { host, ops } = await connect();
    await ops.say("@_user_1 inbox", { message: { chat_type: "group", mentions } });
    expect(host.heard.map(({ text }) => text)).toEqual(commands);
  });

  test("a form goes to the presser, is submitted there, and holds back no update", async () => {
    const { adapter, host, ops, group, ref, card } = await inGroup();
    host.replies.press = { kind: "form", form: FORM };
    await ops.press(card, "Edit");
    expect(ops.toasts).toEqual([adapterWords().sentToYou]);
    expect(group.messages[0].card).toEqual(card.card);

    await adapter.update(ref, saying("Approved"));
    expect(group.messages).toMatchObject([{ edits: 1 }]);
    await ops.submit({ copies: "2" });
    expect(host.heard.find(({ kind }) => kind === "submit").values).toEqual({ ...UNTOUCHED, f2: "2" });
  });

  test.each([true, false])(
    "a view goes to the presser too (the button has a value: %s)",
    async (submitHasValue) => {
      const { host, ops, group, card } = await inGroup({ card: BATCH, shapes: { submitHasValue } });
      host.replies.press = { kind: "card", card: saying("Are you sure?") };
      await ops.press(card, "Approve ticked", { ticked: "all" });
      await ops.sees("Are you sure?");
      expect(ops.toasts).toEqual([adapterWords().sentToYou]);
      expect(group.messages.map((message) => message.card)).toEqual([card.card]);
    },
  );
});
