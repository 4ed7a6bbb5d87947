import { expect, test } from "vitest";
import { ENCRYPT_KEY, sealedRequest, VERIFICATION_TOKEN } from "../support/feishu/requests.ts";
import { prepare } from "./harness.ts";

const STALE_MS = 5 * 60_000 + 1_000;
const URL_CHECK = { type: "url_verification", challenge: "abc", token: VERIFICATION_TOKEN };

/** As Go prints a time. */
const WORDY_TIME = "2026-03-02 17:00:00.123 +0800 CST m=+42.1";

const menu = (time, header) => ({
  schema: "2.0",
  header: {
    event_id: "ev_1",
    event_type: "application.bot.menu_v6",
    create_time: String(time),
    token: VERIFICATION_TOKEN,
    ...header,
  },
  event: { operator: { operator_id: { open_id: "ou_ops" } }, event_key: "inbox" },
});

const genuine = (now) => sealedRequest(menu(now), now);
const withHeaders = (init, headers) => ({ ...init, headers: { ...init.headers, ...headers } });
const unsigned = (init) => ({ ...init, headers: {} });

async function overHttp(more) {
  const settings = { encryptKey: ENCRYPT_KEY, verificationToken: VERIFICATION_TOKEN, ...more };
  const setup = await prepare({ settings });
  await setup.adapter.start(setup.host);
  const send = (init) => setup.adapter.answerRequest(new Request("http://127.0.0.1/feishu", init));
  return { ...setup, send, now: setup.host.time };
}

test.each([
  ["a time in seconds", genuine],
  ["a time in milliseconds", (now) => sealedRequest(menu(now), now, { timestamp: String(now) })],
  [
    "a time in words, and a fresh event",
    (now) => sealedRequest(menu(now * 1_000), now, { timestamp: WORDY_TIME }),
  ],
  ["an old event, freshly signed", (now) => sealedRequest(menu(now - 3_600_000), now)],
  ["a clock four minutes ahead", (now) => genuine(now + 4 * 60_000)],
])("a request with %s is taken, and no socket is opened", async (_, build) => {
  const { host, send, now, callsTo } = await overHttp();
  expect((await send(build(now))).status).toBe(200);
  expect(host.heard).toMatchObject([{ from: "ou_ops", text: "inbox" }]);
  expect(callsTo("endpoint")).toEqual([]);
});

test("whatever is not Feishu's, or not fresh, gets one and the same refusal", async () => {
  const { host, send, now } = await overHttp();
  const stale = genuine(now - STALE_MS);
  const garbage = [
    "",
    "{",
    "null",
    "[]",
    '{"encrypt":1}',
    '{"encrypt":""}',
    '{"encrypt":"AAAA"}',
    new Uint8Array([255]),
  ];
  const requests = {
    "a wrong signature": withHeaders(genuine(now), { "x-lark-signature": "0".repeat(64) }),
    "a short signature": withHeaders(genuine(now), { "x-lark-signature": "0" }),
    "no signature": unsigned(genuine(now)),
    "another key": sealedRequest(menu(now), now, { key: "another" }),
    "a stale time": stale,
    "a future time": genuine(now + STALE_MS),
    "a time changed since": withHeaders(stale, { "x-lark-request-timestamp": String(now / 1_000) }),
    "a stale time moved into the nonce": withHeaders(stale, {
      "x-lark-request-timestamp": "",
      "x-lark-request-nonce": `${stale.headers["x-lark-request-timestamp"]}nonce`,
    }),
    "a time in words, and a stale event": sealedRequest(menu(now - STALE_MS), now, { timestamp: WORDY_TIME }),
    "no time that can be read": sealedRequest(menu("soon"), now, { timestamp: "NaN" }),
    "a changed body": { ...genuine(now), body: genuine(now).body },
    "an unencrypted body": { ...genuine(now), body: JSON.stringify(menu(now)) },
    "a wrong verification token": sealedRequest(menu(now, { token: "wrong" }), now),
    "no verification token": sealedRequest(menu(now, { token: undefined }), now),
    "a URL check with a wrong token": sealedRequest({ ...URL_CHECK, token: "wrong" }, now),
    "an unencrypted URL check": { method: "POST", body: JSON.stringify(URL_CHECK) },
    ...Object.fromEntries(garbage.map((body) => [`the body ${body}`, { ...genuine(now), body }])),
    ...Object.fromEntries(
      [null, 7, {}].map((content) => [`a sealed ${content}`, sealedRequest(content, now)]),
    ),
  };
  for (const [what, init] of Object.entries(requests)) {
    const response = await send(init);
    expect([response.status, await response.text()], what).toEqual([401, "Bad or stale signature"]);
  }
  expect(host.heard).toEqual([]);
});

test("the console's URL check is answered, though it is not signed", async () => {
  const { send, now } = await overHttp();
  expect(await (await send(unsigned(sealedRequest(URL_CHECK, now)))).json()).toEqual({ challenge: "abc" });
});

test("with no verification token set, the signature alone decides", async () => {
  const { send, now } = await overHttp({ verificationToken: undefined });
  const init = sealedRequest(menu(now, { token: "any" }), now);
  expect([(await send(init)).status, (await send(unsigned(init))).status]).toEqual([200, 401]);
});

test("a genuine event that is unknown or incomplete is only acknowledged", async () => {
  const { host, send, now } = await overHttp();
  const events = ["im.chat.updated_v1", "card.action.trigger"].map((event_type) => menu(now, { event_type }));
  for (const event of [...events, { ...menu(now), event: null }]) {
    const response = await send(sealedRequest(event, now));
    expect([response.status, await response.json()]).toEqual([200, {}]);
  }
  expect(host.heard).toEqual([]);
});

test("once stopped, it leaves Feishu to send the event again", async () => {
  const { adapter, host, send, now } = await overHttp();
  await adapter.stop();
  expect((await send(genuine(now))).status).toBe(503);
  expect(host.heard).toEqual([]);
});
