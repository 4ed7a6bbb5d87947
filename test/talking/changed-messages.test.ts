import { expect, test } from "vitest";
import { onBothPlatforms, REFUND } from "../chat/platforms.ts";
import { say } from "../support/model-server.ts";
import { BOT } from "../support/slack/workspace.ts";

onBothPlatforms(({ start, platform }) => {
  const isSlack = platform === "slack";

  /** Sends what the platform sends. With a `channel`, the new words begin with the bot's name. */
  function edit({ chat, lead }, sent, text, channel = undefined) {
    if (isSlack) {
      const edited = { ...sent, text, edited: { user: lead.id, ts: sent.ts } };
      const change = { subtype: "message_changed", message: edited, previous_message: sent };
      return chat.sockets.notify(
        channel
          ? { ...edited, type: "app_mention", text: `<@${BOT.user_id}> ${text}` }
          : { type: "message", channel: sent.channel, channel_type: "im", ...change },
      );
    }
    const { tenant } = chat;
    tenant.manifest = { ...tenant.manifest, events: [...tenant.manifest.events, "im.message.updated_v1"] };
    return chat.sockets.notify("im.message.updated_v1", {
      sender: { sender_id: { open_id: lead.id }, sender_type: "user" },
      message: {
        message_id: sent.id,
        chat_id: channel?.id ?? `oc_${lead.id}`,
        chat_type: channel ? "group" : "p2p",
        message_type: "text",
        create_time: String(sent.sentAt ?? tenant.now()),
        content: JSON.stringify({ text: `<p>${channel ? "@_user_1 " : ""}${text}</p>` }),
        mentions: channel && [{ key: "@_user_1", id: { open_id: "ou_bot" }, name: "Intray" }],
      },
    });
  }

  function remove({ chat, lead }, sent) {
    if (!isSlack)
      return chat.sockets.notify("im.message.recalled_v1", { message_id: sent.id, chat_id: `oc_${lead.id}` });
    const event = { subtype: "message_deleted", deleted_ts: sent.ts, previous_message: sent };
    return chat.sockets.notify({ type: "message", channel: sent.channel, channel_type: "im", ...event });
  }

  test("a waiting card says that its request was edited or deleted, and its call stays as it was", async () => {
    const intray = await start();
    const { lead, model, shop } = intray;
    model.script(REFUND, say("Refunded."));
    const sent = await intray.after(lead.say("support refund 120"));

    await intray.after(edit(intray, sent, "support refund 12"));
    expect((await lead.sees("has edited the request to “support refund 12”")).buttons).toContain("Approve");
    await lead.sees("goes on with what you first wrote");
    await intray.after(remove(intray, sent));
    const card = await lead.sees("The message that asked for this has been deleted");

    await intray.after(lead.press(card, "Approve"));
    await intray.after(edit(intray, sent, "support refund 1"));
    await lead.sees("An edit changes nothing that was done");
    expect(shop.got("refund")).toMatchObject([{ amount: 120 }]);
    expect(await intray.all()).toHaveLength(1);
  });

  test("a mention that is edited in starts one run, however often it is delivered or edited", async () => {
    const intray = await start();
    const { lead, model, chat, channel } = intray;
    model.script(REFUND, say("Refunded."));
    const sent = channel.write(lead.id, "support refund 120");
    await intray.after(edit(intray, sent, "support refund 120", channel));
    await intray.after(chat.redeliver());
    expect((await lead.sees("Approve? Refund")).text).not.toContain("edited");

    await intray.after(edit(intray, sent, "support refund 12", channel));
    await lead.sees("has edited the request");
    expect(await intray.all()).toHaveLength(1);
  });

  test("a mention that is edited into an old message gets a hint", async () => {
    const intray = await start();
    const { lead, channel, clock } = intray;
    const sent = channel.write(lead.id, "support refund 120", { at: clock.now() - 8 * 86_400_000 });
    await intray.after(edit(intray, sent, "support refund 120", channel));
    await lead.sees("Send a new message instead");
    expect(await intray.all()).toEqual([]);
  });

  test("each line of help works as it is shown, and a sentence is not taken for a command", async () => {
    const { lead, chat, ...intray } = await start({ config: { chat: { default: "picker" } } });
    await lead.say("help");
    const lines = (await lead.sees("starts a skill")).text.split("\n").filter((line) => /^\W/.test(line));
    expect(lines.length).toBeGreaterThan(15);
    for (const line of lines) await intray.after(lead.say(line));
    await intray.after(lead.say("Resume."));
    const isOffered = (text) =>
      lead.messages.some((shown) =>
        isSlack
          ? shown.buttons.includes("Choose a skill") && shown.text.includes(text)
          : shown.controls?.some((control) => control.shown === text),
      );
    expect(lines.filter(isOffered)).toEqual([]);

    for (const sentence of [
      "show me what you did yesterday",
      "schedule a summary every weekday",
      "status of my refund?",
      "pause the newsletter for a week",
      "cancel my reminder",
      "run the numbers for me",
      "trust me",
      "login fails for our customers",
    ]) {
      await intray.after(lead.say(sentence));
      await chat.until(() => isOffered(sentence), `"${sentence}" to be offered to a skill`);
    }
    await lead.sees("Intray as a whole was not paused");
  });
});
