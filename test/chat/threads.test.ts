import { expect, test } from "vitest";
import { call, say } from "../support/model-server.ts";
import { onBothPlatforms, REFUND } from "./platforms.ts";

const spoken = ({ body }) => body.messages.slice(1).map(({ role, content }) => `${role}: ${content}`);

onBothPlatforms(({ start, platform, isUnder }) => {
  test("a reply under a letter continues its thread, with its history, across a restart", async () => {
    const { lead, model, shop, ...intray } = await start();
    model.script(call("shop__status", {}), say("Order A-1 is late."));
    await lead.say("support look at A-1");
    const letter = await lead.sees("Order A-1 is late.");
    await intray.restart();

    model.script(say("Order A-1 is late."), say("unused"), REFUND, say("Refunded it."));
    await lead.say("help them: refund it", { thread: letter });
    const card = await lead.sees("Approve? Refund");
    expect(isUnder(card, letter)).toBe(true);
    expect(spoken(model.requests.at(-1))).toEqual([
      expect.stringContaining("look at A-1"),
      expect.stringMatching(/^assistant/),
      "tool: All well",
      "assistant: Order A-1 is late.",
      "user: lead replies, and is waiting for your answer:\nhelp them: refund it",
    ]);

    await lead.press(card, "Approve");
    expect(isUnder(await lead.sees("Refunded it."), letter)).toBe(true);
    expect(shop.got("refund")).toHaveLength(1);
    const [second, first] = await intray.all();
    expect((await intray.show(second.id)).threadId).toBe(first.id);
    expect(await intray.unread()).toMatchObject([{ runId: second.id }]);
  });

  test("a reply under a waiting card neither approves nor drops it, and can be sent as the reason", async () => {
    const { lead, model, shop, ...intray } = await start();
    model.script(REFUND, say("Left it."));
    await intray.run("support");
    const [card] = lead.messages;
    for (const words of ["approve half of it", "不批准", "yes, but only half"]) {
      await lead.say(words, { thread: card });
      await lead.sees(new RegExp(`still waiting.*\\n.*${words}\\n`));
    }
    expect(await intray.after(intray.actions())).toHaveLength(1);
    expect(shop.got("refund")).toEqual([]);

    await intray.restart();
    const offer = await lead.sees("only half");
    expect(offer.buttons).toEqual(["Reject with this reason", "Give it to a skill"]);
    await intray.after(lead.press(offer, "Reject with this reason"));
    await lead.sees("Rejected by lead: yes, but only half");
    await intray.settle();
    expect(spoken(model.requests.at(-1)).at(-1)).toContain("Their reason: yes, but only half");
  });

  test("a reply can be sent as the answer, or kept for after a run that takes neither", async () => {
    const gated = (allowedDecisions) => ({ interruptOn: { "mcp:shop:refund": { allowedDecisions } } });
    const { lead, model, ...intray } = await start({
      skills: { asks: gated(["approve", "respond"]), strict: gated(["approve"]) },
      config: { attention: { pingsPerDay: "unlimited", gap: 0 } },
    });
    model.script(REFUND, say("Noted."), say("You are welcome."));
    await intray.run("asks");
    await lead.say("It was refunded by hand", { thread: lead.messages[0] });
    await lead.press(await lead.sees("still waiting"), "Send as the answer");
    await lead.sees("Answered by lead: It was refunded by hand");

    await intray.run("strict");
    const card = await intray.after(lead.sees("Approve? Refund"));
    await lead.say("Thanks for this", { thread: card });
    await lead.press(await lead.sees("Thanks for this"), "Send when the run ends");
    await lead.sees("strict has started");
    expect(await intray.after(intray.all())).toMatchObject([{ status: "queued" }, { status: "waiting" }, {}]);
    await lead.press(card, "Approve");
    await lead.sees("You are welcome.");
  });

  test("a reply under a digest asks which letter it answers, and an opened letter can be answered", async () => {
    const { lead, model, ...intray } = await start({ skills: { other: {} } });
    model.script(say("A report."), say("More detail."), say("Even more."));
    const { id } = await intray.run("support");
    await intray.run("other");
    await intray.post("/digest");
    const [digest] = lead.messages;
    await lead.say("Tell me more", { thread: digest });
    await lead.press(await lead.sees("Which letter"), "Reply", { nth: 1 });
    await lead.sees("More detail.");
    expect((await intray.show((await intray.all())[0].id)).threadId).toBe(id);

    await lead.press(digest, "Open", { nth: 1 });
    const opened = await intray.chat.until(() =>
      [lead.modal, ...lead.messages].find((shown) => shown?.buttons.join() === "Useful,Not useful,Reply"),
    );
    if (platform === "slack") {
      await lead.press(opened, "Reply");
      expect(await lead.submit({ "Your message": "And then?" })).toEqual({});
    } else {
      await expect.poll(() => intray.stored("select * from messages where kind = 'opened'")).toHaveLength(1);
      await lead.say("And then?", { thread: opened });
    }
    await lead.sees("Even more.");
  });

  test("a plain message gets the picker with its text filled in, however long", async () => {
    const { lead, model, ...intray } = await start({ config: { chat: { default: "picker" } } });
    model.script(say("On it."));
    const long = `digest this report: ${"很长 & <long> ".repeat(400)}end`;
    for (const text of ["cancel my 3pm meeting", long]) {
      await lead.say(text);
      if (platform === "slack") await lead.press(await lead.sees(text.slice(0, 15)), "Choose a skill");
      const form = await lead.form();
      expect(form.fields.Input).toBe(text === long ? undefined : text);
      await intray.after(lead.submit({ Skill: "support" }));
      expect((await intray.show((await intray.all())[0].id)).input).toBe(text);
    }
  });

  test("a reply to a skill with no model says so, and keeps the text", async () => {
    const steps = [{ id: "look", tool: "mcp:shop:status" }];
    const { lead, ...intray } = await start({ skills: { fixed: { steps, body: "The shop is fine." } } });
    await lead.say("fixed");
    await lead.say("Why?", { thread: await intray.after(lead.sees("The shop is fine.")) });
    await lead.sees("has no model that could answer");
    expect(await intray.all()).toHaveLength(1);
  });
});
