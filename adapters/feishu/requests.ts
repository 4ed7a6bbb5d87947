// HTTP mode: Feishu calls us. The SDK's own check hashes re-serialised JSON, and takes any timestamp or token.
import { createHash, timingSafeEqual } from "node:crypto";
import { AESCipher, type EventDispatcher } from "@larksuiteoapi/node-sdk";
import { z } from "zod";

const FRESH_MS = 5 * 60_000;

const sealed = z.object({ encrypt: z.string() });
const urlCheck = z.object({ type: z.literal("url_verification"), challenge: z.string(), token: z.string() });
const envelope = z.looseObject({
  header: z.looseObject({ token: z.string().optional(), create_time: z.string().optional() }),
});

interface Keys {
  encryptKey: string;
  verificationToken?: string | undefined;
}

export async function answerRequest(
  request: Request,
  { encryptKey, verificationToken }: Keys,
  dispatcher: EventDispatcher,
  now: number,
): Promise<Response> {
  const raw = Buffer.from(await request.arrayBuffer());
  const header = (name: string) => request.headers.get(`x-lark-${name}`) ?? "";
  const timestamp = header("request-timestamp");
  const expected = createHash("sha256")
    .update(timestamp + header("request-nonce") + encryptKey)
    .update(raw)
    .digest("hex");
  const isOurs = (token = "") => !verificationToken || areEqual(token, verificationToken);
  const body = unseal(raw, encryptKey);

  // The console's check of the address is not signed. Every failure looks the same, so that it gives nothing away.
  const check = urlCheck.safeParse(body).data;
  if (check && isOurs(check.token)) return Response.json({ challenge: check.challenge });
  const event = areEqual(header("signature"), expected) ? envelope.safeParse(body).data : undefined;
  const sentAt = toMilliseconds(timestamp) ?? toMilliseconds(event?.header.create_time) ?? 0;
  if (!event || !isOurs(event.header.token) || Math.abs(now - sentAt) > FRESH_MS) {
    return new Response("Bad or stale signature", { status: 401 });
  }
  return dispatcher.invoke(event, { needCheck: false }).then(
    (answer: unknown) => Response.json(typeof answer === "object" ? answer : {}),
    () => new Response("Not handled", { status: 500 }),
  );
}

function unseal(raw: Buffer, key: string): unknown {
  try {
    return JSON.parse(new AESCipher(key).decrypt(sealed.parse(JSON.parse(raw.toString())).encrypt));
  } catch {
    return undefined;
  }
}

/** Feishu writes times in seconds, milliseconds and microseconds. */
function toMilliseconds(time = ""): number | undefined {
  return /^\d{10,}$/.test(time) ? Number(time.padEnd(13, "0").slice(0, 13)) : undefined;
}

function areEqual(a: string, b: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}
