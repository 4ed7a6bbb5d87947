import { expect, onTestFinished, test } from "vitest";
import { createSlackAdapter } from "../../adapters/slack/index.ts";
import { SIGNING_SECRET, signedBody, signedRequest } from "../support/slack/requests.ts";
import { TEAM } from "../support/slack/workspace.ts";
import { prepare } from "./harness.ts";

const STALE_MS = 5 * 60_000 + 1_000;
const FORM = "application/x-www-form-urlencoded";
const URL_CHECK = { type: "events_api", payload: { type: "url_verification", challenge: "abc" } };
const COMMAND = {
  type: "slash_commands",
  payload: { command: "/intray", text: "整理 a+b", team_id: TEAM, user_id: "U_LEAD", trigger_id: "t1" },
};

const withHeaders = (init, headers) => ({ ...init, headers: { ...init.headers, ...headers } });

async function overHttp({ isRevoked = false } = {}) {
  const { slack, host, callsTo } = await prepare({ mayRefuse: isRevoked });
  if (isRevoked) slack.revoke("bot");
  const { SLACK_BOT_TOKEN: botToken, SLACK_API_URL: apiUrl } = slack.env;
  const adapter = createSlackAdapter({ botToken, apiUrl, signingSecret: SIGNING_SECRET });
  onTestFinished(() => adapter.stop());
  await adapter.start(host);
  const send = (init) => adapter.answerRequest(new Request("http://127.0.0.1/slack", init));
  return { adapter, host, callsTo, send, now: host.time };
}

test.each([0, -4, 4])(
  "a request signed %i minutes from now is answered, and no socket is opened",
  async (minutes) => {
    const { host, send, now, callsTo } = await overHttp();
    const response = await send(signedRequest(COMMAND, now + minutes * 60_000));
    expect(await response.json()).toMatchObject({ text: "Done.", response_type: "ephemeral" });
    expect(host.heard).toMatchObject([{ from: "U_LEAD", text: "整理 a+b" }]);
    expect(callsTo("apps.connections.open")).toEqual([]);
  },
);

test("whatever is not Slack's, or not fresh, gets one and the same refusal", async () => {
  const { host, send, now } = await overHttp();
  const genuine = signedRequest(COMMAND, now);
  const stale = signedRequest(COMMAND, now - STALE_MS);
  const signatures = [
    "",
    "v0=",
    "v0=0",
    "=",
    `v0=${"0".repeat(64)}`,
    genuine.headers["x-slack-signature"].replace("v0", "v1"),
  ];
  const requests = {
    ...Object.fromEntries(
      signatures.map((one) => [`the signature ${one}`, withHeaders(genuine, { "x-slack-signature": one })]),
    ),
    "no headers": { ...genuine, headers: {} },
    "another secret": signedRequest(COMMAND, now, "another"),
    "a stale time": stale,
    "a future time": signedRequest(COMMAND, now + STALE_MS),
    "a time that is no number": signedRequest(COMMAND, Number.NaN),
    "a time changed since": withHeaders(stale, { "x-slack-request-timestamp": String(now / 1_000) }),
    "a changed body": { ...genuine, body: genuine.body.replace("U_LEAD", "U_BOSS") },
    "no body": { ...genuine, body: undefined },
    "a body that is no text": { ...genuine, body: new Uint8Array([255, 0]) },
    "an unsigned URL check": { ...signedRequest(URL_CHECK, now), headers: {} },
  };
  for (const [what, init] of Object.entries(requests)) {
    const response = await send(init);
    expect([response.status, await response.text()], what).toEqual([401, "Bad or stale signature"]);
  }
  expect(host.heard).toEqual([]);
});

test("signed garbage reaches no host, and the next request works", async () => {
  const { host, send, now } = await overHttp();
  const statusOf = async (body, type = "application/json") =>
    (await send(signedBody(body, type, now))).status;
  for (const body of ["", "{", "null", "[]"]) expect(await statusOf(body), body).toBe(400);
  expect(await statusOf("payload=%7B", FORM)).toBe(400);
  for (const body of ["{}", '{"event":{}}', '{"actions":[]}', '{"type":"view_submission"}'])
    expect([200, 500], body).toContain(await statusOf(body));
  expect(await statusOf("ssl_check=1", FORM)).toBe(200);
  expect(host.heard).toEqual([]);
  expect((await send(signedRequest(COMMAND, now))).status).toBe(200);
});

test("with a bad bot token, the URL check is still answered, and all else is put off", async () => {
  const { adapter, send, now } = await overHttp({ isRevoked: true });
  expect(adapter.health()).toEqual({ connected: false, reason: expect.stringContaining("token_revoked") });
  expect(await (await send(signedRequest(URL_CHECK, now))).json()).toEqual({ challenge: "abc" });
  expect((await send(signedRequest(COMMAND, now))).status).toBe(503);
});

test("once stopped, it leaves Slack to send the event again", async () => {
  const { adapter, host, send, now } = await overHttp();
  await adapter.stop();
  expect((await send(signedRequest(COMMAND, now))).status).toBe(503);
  expect(host.heard).toEqual([]);
});
