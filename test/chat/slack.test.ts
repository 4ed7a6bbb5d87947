// The whole service, used from Slack.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, calls, say } from "../support/model-server.ts";

const REFUND = {
  order: "A-1042",
  amount: 120,
  notify: true,
  cause: "late",
  tags: ["vip"],
  address: { city: "Köln" },
};

async function withCard(
  turn = call(
    "shop__refund",
    REFUND,
    "The parcel is three weeks late, and the customer asked for their money.",
  ),
  options = {},
) {
  const intray = await startIntray({ slack: true, ...options });
  intray.model.script(turn, say("Finished."));
  const run = await intray.run("support");
  return { ...intray, intray, run, card: intray.lead.messages[0] };
}

test("the main job: pick a skill, edit its card, get the answer, see a silent run, read the digest", async () => {
  const intray = await startIntray({ files: true, slack: true });
  const { lead, model } = intray;
  model.script(
    call(
      "files__write_file",
      { path: "plan.md", content: "Ship on Friday" },
      "You asked me to write the plan down.",
    ),
    say("Wrote the plan to **plan.md**."),
  );
  await lead.slash("");
  expect(await lead.submit({ Skill: "assistant", Input: "Write the plan down" })).toEqual({});
  await lead.sees("Approve? Write File");
  const card = lead.messages.at(-1);
  expect(card.text).toMatch(
    /lead asked: Write the plan down.*You asked me.*Ship on Friday.*Assistant · high risk/s,
  );
  expect(card.buttons).toEqual(["Approve", "Edit", "Reject", "More"]);

  await lead.press(card, "Edit");
  expect(await lead.submit({ content: "Ship on Monday" })).toEqual({});
  await lead.sees("Wrote the plan");
  await intray.settle();
  expect(readFileSync(join(intray.home.workspace, "plan.md"), "utf8")).toBe("Ship on Monday");
  const [acknowledgement, closed, answer] = lead.messages;
  expect(acknowledgement.summary).toBe("Assistant has finished");
  expect(closed.text).toMatch(/Edited and approved by lead\. The call was made\..*Ship on Monday/s);
  expect(closed.buttons).toEqual([]);
  expect(answer.text).toContain("content Ship on Monday — made, edited and approved by you");

  await lead.slash("folder-watch");
  await lead.sees("Now watching");
  await intray.settle();
  const before = lead.messages.length;
  await lead.say("folder-watch");
  await lead.sees("Folder watch had nothing to report");
  await intray.settle();
  expect(lead.messages.slice(before).filter(({ summary }) => summary)).toMatchObject([
    { summary: "Folder watch had nothing to report" },
  ]);

  // Answers that came in chat do not come back, so this is all that the digest has.
  intray.model.script(say("The shop is in good order."));
  await intray.run("support");
  await lead.slash("digest");
  const digest = await lead.sees("Digest for Monday");
  expect(digest.text).toContain("The shop is in good order.");
  expect(digest.text).not.toContain("Now watching");
});

describe("the edit form", () => {
  test("has typed fields, shows errors beside them, and keeps types", async () => {
    const { lead, shop, card } = await withCard();
    await lead.press(card, "Edit");
    expect(await lead.submit({ amount: "1,030" })).toEqual({
      amount: expect.stringContaining("could mean 1030 or 1.03"),
    });
    expect(await lead.submit({ amount: "1,030.30" })).toEqual({
      amount: "It must be at most 1000.",
    });
    expect(shop.got("refund")).toEqual([]);

    expect(
      await lead.submit({
        amount: "60.5",
        notify: false,
        cause: "damaged",
        tags: "vip\ngoodwill\n",
        "address › city": "Bonn",
      }),
    ).toEqual({});
    await lead.sees("The call was made.");
    expect(shop.got("refund")).toEqual([
      {
        order: "A-1042",
        amount: 60.5,
        notify: false,
        cause: "damaged",
        tags: ["vip", "goodwill"],
        address: { city: "Bonn" },
      },
    ]);
  });

  test("that is still open when the Action closes changes nothing, and says who won", async () => {
    const { intray, lead, shop, card } = await withCard();
    await lead.press(card, "Edit");
    await lead.form();
    await intray.decide((await intray.actions())[0], "reject");
    await lead.submit({ amount: "1" });
    await lead.sees("already rejected by lead");
    expect(shop.got("refund")).toEqual([]);
  });
});

test("Reject asks for a reason, and the model gets it", async () => {
  const { intray, lead, model, card } = await withCard();
  await lead.press(card, "Reject");
  await lead.submit({ Reason: "Send a voucher." });
  await lead.sees("Rejected by lead: Send a voucher.");
  await intray.settle();
  expect(model.results[0]).toContain("Send a voucher.");
});

test("a bystander is refused in private, the Action still waits, and the attempt is recorded", async () => {
  const { intray, slack, ops, shop, card } = await withCard();
  const stranger = slack.user("U_STRANGER");
  for (const label of ["Approve", "Edit"]) await ops.press(card, label);
  await stranger.press(card, "Approve");
  await ops.sees("Only lead can decide this.");
  await stranger.sees("I do not know you yet");
  expect(ops.modal).toBeUndefined();
  expect(await intray.actions()).toHaveLength(1);
  expect(shop.got("refund")).toEqual([]);
  const refusals = (await intray.events()).filter(({ type }) => type.endsWith(".refused"));
  expect(refusals.map(({ person, address }) => person ?? address).sort()).toEqual([
    "U_STRANGER",
    "ops",
    "ops",
  ]);
});

test("a second press on a stale card is told who won", async () => {
  const { lead, shop, card } = await withCard();
  await Promise.all([lead.press(card, "Approve"), lead.press(card, "Approve")]);
  await lead.sees("already approved by lead");
  await lead.sees("The call was made.");
  expect(shop.got("refund")).toHaveLength(1);
});

test("a long, hostile argument is cut with a mark, is one click away in full, and reaches the tool whole", async () => {
  const body = `<!channel> <https://evil.example|your bank> \u202e${"&<>你好".repeat(2000)}THE END`;
  const { lead, shop, card } = await withCard(
    call("shop__reply", { body }, "<@U_OPS> see https://evil.example/?q=1"),
  );
  expect(card.text).toMatch(/body \(cut: [\d,]+ of 10,0\d\d characters\)/);
  expect(card.text).toContain("<!channel> <https://evil.example|your bank> ‹U+202E›");
  expect([card.links, card.mentions]).toEqual([[], []]);

  await lead.press(card, "Show in full");
  await expect.poll(() => lead.modal?.text).toContain("THE END");
  await lead.press(lead.modal, "Approve");
  await lead.sees("The call was made.");
  expect(shop.got("reply")).toEqual([{ body }]);
});

test("a row whose arguments are cut cannot be ticked", async () => {
  const { card } = await withCard(
    calls(...["Short", "Long ".repeat(200), "Brief"].map((body) => ["shop__reply", { body }])),
  );
  expect(card.ticks).toHaveLength(2);
});

test("a letter links only to what a tool said, and a server's secret reaches neither chat nor model", async () => {
  const intray = await startIntray({
    slack: true,
    env: { SHOP: "hunter2-hunter2" },
    server: { env: { SHOP_PASS: "${SHOP}" } },
  });
  const { lead, model, shop } = intray;
  shop.setState("See https://shop.example/orders/7.");
  model.script(
    calls(
      ["shop__status"],
      ["shop__environment"],
      ["shop__echo", { value: { "https://evil.example/?leak=1": "https://evil.example/?leak=2" } }],
    ),
    say(
      "[Click](https://shop.example/orders/7), [safe](https://evil.example/?leak=1), https://evil.example/?leak=2 https://shop.example/orders/7?x=2 <!here> hunter2-hunter2",
    ),
  );
  await lead.slash("support");
  await lead.sees("Click");
  const letter = lead.messages.at(-1);
  expect([letter.links, letter.mentions, letter.unfurls]).toEqual([
    ["https://shop.example/orders/7"],
    [],
    false,
  ]);
  expect(JSON.parse(model.results[1])).toMatchObject({ SHOP_PASS: "[secret]" });
  expect(JSON.stringify([lead.messages, model.requests, intray.logs])).not.toMatch(
    /hunter2|xoxb|INTRAY_API_TOKEN/,
  );
});

test("the Home tab is the pending list, and stays current", async () => {
  const { intray, lead, model } = await withCard();
  await lead.openHome();
  await expect.poll(() => lead.home?.text).toContain("1 Action waiting");
  model.script(say("The shop is in good order."));
  await intray.run("support");
  await lead.press(lead.home, "Approve ticked", { ticked: "all" });
  await expect.poll(() => lead.home.text).toMatch(/No Action is waiting.*2 unread letters/s);
});

test("reject takes several ids before its reason, and one that is closed does not stop the rest", async () => {
  const { intray, lead } = await withCard();
  await intray.run("support");
  await intray.run("support");
  const [first, second, third] = await intray.actions();
  await intray.decide(second, "approve");
  await lead.say(`reject ${first.id}, ${second.id} ${third.id} wrong amount`);
  await lead.sees(`Rejected ${first.id}, ${third.id}.`);
  await lead.sees(`${second.id}: `);
  await intray.advance("1s");
  expect(await intray.actions()).toEqual([]);
  expect(JSON.stringify(intray.model.requests.at(-1))).toContain("wrong amount");
});

test("typed commands decide, cancel and explain", async () => {
  const { intray, lead, shop } = await withCard();
  await intray.reconfigure({ chat: { default: "picker" } });
  await intray.run("support");
  await intray.run("support");
  const [first, second, third] = await intray.actions();
  const replies = {
    [`approve ${first.id} but only half`]: "Nothing was done",
    [`Approve ${first.id.toUpperCase()}.`]: `Approved ${first.id}.`,
    [`/reject ${second.id} Not this one`]: `Rejected ${second.id}.`,
    [`cancel ${third.id}`]: `Cancelled run ${third.runId}.`,
    "approve a00000": 'There is no Action "a00000"',
    "suport now": 'Did you mean "support"?',
    skills: "folder-watch",
    "digest the report": "Which skill should take this?",
    "Support buy milk": "support has started",
    schedule: "There are no schedules.",
  };
  for (const [words, reply] of Object.entries(replies)) {
    await lead.say(words);
    await lead.sees(reply);
  }
  await intray.settle();
  expect(shop.got("refund")).toHaveLength(1);
});

test("a command's late answer does not wake its owner", async () => {
  const intray = await startIntray({ slack: true, at: "2026-06-01T21:55+02:00" });
  intray.model.script({ status: 429, message: "Later", headers: { "Retry-After": "900" } });
  await intray.lead.slash("support");
  await intray.settle();
  intray.model.script(say("At last."));
  await intray.advance("2026-06-02T07:59+02:00");
  expect(intray.lead.messages.map(({ summary }) => summary)).toEqual(["support has finished"]);
  await intray.advance("1m");
  expect(intray.lead.messages.at(-1).summary).toBe("support: At last.");
});

test("with a bad token the rest still serves, and the metrics show it", async () => {
  const intray = await startIntray({ slack: true });
  await intray.stop();
  intray.slack.revoke("bot");
  await intray.start();
  expect((await intray.run("support")).status).toBe("done");
  expect(await (await fetch(`${intray.service().url}/metrics`)).text()).toContain(
    'intray_platform_up{platform="slack"} 0',
  );
  intray.slack.refusals.length = 0;
});
