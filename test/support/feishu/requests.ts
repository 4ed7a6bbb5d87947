// Feishu's end of HTTP mode.
import { createCipheriv, createHash, randomBytes } from "node:crypto";

export const ENCRYPT_KEY = "encrypt-key-for-tests";
export const VERIFICATION_TOKEN = "verification-token-for-tests";

/** The options for `fetch` with which Feishu would send this. */
export function sealedRequest(
  content,
  time,
  { key = ENCRYPT_KEY, timestamp = String(Math.floor(time / 1_000)) } = {},
) {
  const iv = randomBytes(16);
  const cipher = createCipheriv("aes-256-cbc", createHash("sha256").update(key).digest(), iv);
  const encrypt = Buffer.concat([iv, cipher.update(JSON.stringify(content)), cipher.final()]).toString(
    "base64",
  );
  // Spaced, so that a check of re-serialised JSON would fail.
  const body = JSON.stringify({ encrypt }, null, 1);
  const headers = {
    "content-type": "application/json",
    "x-lark-request-timestamp": timestamp,
    "x-lark-request-nonce": "nonce",
    "x-lark-signature": createHash("sha256").update(`${timestamp}nonce${key}${body}`).digest("hex"),
  };
  return { method: "POST", headers, body };
}

/** Resolves with the answer in the shape of a socket's acknowledgement. */
export async function postSealed(url, envelope, time) {
  const response = await fetch(url, sealedRequest(envelope, time));
  return { code: response.status, data: Buffer.from(await response.text()).toString("base64") };
}
