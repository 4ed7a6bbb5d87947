import { expect, test } from "vitest";
import { MANIFEST } from "../support/slack/index.ts";
import { scopeFor } from "../support/slack/web-api.ts";
import { connect } from "./harness.ts";
import { approval, editForm } from "./samples.ts";

test("the manifest asks for the scopes and events that the adapter uses, and no others", async () => {
  const { slack, adapter, host, lead } = await connect();
  await adapter.update(await adapter.post(lead.id, approval, "ping-1"), approval);
  await adapter.find(lead.id, "ping-1", host.time);
  for (const channel of ["C_PUBLIC", "G_PRIVATE"].map((id) => slack.channel(id))) {
    await adapter.find(channel.id, "ping-1", host.time);
  }
  slack.channel("G_PRIVATE", { members: [lead.id] }).write(lead.id, "Hello");
  const [{ id: chat }] = await adapter.reader.find(lead.id, { id: "G_PRIVATE" });
  await adapter.reader.read({ chat });
  const upload = await adapter.files.upload({ name: "a.txt", content: Buffer.from("a") });
  await adapter.files.post(lead.id, upload, "file-1");
  await adapter.files.wasPosted(upload);
  await lead.mention(slack.channel("C_PUBLIC"), "inbox");
  await lead.sees("Done.");
  await lead.slash("inbox");
  await lead.say("inbox");
  await lead.openHome();
  await adapter.update(host.heard.at(-1).ref, approval);
  expect(host.heard.map(({ kind }) => kind)).toEqual(["command", "command", "command", "open-pending"]);
  expect(MANIFEST.settings.event_subscriptions.bot_events).toEqual([
    "app_home_opened",
    "app_mention",
    "message.im",
  ]);

  host.reply = { kind: "card", card: approval };
  await lead.press(lead.home, "Edit");
  await lead.press(await slack.until(() => lead.modal), "Edit");
  await slack.until(() => slack.calls.at(-1).method === "views.update");
  host.reply = { kind: "form", form: editForm };
  await lead.press(lead.modal, "Edit");
  await lead.form();

  const used = new Set([
    // These two are for hearing, and no call needs them.
    "commands",
    "app_mentions:read",
    ...slack.calls.flatMap(({ method, args }) => scopeFor(method, args) ?? []),
  ]);
  expect(MANIFEST.oauth_config.scopes.bot).toEqual([...used].sort());
});

test("the manifest lets people type to the bot, and is within Slack's limits", () => {
  const { display_information, features, settings } = MANIFEST;
  expect(features.app_home.messages_tab_read_only_enabled).toBe(false);
  expect(features.slash_commands).toMatchObject([{ command: "/intray" }]);
  expect(settings).toMatchObject({ socket_mode_enabled: true, interactivity: { is_enabled: true } });
  expect(display_information.description.length).toBeLessThanOrEqual(140);
});
