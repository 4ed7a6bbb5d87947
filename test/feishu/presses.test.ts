import { describe, expect, test } from "vitest";
import { readCallback, readTicks } from "../../adapters/feishu/callbacks.ts";
import { MAX_ROWS } from "../../src/cards/layout/room.ts";
import { adapterWords } from "../../src/cards/seam/adapter-helpers.ts";
import { SHAPES } from "../support/feishu/index.ts";
import { connect, DONE, deferred, EACH_SHAPE, failureOf, textReply } from "./harness.ts";
import { APPROVAL, BATCH, FORM, saying } from "./samples.ts";

const WORDS = adapterWords();

/** Presses Edit, and resolves while the host is thinking about it. `reply.open` gives the host's reply. */
async function pressSlowly({ host, ops }, card) {
  const heard = deferred();
  const reply = deferred();
  host.replies.press = () => {
    heard.open();
    return reply.opened;
  };
  const answered = ops.press(card, "Edit");
  await heard.opened;
  return { reply, answered };
}

test.each(EACH_SHAPE)("a press and its ticks reach the host: %j", async (shapes) => {
  const { host, ops, show } = await connect({ shapes });
  const card = await show(BATCH);
  await ops.press(card, "Reject", { nth: 3 });
  await ops.press(card, "Approve ticked", { ticked: ["Row 10:", "Row 2:"] });
  expect(host.heard).toEqual([
    { from: "ou_ops", kind: "press", intent: "reject:a1b2c3", ticked: [] },
    { from: "ou_ops", kind: "press", intent: "approve-ticked:", ticked: ["a1b2c1", "a1b2c9"] },
  ]);
  expect(ops.toasts).toEqual(["Done.", "Done."]);
});

test("the names of a form's controls hold a full list's ids, and those on older cards are still read", async () => {
  const { host, ops, show, feishu } = await connect({ shapes: { submitHasValue: false } });
  const buttons = [
    { label: "Full", intent: `turn-down:${"a23456".repeat(MAX_ROWS)}` },
    { label: "Longer", intent: "x".repeat(120) },
  ];
  const rows = [{ value: "Ü_P.1", label: "Row", box: "ticked" }];
  const card = await show({ ...APPROVAL, blocks: [{ kind: "ticks", rows, buttons }] });
  await ops.press(card, "Full");
  feishu.shapes.submitHasValue = true;
  await ops.press(card, "Longer");
  expect(host.heard).toMatchObject(buttons.map(({ intent }) => ({ intent, ticked: ["Ü_P.1"] })));

  expect(readCallback(undefined, "card_736b69703a")).toEqual({ on: "card", intent: "skip:" });
  expect(readTicks({ tick_0_6131: true })).toEqual(["a1"]);
});

test("a text reply too long for a toast comes as a message", async () => {
  const { host, ops, show } = await connect();
  host.replies.press = textReply("Lead decided. ".repeat(10));
  await ops.press(await show(APPROVAL), "Approve");
  expect(await ops.sees("Lead decided.")).toMatchObject({ buttons: [] });
  expect(ops.toasts).toEqual([]);
});

test("a view opens below the card, is reported as shown, and gives way to the next", async () => {
  const { host, ops, show } = await connect();
  host.replies.press = { kind: "card", card: { ...APPROVAL, title: "Page 1" }, subject: "run-1" };
  await ops.press(await show(APPROVAL), "Show all");
  const view = await ops.sees("Page 1");
  await expect
    .poll(() => host.heard[1])
    .toEqual({ from: "ou_ops", kind: "shown", subject: "run-1", ref: view.id });

  host.replies.press = { kind: "card", card: { ...APPROVAL, title: "Page 2" } };
  await ops.press(view, "Show all");
  expect(ops.messages.map(({ title }) => title)).toEqual([APPROVAL.title, "Page 2"]);
});

describe("three seconds", () => {
  test.each([
    ["text", textReply("Too late."), "Too late.", 2],
    ["form", { kind: "form", form: FORM }, FORM.title, 1],
  ])("a slow host's press is answered in time, and its %s follows", async (_, late, words, messages) => {
    const setup = await connect();
    const { host, ops, show } = setup;
    const { reply, answered } = await pressSlowly(setup, await show(APPROVAL));
    host.advance(2_000);
    await answered;
    expect(ops.toasts).toEqual([WORDS.notSavedYet]);

    host.advance(10_000);
    reply.open(late);
    await ops.sees(words);
    expect(ops.messages).toHaveLength(messages);
  });

  test("a late form from a group's card is all that the presser is sent", async () => {
    const setup = await connect();
    const { feishu, adapter, host, ops, callsTo } = setup;
    const group = feishu.channel("oc_team");
    await adapter.post(group.id, { ...APPROVAL, shared: true }, "ping-1");
    const { reply, answered } = await pressSlowly(setup, group.messages[0]);
    host.advance(2_000);
    await answered;
    reply.open({ kind: "form", form: FORM });
    await ops.form();
    await adapter.stop();
    expect(callsTo("create")).toHaveLength(2);
  });

  test("the answer does not wait for Feishu's API", async () => {
    const { feishu, host, ops, show } = await connect();
    const card = await show(APPROVAL);
    const api = deferred();
    feishu.fail("create", { after: api.opened });
    host.replies.press = { kind: "card", card: saying("Everything") };
    await ops.press(card, "Show all");
    expect(ops.messages).toHaveLength(1);
    api.open();
    await ops.sees("Everything");
  });

  test("stopping waits until a press has been answered", async () => {
    const setup = await connect();
    const { reply, answered } = await pressSlowly(setup, await setup.show(APPROVAL));
    const stopped = setup.adapter.stop();
    reply.open(DONE);
    await Promise.all([answered, stopped]);
    expect(setup.ops.toasts).toEqual(["Done."]);
  });
});

describe.each(SHAPES.patchDuringPress)(
  "races, where a patch during a press meets a %s",
  (patchDuringPress) => {
    const start = async () => {
      const setup = await connect({ shapes: { patchDuringPress } });
      return { ...setup, card: await setup.show(APPROVAL) };
    };

    test("an update made during a press waits for the answer, and is made again once that has settled", async () => {
      const setup = await start();
      const { feishu, adapter, host, ops, card, callsTo } = setup;
      const { reply, answered } = await pressSlowly(setup, card);
      const updated = adapter.update(card.id, saying("Approved"));
      // A whole round trip, in which an update that did not wait would have arrived.
      await adapter.post("ou_lead", APPROVAL, "other");
      expect(callsTo("patch")).toEqual([]);

      reply.open(DONE);
      await Promise.all([answered, updated]);
      expect(ops.messages[0]).toMatchObject({ text: expect.stringContaining("Approved"), edits: 1 });
      host.advance(1_000);
      await feishu.until(() => ops.messages[0].edits === 2);
      expect(ops.messages[0].text).toContain("Approved");
    });

    test("an update that was on its way, and lands during the press, is made good", async () => {
      const setup = await start();
      const { feishu, adapter, host, ops, card, callsTo } = setup;
      const landing = deferred();
      feishu.fail("patch", { after: landing.opened });
      const updated = adapter.update(card.id, saying("Newer")).catch(({ fault }) => fault);
      await feishu.until(() => callsTo("patch").length === 1);
      const { reply, answered } = await pressSlowly(setup, card);
      landing.open();
      expect(await updated).toBe(patchDuringPress === "lock" ? "later" : undefined);

      reply.open(DONE);
      await answered;
      await expect.poll(() => host.advance(1_000) ?? ops.messages[0].text).toContain("Newer");
    });

    test("one that lands on top of the answer is undone", async () => {
      const { feishu, adapter, host, ops, card, callsTo } = await start();
      const landing = deferred();
      feishu.fail("patch", { after: landing.opened });
      const updated = adapter.update(card.id, saying("Older"));
      await feishu.until(() => callsTo("patch").length === 1);
      host.replies.press = { kind: "form", form: FORM };
      await ops.press(card, "Edit");
      landing.open();
      await updated;
      expect(ops.messages[0].text).toContain("Older");
      host.advance(1_000);
      expect(await ops.form()).toMatchObject({ id: card.id });
    });
  },
);

test("updates to one card land in the order in which they were made", async () => {
  const { feishu, adapter, ops, show } = await connect();
  const { id } = await show(APPROVAL);
  const landing = deferred();
  feishu.fail("patch", { after: landing.opened });
  const updates = ["First", "Second"].map((words) => adapter.update(id, saying(words)));
  await adapter.post("ou_lead", APPROVAL, "other");
  landing.open();
  await Promise.all(updates);
  expect(ops.messages[0]).toMatchObject({ text: expect.stringContaining("Second"), edits: 2 });
});

test("a lock that outlasts the answer is waited out", async () => {
  const { feishu, adapter, host, ops, show } = await connect();
  const card = await show(APPROVAL);
  await ops.press(card, "Approve");
  feishu.fail("patch", { code: 230099, msg: "ErrCode: 11310; ErrMsg: card action is lock", times: 2 });
  expect((await failureOf(adapter.update(card.id, saying("Approved")))).fault).toBe("later");
  await expect.poll(() => host.advance(1_000) ?? ops.messages[0].text).toContain("Approved");
});
