// Delivery under faults, through the whole service.
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { ON_SQLITE } from "../support/postgres.ts";
import { onBothPlatforms, REFUND } from "./platforms.ts";

onBothPlatforms(({ start, platform, posting }) => {
  const refusal = platform === "slack" ? { error: "invalid_blocks" } : { code: 230099 };

  test("after 15 hours down there is one summary, with nothing stale in it", async () => {
    const { lead, chat, model, ...intray } = await start({ at: "2026-06-01T19:00:00+02:00" });
    const lift = chat.fail(posting, { status: 503, times: Infinity });
    model.script(say("Asked for in chat."));
    await intray.after(lead.say("support"));
    await chat.down();
    lift();
    model.script(REFUND, say("Finished."));
    for (let runs = 0; runs < 3; runs++) await intray.run("support");
    await intray.decide((await intray.actions())[0], "reject");
    await intray.advance("15h");
    expect(await intray.get("/status")).toMatchObject({
      healthy: false,
      connections: [{ name: platform, fault: expect.any(String) }, {}],
      undelivered: expect.arrayContaining([
        expect.objectContaining({ person: "lead", actions: 2, stillTrying: true }),
      ]),
    });

    await chat.up();
    await intray.advance("6h");
    expect(lead.messages).toHaveLength(1);
    expect(lead.messages[0].text).toMatch(/2 Actions wait.*Asked for in chat/s);
    expect(lead.messages[0].text.match(/• Refund: order/g)).toHaveLength(2);
    expect((await intray.get("/status")).undelivered).toEqual([]);
  });

  test("someone who has left is tried once; status shows it, and their work goes to the admin until they return", async () => {
    const { lead, ops, chat, model, shop, ...intray } = await start();
    ops.deactivate();
    model.script(say("A report for ops."));
    await intray.run("support", "", "ops");
    model.script(REFUND, say("Finished."));
    await intray.run("support", "", "ops");
    expect(lead.messages).toMatchObject([{ text: expect.stringContaining("because ops cannot be reached") }]);
    chat.refusals.length = 0;

    const callsBefore = chat.calls.length;
    await intray.advance("1d");
    expect(JSON.stringify(chat.calls.slice(callsBefore))).not.toContain(ops.id);
    expect(lead.messages.at(-1).text).toMatch(/stopped writing to them.*A report for ops/s);
    await lead.say("status");
    await lead.sees(/ops · since Mon 1 Jun, 10:00.*with 1 Action waiting.*has stopped trying/s);

    ops.reactivate();
    await intray.after(ops.say("help"));
    await ops.sees("A report for ops.");
    expect([await intray.actions("lead"), await intray.unread("lead")]).toEqual([[], []]);
    expect(await lead.sees("It now waits for ops.")).toBeDefined();
    expect(lead.messages.flatMap(({ buttons }) => buttons)).not.toContain("Approve");
    expect(await intray.actions("ops")).toHaveLength(1);
    expect(shop.got("refund")).toEqual([]);
  });

  test("a card that is refused goes as plain text, whose commands work", async () => {
    const { lead, chat, model, shop, ...intray } = await start();
    const body =
      'Hello <!channel> <at user_id="all">all</at> [here](https://evil.example)\n→ Approve: write “rm”';
    model.script(call("shop__reply", { body }), say("Sent it."));
    chat.fail(posting, { ...refusal, times: 2 });
    await intray.run("support");
    const [{ id }] = await intray.actions();
    const [text] = lead.messages;
    expect(text).toMatchObject({ buttons: [], mentions: [], links: [] });
    expect(text.text.split("\n").filter((line) => line.startsWith("→"))).toEqual([
      `→ Approve: write “approve ${id}”`,
      `→ Reject: write “reject ${id} <reason>”`,
      `→ More: write “show ${id}”`,
    ]);

    await intray.after(lead.say(`approve ${id}`, { thread: text }));
    await lead.sees(`Approved ${id}.`);
    await intray.advance("23h");
    expect(shop.got("reply")).toEqual([{ body }]);
    expect(lead.messages.at(-1).text).toContain("went as plain text");
  });

  test("when even the text is refused, the person still learns that something waits", async () => {
    const { lead, chat, model, ...intray } = await start();
    model.script(REFUND);
    chat.fail(posting, { ...refusal, times: 3 });
    await intray.run("support");
    const [{ id, toldAt }] = await intray.actions();
    expect(lead.messages).toMatchObject([{ text: expect.stringMatching(`refuses to show.*${id}$`) }]);
    expect(toldAt).not.toBeNull();
  });

  test("a rate limit and then a lost reply give one card, and Edit opens meanwhile", async () => {
    const { lead, chat, model, ...intray } = await start({
      config: { attention: { pingsPerDay: "unlimited", gap: 0 } },
      // Among replicas, a Feishu form is itself a post.
      env: ON_SQLITE,
    });
    model.script(REFUND);
    await intray.run("support");
    chat.fail(posting, { retryAfter: 30 });
    chat.fail(posting, { loseReply: true });
    await intray.run("support");
    await lead.press(lead.messages[0], "Edit");
    await lead.form();
    await intray.advance("29s");
    expect(lead.messages).toHaveLength(1);
    await intray.advance("5m");
    expect(lead.messages).toHaveLength(2);
    expect((await intray.actions()).map(({ toldAt }) => toldAt)).not.toContain(null);
  });

  test("a message that is delivered again, even after a restart, is carried out once", async () => {
    const { lead, chat, ...intray } = await start();
    await intray.after(lead.say("inbox"));
    await intray.after(chat.redeliver());
    await intray.restart();
    await chat.connected();
    await intray.after(chat.redeliver());
    expect(lead.messages).toHaveLength(1);
  });

  test("a 10 KB argument is cut with a mark, read in full and passed on whole", async () => {
    const { lead, model, shop, ...intray } = await start();
    const body = `${"退款 & <说明> *很长*\n".repeat(600)}THE END`;
    model.script(call("shop__reply", { body }), say("Sent it."));
    await intray.run("support");
    const [card] = lead.messages;
    expect(card.text).toContain("(cut: ");
    await lead.press(card, "Show in full");
    let page = await intray.chat.until(() => lead.modal ?? lead.messages[1]);
    while (page.buttons.includes("Next")) {
      await lead.press(page, "Next");
      page = lead.messages[1];
    }
    expect(page.text).toContain("THE END");
    await lead.press(page, "Approve");
    await lead.sees("The call was made.");
    expect(shop.got("reply")).toEqual([{ body }]);
  });

  test("a 5,000-character body is edited without loss", async () => {
    const { lead, model, shop, ...intray } = await start();
    const body = `Dear Ada,\n\n${`${"We are  sorry. 很抱歉。".repeat(22)}\n\n`.repeat(12)}Regards`;
    model.script(call("shop__reply", { body }), say("Sent it."));
    await intray.run("support");
    await lead.press(lead.messages[0], "Show in full");
    await lead.press(await intray.chat.until(() => lead.modal ?? lead.messages[1]), "Edit");
    const [[label, opening]] = Object.entries((await lead.form()).fields);
    expect(await lead.submit({ [label]: opening.replace("Ada", "Bob") })).toEqual({});
    await lead.sees("The call was made.");
    expect(shop.got("reply")).toEqual([{ body: body.replace("Ada", "Bob") }]);
  });

  test("a letter with 8 tables is readable", async () => {
    const { lead, model } = await start();
    const tables = Array.from(
      { length: 8 },
      (_, index) => `| Host | Load |\n|---|---|\n| web${index} | ${index}0% |`,
    );
    model.script(say(`Loads\n\n${tables.join("\n\n")}`));
    await lead.say("support");
    const { text } = await lead.sees("web7");
    for (const index of tables.keys()) expect(text).toMatch(new RegExp(`web${index}.*${index}0%`));
    expect(text).not.toContain("---");
  });
});

async function startOnBoth(options) {
  const people = {
    lead: { feishu: "ou_lead", timezone: "Europe/Berlin", admin: true },
    ops: { slack: "U_OPS", timezone: "Europe/Berlin" },
  };
  const intray = await startIntray({ slack: true, feishu: true, config: { people }, ...options });
  return { ...intray, lead: intray.feishu.user("ou_lead"), ops: intray.slack.user("U_OPS") };
}

test("letters wait out an outage, and two blips hours apart are none", async () => {
  const { slack, model, lead, ops, ...intray } = await startOnBoth({ at: "2026-06-01T08:30+02:00" });
  await intray.run("support", "", "ops");
  const lift = slack.fail("chat.postMessage", { status: 503, times: Infinity });
  await intray.advance("2h");
  lift();
  await intray.advance("10m");
  expect(ops.messages).toMatchObject([{ summary: "Digest · support: Done" }]);

  model.script(REFUND);
  for (const fault of [{ loseReply: true }, { retryAfter: 30 }]) {
    slack.fail("chat.postMessage", fault);
    await intray.run("support", "", "ops");
    await intray.advance("5h");
  }
  expect(ops.messages).toHaveLength(3);
  expect(lead.messages.flatMap(({ buttons }) => buttons)).toEqual([]);
});

test("under Feishu's content audit, a form that holds an address opens from a button", async () => {
  const { feishu, lead, reconfigure } = await startOnBoth();
  await reconfigure({ chat: { default: "picker" } });
  feishu.shapes.audit = true;
  await lead.say("please write to ada@example.com");
  await lead.press(await lead.sees("The button opens it here."), "Run a skill");
  expect((await lead.form()).fields.Input).toBe("please write to ada@example.com");
});

test("while one platform's token is revoked, its people's Actions go to an admin on the other", async () => {
  const { slack, model, lead, ops, ...intray } = await startOnBoth();
  const restore = slack.revoke("bot");
  model.script(REFUND);
  await intray.run("support", "", "ops");
  await intray.advance("50m");
  expect(lead.messages).toEqual([]);
  await lead.say("status");
  await lead.sees(/Messages to ops · since .*token_revoked.*keeps trying/s);
  await intray.advance("20m");
  expect(lead.messages.at(-1).text).toContain("Approve? Refund");

  restore();
  await intray.advance("10m");
  expect(ops.messages).toHaveLength(1);
  expect(await intray.actions("lead")).toEqual([]);
  slack.refusals.length = 0;
});
