// Webhooks: who is calling, how often, and with what. The rest is intake's.
import { type Context, Hono } from "hono";
import type { Trigger } from "../config/config.ts";
import { DoorRefusal, findDoor } from "../inbox/door.ts";
import { MIB, sizeText } from "../lib/files.ts";
import { sha256 } from "../lib/hash.ts";
import type { JsonObject } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import { SkillUnreadable, takeInDelivery } from "../triggers/intake.ts";
import { awaitReceipt } from "../triggers/stored-deliveries.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { HttpDeps } from "./deps.ts";
import { challengeOf, deliveryIdOf, isPing } from "./hook-conventions.ts";
import { HookRefusals } from "./hook-refusals.ts";
import { checkProof, describeSender, recogniseSender, type Sender, type Webhook } from "./hook-senders.ts";
import { LEEWAY_MINUTES } from "./hook-signatures.ts";
import { readPayload } from "./payload.ts";
import { RateLimits } from "./rate-limits.ts";
import { readBytes } from "./requests.ts";

type WebhookTrigger = Trigger & { webhook: Webhook };
type Explanation = { cause: Phrase; nextStep: Phrase };

const LARGEST_BODY_BYTES = MIB;
const TOO_LARGE = {
  cause: phrase("bodyTooLarge", sizeText(LARGEST_BODY_BYTES)),
  nextStep: phrase("sendLessAtOnce"),
};
const WRONG_SECRET: Record<Exclude<Sender, "genuine">, Explanation> = {
  former: { cause: phrase("formerSecret"), nextStep: phrase("giveSenderSecret") },
  usual: { cause: phrase("usualSenderWrongSecret"), nextStep: phrase("giveSenderSecret") },
  stranger: { cause: phrase("strangerWrongSecret"), nextStep: phrase("ifYoursGiveSecret") },
};
const MISTIMED = { cause: phrase("signatureMistimed", LEEWAY_MINUTES), nextStep: phrase("checkBothClocks") };

const WITHHELD_HEADERS =
  /auth|cookie|secret|signature|token|hmac|api-?key|forwarded|-ip$|^(host|connection|content-length|accept.*|sec-.*)$/;

export function hookRoutes(deps: HttpDeps): Hono {
  const refusals = new HookRefusals(deps);
  const limits = new RateLimits(deps.clock);

  /** Only genuine deliveries count, so that a stranger cannot use up the allowance. */
  function requireUnderRateLimit(c: Context, name: string, { perMinute }: Webhook): void {
    if (limits.allows(c, name, perMinute)) return;
    throw new DoorRefusal("too_many", phrase("tooFrequent", perMinute), phrase("raisePerMinute"));
  }

  function count(trigger: Trigger, sender: Sender, why: Explanation, wasNotReady = false): Promise<void> {
    return refusals.count({
      ...why,
      trigger,
      person: trigger.owner,
      subject: trigger.name,
      sender,
      wasNotReady,
    });
  }

  async function takeIn(c: Context, trigger: WebhookTrigger, body: Buffer | undefined): Promise<Response> {
    const { name, webhook } = trigger;
    if (c.req.method !== "POST") throw new DoorRefusal("not_found", phrase("notPosted", c.req.method));
    if (!body) throw new DoorRefusal("too_large", TOO_LARGE.cause, TOO_LARGE.nextStep);
    requireUnderRateLimit(c, name, webhook);
    const payload = readPayload(body, c.req.header("Content-Type"), c.req.header("Content-Encoding"));
    const headers = c.req.header();
    const id = deliveryIdOf(headers, body, payload, webhook);
    const { receipt, storedAs } = await takeInDelivery(deps, trigger, {
      id: id && sha256(id),
      payload,
      isPing: isPing(headers, payload),
      headers: headersOf(c, webhook),
      sender: describeSender(c, webhook),
    });
    refusals.noteAccepted(name);
    const challenge = challengeOf(headers, payload);
    if (challenge !== undefined) return c.json({ challenge });
    const latest = storedAs && (await awaitReceipt(deps, storedAs));
    return c.json(latest || receipt, webhook.status);
  }

  async function countGenuine(trigger: Trigger, thrown: unknown): Promise<void> {
    const error = deps.store.explained(thrown);
    // Intake has counted this one, in the same words as for a schedule or a mailbox.
    if (error instanceof SkillUnreadable)
      return deps.log.warn({ trigger: trigger.name, cause: error.message }, "A webhook refused a delivery");
    const cause = error instanceof Refusal ? error.phrase : phrase("intakeFailed");
    const nextStep = error instanceof DoorRefusal ? error.nextStep : phrase("sendAgainLater");
    await count(
      trigger,
      "genuine",
      { cause, nextStep },
      error instanceof Refusal && error.code === "not_ready",
    );
  }

  /** The answer is the same whoever seems to have sent it, so it tells a stranger nothing. */
  async function refuseUnproven(
    c: Context,
    trigger: WebhookTrigger,
    body: Buffer | undefined,
  ): Promise<never> {
    const sender = recogniseSender(c, trigger.webhook, await findDoor(deps.store.db, trigger.name));
    // A signed body that is too large may well have had the right signature.
    await count(trigger, sender, !body && sender === "usual" ? TOO_LARGE : WRONG_SECRET[sender]);
    if (!body) throw new Refusal("too_large", TOO_LARGE.cause);
    // Some senders give their password only when they are asked for it.
    c.header("WWW-Authenticate", 'Basic realm="webhook", charset="UTF-8"');
    throw new Refusal(
      "unauthorized",
      `Send the trigger's secret as a bearer token, as a Basic password or in X-Trigger-Secret, or an HMAC-SHA256 of the body in ${trigger.webhook.header ?? "X-Hub-Signature-256"}.`,
    );
  }

  /** Whoever has seen one delivery can send it again later, so this wakes nobody. */
  async function refuseMistimed(trigger: WebhookTrigger): Promise<never> {
    await count(trigger, "usual", MISTIMED);
    throw new Refusal("unauthorized", MISTIMED.cause);
  }

  /** Counts a delivery to an unknown name only if its secret is known, or anybody could fill the digest with names. */
  async function refuseUnknownName(c: Context, name: string, body: Buffer | undefined): Promise<never> {
    const cause = phrase("noSuchWebhook", clip(name, 64));
    const refusal = new Refusal("not_found", cause);
    const withSecret = webhooks().filter(
      ({ webhook }) => checkProof(c, webhook, body, deps.clock.now()) === "right",
    );
    for (const trigger of withSecret) {
      // Nothing has ever reached this one, so it was renamed, or the sender has its name wrong.
      if ((await findDoor(deps.store.db, trigger.name))?.acceptedAt) continue;
      await count(trigger, "genuine", { cause, nextStep: phrase("pointSenderAt", trigger.name) });
      throw refusal;
    }
    if (withSecret.length > 0 || recogniseSender(c, {}, await findDoor(deps.store.db, name)) !== "stranger")
      await refusals.count({
        cause,
        nextStep: phrase("stopOrPointSender"),
        trigger: undefined,
        person: deps.config().admin.id,
        subject: "/hooks",
        sender: "usual",
        wasNotReady: false,
      });
    throw refusal;
  }

  const webhooks = (): WebhookTrigger[] =>
    deps.config().triggers.filter((trigger): trigger is WebhookTrigger => !!trigger.webhook);

  return new Hono().all("/:trigger", async (c, next) => {
    const name = c.req.param("trigger");
    const trigger = webhooks().find((webhook) => webhook.name === name);
    const body = await readUnlessTooLarge(c);
    const proof = trigger && checkProof(c, trigger.webhook, body, deps.clock.now());
    if (trigger && proof === "right") {
      try {
        return await takeIn(c, trigger, body);
      } catch (error) {
        await countGenuine(trigger, error);
        throw error;
      }
    }
    if (c.req.method !== "POST") return next();
    if (!trigger) return refuseUnknownName(c, name, body);
    return proof === "mistimed" ? refuseMistimed(trigger) : refuseUnproven(c, trigger, body);
  });
}

function readUnlessTooLarge(c: Context): Promise<Buffer | undefined> {
  return readBytes(c, LARGEST_BODY_BYTES).catch((error) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
}

function headersOf({ req }: Context, { header }: Webhook): JsonObject {
  return Object.fromEntries(
    Object.entries(req.header()).filter(([name]) => name !== header && !WITHHELD_HEADERS.test(name)),
  );
}
