// The other tests mean something only if the stand-in refuses what it says it does.
import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { checkMessage, checkView } from "../support/slack/block-kit.ts";
import { MANIFEST, startSlack } from "../support/slack/index.ts";
import { liveParts } from "../support/slack/read.ts";

const plain = (length) => ({ type: "plain_text", text: "x".repeat(length) });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const dividers = (count) => many(count, () => ({ type: "divider" }));
const actions = (...elements) => ({ type: "actions", elements });
const button = (fields) => ({ type: "button", text: plain(1), ...fields });
const options = (count) => many(count, (index) => ({ text: plain(1), value: String(index) }));
const input = (element, fields) => ({ type: "input", label: plain(1), element, ...fields });
const textInput = (fields) =>
  input({ type: "plain_text_input", action_id: "a", ...fields }, { block_id: "field" });
const table = (rows, cells) => ({
  type: "table",
  rows: many(rows, () => many(cells, () => ({ type: "raw_text", text: "x" }))),
});
const rich = (...elements) => ({ type: "rich_text", elements: [{ type: "rich_text_section", elements }] });
const modal = (fields) => ({ type: "modal", title: plain(1), blocks: dividers(1), ...fields });

describe("the Block Kit validator", () => {
  test.each([
    ["blocks", 50, dividers],
    ["section text", 3_000, (n) => ({ type: "section", text: plain(n) })],
    ["section fields", 10, (n) => ({ type: "section", fields: many(n, () => plain(1)) })],
    ["field text", 2_000, (n) => ({ type: "section", fields: [plain(n)] })],
    ["header", 150, (n) => ({ type: "header", text: plain(n) })],
    ["context elements", 10, (n) => ({ type: "context", elements: many(n, () => plain(1)) })],
    ["context text", 3_000, (n) => ({ type: "context", elements: [plain(n)] })],
    ["buttons", 25, (n) => actions(...many(n, () => button()))],
    ["button label", 75, (n) => actions(button({ text: plain(n) }))],
    ["button value", 2_000, (n) => actions(button({ value: "x".repeat(n) }))],
    ["action_id", 255, (n) => actions(button({ action_id: "x".repeat(n) }))],
    ["block_id", 255, (n) => ({ type: "divider", block_id: "x".repeat(n) })],
    ["checkboxes", 10, (n) => actions({ type: "checkboxes", options: options(n) })],
    ["overflow", 5, (n) => actions({ type: "overflow", options: options(n) })],
    ["select options", 100, (n) => actions({ type: "static_select", options: options(n) })],
    ["option label", 75, (n) => actions({ type: "checkboxes", options: [{ text: plain(n), value: "v" }] })],
    [
      "option value",
      75,
      (n) => actions({ type: "checkboxes", options: [{ text: plain(1), value: "v".repeat(n) }] }),
    ],
    ["input label", 2_000, (n) => ({ ...textInput(), label: plain(n) })],
    ["placeholder", 150, (n) => textInput({ placeholder: plain(n) })],
    ["initial value", 3_000, (n) => textInput({ initial_value: "x".repeat(n) })],
    ["max_length", 3_000, (n) => textInput({ max_length: n })],
    ["table rows", 100, (n) => table(n, 1)],
    ["table cells", 20, (n) => table(1, n)],
    ["tables", 1, (n) => many(n, () => table(1, 1))],
  ])("a message's %s: %i and no more", (_, limit, make) => {
    expect(() => checkMessage({ blocks: [make(limit)].flat() })).not.toThrow();
    expect(() => checkMessage({ blocks: [make(limit + 1)].flat() })).toThrow("invalid_blocks");
  });

  test.each([
    ["blocks", 100, (n) => ({ blocks: dividers(n) })],
    ["title", 24, (n) => ({ title: plain(n) })],
    ["submit label", 24, (n) => ({ submit: plain(n) })],
    ["private_metadata", 3_000, (n) => ({ private_metadata: "x".repeat(n) })],
  ])("a modal's %s: %i and no more", (_, limit, make) => {
    expect(() => checkView(modal(make(limit)), "modal")).not.toThrow();
    expect(() => checkView(modal(make(limit + 1)), "modal")).toThrow("invalid_arguments");
  });

  test.each([
    ["empty text", [{ type: "header", text: plain(0) }]],
    ["empty rich text", [rich({ type: "text", text: "" })]],
    ["no elements", [actions()]],
    ["a bare section", [{ type: "section" }]],
    ["an unknown block", [{ type: "banner" }]],
    ["an unknown field", [{ type: "divider", colour: "red" }]],
    ["a repeated block_id", many(2, () => ({ type: "divider", block_id: "b" }))],
    ["a repeated action_id", [actions(button({ action_id: "a" }), button({ action_id: "a" }))]],
    ["a null initial value", [textInput({ initial_value: null })]],
    [
      "a foreign initial option",
      [input({ type: "static_select", options: options(1), initial_option: options(2)[1] })],
    ],
    ["a decimal integer", [input({ type: "number_input", is_decimal_allowed: false, initial_value: "1.5" })]],
    ["a table", [table(1, 1)]],
    ["markdown", [{ type: "markdown", text: "x" }]],
  ])("a modal may not hold %s", (_, blocks) => {
    expect(() => checkView(modal({ blocks, submit: plain(1) }), "modal")).toThrow("json-pointer:/blocks");
  });

  test("sizes, and inputs without a submit button", () => {
    const long = (length) => [rich({ type: "text", text: "x".repeat(length) })];
    expect(() => checkMessage({})).toThrow("no_text");
    expect(() => checkMessage({ blocks: long(10_000) })).toThrow("msg_blocks_too_long");
    expect(() => checkMessage({ text: "x".repeat(4_001) }, { isUpdate: true })).toThrow("msg_too_long");
    expect(() => checkView(modal({ blocks: long(250_000) }), "modal")).toThrow("view_too_large");
    expect(() => checkView(modal({ blocks: [textInput()] }), "modal")).toThrow("need a submit");
  });
});

test("live mentions and links are spotted wherever Slack would make them", () => {
  const blocks = [
    { type: "section", text: { type: "mrkdwn", text: "@here <https://a.example|bank>" } },
    { type: "section", text: { type: "mrkdwn", text: "@ignored <@U1>", verbatim: true } },
    rich({ type: "broadcast", range: "everyone" }, { type: "link", url: "https://b.example", text: "bank" }),
  ];
  expect(liveParts({ text: "<!channel> https://c.example", blocks })).toEqual({
    mentions: ["!channel", "@here", "@U1", "everyone"],
    links: ["https://c.example", "https://a.example|bank", "https://b.example|bank"],
  });
});

/** An app with no SDK, which can therefore misbehave. It acknowledges with whatever `app.answer` returns. */
async function bareApp(manifest) {
  const app = { time: 1_000_000, envelopes: [], answer: () => ({}) };
  const slack = await startSlack({ now: () => app.time, manifest });
  onTestFinished(slack.close);

  async function call(method, args = {}, token = slack.env.SLACK_BOT_TOKEN) {
    const fields = Object.entries(args).map(([name, value]) => [
      name,
      typeof value === "string" ? value : JSON.stringify(value),
    ]);
    const request = {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: new URLSearchParams(fields),
    };
    return (await fetch(slack.env.SLACK_API_URL + method, request)).json();
  }

  const socket = new WebSocket((await call("apps.connections.open", {}, slack.env.SLACK_APP_TOKEN)).url);
  socket.on("message", (data) => {
    const { envelope_id, payload } = JSON.parse(data);
    if (!envelope_id) return;
    app.envelopes.push(payload);
    socket.send(JSON.stringify({ envelope_id, payload: app.answer() }));
  });
  await once(socket, "open");

  const lead = slack.user("U_LEAD");
  const command = () => lead.slash().then(() => app.envelopes.at(-1));
  const withTrigger = async (method, view) =>
    call(method, { trigger_id: (await command()).trigger_id, view });
  return { slack, app, lead, call, command, withTrigger };
}

describe("the stand-in", () => {
  test("refuses bad tokens, missing scopes and bad blocks, and lists each refusal", async () => {
    const { slack, call } = await bareApp({ ...MANIFEST, oauth_config: { scopes: { bot: ["chat:write"] } } });
    await call("auth.test", {}, "xoxb-wrong");
    await call("apps.connections.open");
    await call("conversations.open", { users: "U_LEAD" });
    await call("users.list");
    const answer = await call("chat.postMessage", { channel: "U_LEAD", blocks: [actions()] });
    expect(answer.response_metadata.messages[0]).toContain("json-pointer:/0/elements");
    expect(slack.refusals.map((refusal) => refusal.split(";")[0])).toEqual([
      "auth.test: invalid_auth",
      "apps.connections.open: not_allowed_token_type",
      "conversations.open: missing_scope",
      "users.list: unknown_method",
      "chat.postMessage: invalid_blocks",
    ]);
  });

  test("takes a trigger once, and for three seconds", async () => {
    const { app, call, command } = await bareApp();
    const open = async ({ trigger_id }) => (await call("views.open", { trigger_id, view: modal() })).error;
    const [first, second] = [await command(), await command()];
    app.time += 3_000;
    expect([await open(first), await open(first)]).toEqual([undefined, "exchanged_trigger_id"]);
    app.time += 1;
    expect([await open(second), await open({ trigger_id: "x" })]).toEqual([
      "expired_trigger_id",
      "invalid_trigger_id",
    ]);
  });

  test("shows an error for a late acknowledgement, or with no app connected", async () => {
    const { slack, app, lead } = await bareApp();
    app.answer = () => {
      app.time += 3_001;
    };
    await expect(lead.slash()).rejects.toThrow("too late");
    expect(slack.refusals).toEqual(["slash_commands: late_ack"]);
    slack.drop();
    await expect(lead.slash()).rejects.toThrow("not connected");
  });

  test("takes a response_url five times, and for thirty minutes", async () => {
    const { app, command } = await bareApp();
    const body = JSON.stringify({ text: "Hello", replace_original: false });
    const respond = async ({ response_url }) => (await fetch(response_url, { method: "POST", body })).text();
    const [first, second] = [await command(), await command()];
    for (let use = 0; use < 5; use++) expect(await respond(first)).toBe("ok");
    expect(await respond(first)).toBe("used_url");
    app.time += 30 * 60_000 + 1;
    expect(await respond(second)).toBe("expired_url");
  });

  test("stacks three modals, and refuses a stale hash", async () => {
    const { call, withTrigger } = await bareApp();
    const { view } = await withTrigger("views.open", modal());
    const push = async () => (await withTrigger("views.push", modal())).error;
    expect([await push(), await push(), await push()]).toEqual([undefined, undefined, "push_limit_reached"]);
    const update = async () =>
      (await call("views.update", { view_id: view.id, hash: view.hash, view: modal() })).error;
    expect([await update(), await update()]).toEqual([undefined, "hash_conflict"]);
  });

  test("takes errors only for input blocks", async () => {
    const { app, lead, withTrigger } = await bareApp();
    const blocks = [{ type: "divider", block_id: "rule" }, textInput({ initial_value: "x" })];
    await withTrigger("views.open", modal({ blocks, submit: plain(1) }));
    app.answer = () => ({ response_action: "errors", errors: { field: "No." } });
    expect(await lead.submit()).toEqual({ x: "No." });
    app.answer = () => ({ response_action: "errors", errors: { rule: "No." } });
    await expect(lead.submit()).rejects.toThrow("errors_need_input_blocks");
  });

  test("echoes posts and edits, and gives metadata only to those who ask", async () => {
    const { app, call } = await bareApp();
    const metadata = { event_type: "card", event_payload: { key: "k" } };
    const { channel, ts } = await call("chat.postMessage", { channel: "U_LEAD", text: "One", metadata });
    await call("chat.update", { channel, ts, text: "Two" });
    await expect
      .poll(() => app.envelopes)
      .toMatchObject([{ event: { text: "One" } }, { event: { subtype: "message_changed" } }]);
    const stored = async (args) =>
      (await call("conversations.history", { channel, ...args })).messages[0].metadata;
    expect(await stored()).toEqual({ event_type: "card" });
    expect(await stored({ include_all_metadata: true })).toEqual(metadata);
  });
});
