// Slack's end of HTTP mode.
import { createHmac } from "node:crypto";

export const SIGNING_SECRET = "signing-secret-for-tests";

/** The options for `fetch` with which Slack would send this. */
export function signedRequest({ type, payload }, time, secret = SIGNING_SECRET) {
  const isEvent = type === "events_api";
  const form = type === "interactive" ? { payload: JSON.stringify(payload) } : payload;
  // Spaced, so that a check of re-serialised JSON would fail.
  const body = isEvent ? JSON.stringify(payload, null, 1) : String(new URLSearchParams(form));
  return signedBody(body, isEvent ? "application/json" : "application/x-www-form-urlencoded", time, secret);
}

export function signedBody(body, contentType, time, secret = SIGNING_SECRET) {
  const seconds = String(Math.floor(time / 1_000));
  const signature = createHmac("sha256", secret).update(`v0:${seconds}:${body}`).digest("hex");
  const headers = {
    "content-type": contentType,
    "x-slack-request-timestamp": seconds,
    "x-slack-signature": `v0=${signature}`,
  };
  return { method: "POST", headers, body };
}

export async function postSigned(url, envelope, time) {
  const response = await fetch(url, signedRequest(envelope, time));
  const text = await response.text();
  return response.ok ? { payload: JSON.parse(text || "{}") } : { failure: `HTTP ${response.status}` };
}
