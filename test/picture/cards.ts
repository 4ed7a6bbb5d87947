// `npm run picture`: the README's picture, from the messages that the service sends to the Slack stand-in.
// It looks best with Lato and Noto Color Emoji installed.
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { drawColumns } from "../support/slack/draw.ts";

const TURNS = {
  refunds: [
    call(
      "shop__refund",
      { order: "A-1042", amount: 120 },
      "The courier has confirmed that the parcel was lost, and the customer wants a refund rather than another.",
    ),
    say("Refunded 60 on order A-1042."),
  ],
  "pull-requests": [say("Three pull requests have waited over two days for a review.")],
  errors: [
    call("shop__label", { name: "regression" }),
    say("Checkout has timed out 14 times since last night's release."),
  ],
  backups: [say("[SILENT]")],
};

test("a card, the same card once decided, and the next morning's digest", async () => {
  const ids = Object.keys(TURNS);
  const times = { refunds: "30 10", "pull-requests": "0 7", errors: "0 6", backups: "0 2" };
  const intray = await startIntray({
    slack: true,
    skills: Object.fromEntries(
      ids.map((id) => [id, { body: `Job ${id}.`, interruptOn: { "mcp:shop:label": false } }]),
    ),
    config: {
      triggers: Object.fromEntries(ids.map((id) => [id, { skill: id, cron: `${times[id]} * * *` }])),
    },
  });
  const { lead, model } = intray;
  model.script(({ system, results }) => TURNS[system.match(/Job (.+?)\./)[1]][results.length]);

  await intray.advance("40m");
  const [waiting] = lead.messages;
  const asked = structuredClone(waiting.blocks);
  await intray.after(lead.press(waiting, "Edit"));
  await intray.after(lead.submit({ amount: "60" }));
  const [decided] = lead.messages;
  await intray.advance("23h");
  const digest = lead.messages.at(-1);

  expect(digest.text).toMatch(/^Digest for/);
  await drawColumns("docs/cards.png", [
    ["A risky call waits for you, and its card changes once you decide", [{ blocks: asked }, decided]],
    ["Everything else comes once a day", [digest]],
  ]);
});
