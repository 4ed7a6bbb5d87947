// The adapter's Web API calls against a Slack emulator that somebody else wrote. It has no Socket Mode,
// so presses are handed straight to the code that answers them.
import { once } from "node:events";
import { createServer } from "node:net";
import { WebClient } from "@slack/web-api";
import { createEmulator } from "emulate";
import { expect, onTestFinished, test } from "vitest";
import { homeRef } from "../../adapters/slack/refs.ts";
import { showAfterPress } from "../../adapters/slack/replies.ts";
import { MANIFEST } from "../support/slack/index.ts";
import { adapterFor } from "./harness.ts";
import { approval, batch, editForm, letter } from "./samples.ts";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** The bot's token has exactly the manifest's scopes. */
async function emulateSlack() {
  const port = await freePort();
  const tokens = [
    { token: "xoxb-emulated", user: "intray", scopes: MANIFEST.oauth_config.scopes.bot },
    { token: "xoxp-lead", user: "lead" },
  ];
  const seed = { slack: { users: [{ name: "intray" }, { name: "lead" }], tokens, strict_scopes: true } };
  const emulator = await createEmulator({ service: "slack", port, seed });
  onTestFinished(() => emulator.close());

  const slackApiUrl = `http://127.0.0.1:${port}/api/`;
  const client = new WebClient("xoxb-emulated", { slackApiUrl, retryConfig: { retries: 0 } });
  const { user_id: lead } = await client.auth.test({ token: "xoxp-lead" });
  const adapter = adapterFor({ env: { SLACK_BOT_TOKEN: "xoxb-emulated", SLACK_API_URL: slackApiUrl } });
  return { adapter, client, lead };
}

test("a card is posted, found and updated", async () => {
  const { adapter, client, lead } = await emulateSlack();
  const ref = await adapter.post(lead, batch(), "ping-1");
  expect(await adapter.find(lead, "ping-1", Date.now())).toBe(ref);
  expect(await adapter.find(lead, "ping-2", Date.now())).toBeUndefined();

  await adapter.update(ref, letter);
  const { channel } = await client.conversations.open({ users: lead });
  const { messages } = await client.conversations.history({ channel: channel.id });
  expect(messages).toMatchObject([{ text: letter.summary }]);
});

test("a file is uploaded, shared, and then known to have been", async () => {
  const { adapter, client, lead } = await emulateSlack();
  const upload = await adapter.files.upload({ name: "report.csv", content: Buffer.from("a,b\n") });
  expect(await adapter.files.wasPosted(upload)).toBe(false);
  await adapter.files.post(lead, upload, "file-1");
  expect(await adapter.files.wasPosted(upload)).toBe(true);
  expect((await client.files.info({ file: upload })).file).toMatchObject({ name: "report.csv", size: 4 });
});

test("its errors map to faults", async () => {
  const { adapter, lead } = await emulateSlack();
  const ref = await adapter.post(lead, approval, "ping-1");
  await expect(adapter.post("U0NOBODY", approval, "ping-2")).rejects.toMatchObject({ fault: "unreachable" });
  await expect(adapter.update(`${ref}9`, approval)).rejects.toMatchObject({ fault: "gone" });
});

test("Home is published, and a modal is opened, paged and covered by a form", async () => {
  const { adapter, client, lead } = await emulateSlack();
  await expect(adapter.update(homeRef(lead), batch())).resolves.toBeUndefined();

  const answers = [];
  const recording = { views: {} };
  for (const method of ["open", "update", "push"]) {
    recording.views[method] = async (args) => answers.push((await client.views[method](args)).view);
  }
  async function press(view, reply) {
    const { trigger_id } = await client.apiCall("views.generateTriggerId", {
      user_id: lead,
      view_id: view?.id,
    });
    await showAfterPress(recording, { trigger_id, view }, reply);
    return answers.at(-1);
  }

  const opened = await press(undefined, { kind: "card", card: approval });
  const paged = await press(opened, { kind: "card", card: letter });
  const pushed = await press(paged, { kind: "form", form: editForm });
  expect(paged.id).toBe(opened.id);
  expect(pushed).toMatchObject({ previous_view_id: opened.id, private_metadata: "edit:k3f9x2" });
});
