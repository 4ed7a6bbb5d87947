// Sends and replaces messages. A message's reference is its id.
import { createHash } from "node:crypto";
import { z } from "zod";
import { DeliveryError } from "../../src/cards/adapter.ts";
import { type Api, read } from "./api.ts";
import { type CardJson, type Drawing, isWithinLimits } from "./card.ts";
import { CONTENT_AUDIT, FeishuError, isPassing } from "./errors.ts";
import { LIMITS } from "./limits.ts";

const sent = z.object({ data: z.object({ message_id: z.string().min(1) }) });

export class Delivery {
  /** The uuids of posts that may have arrived already, with other content. */
  readonly #inDoubt = new Set<string>();

  constructor(private readonly api: Api) {}

  /** For an hour, Feishu answers a repeated uuid with the first message and sends nothing. */
  async post(to: string, drawing: Drawing, key: string): Promise<string> {
    const uuid = uuidOf(to, key);
    try {
      const answer = await pastAudit(drawing, (content) =>
        this.api.call("POST", "/im/v1/messages?receive_id_type=open_id", {
          receive_id: to,
          msg_type: "interactive",
          content,
          uuid,
        }),
      );
      const ref = read(sent, answer).data.message_id;
      if (this.#inDoubt.has(uuid)) await this.#bringUpToDate(ref, drawing);
      this.#inDoubt.delete(uuid);
      return ref;
    } catch (error) {
      if (error instanceof DeliveryError && error.fault === "unsure") this.#inDoubt.add(uuid);
      throw error;
    }
  }

  /** Searching a chat takes a scope that reads all of it. Posting again finds the message just as well. */
  expectRepeat(to: string, key: string): void {
    this.#inDoubt.add(uuidOf(to, key));
  }

  async patch(ref: string, drawing: Drawing): Promise<void> {
    await pastAudit(drawing, (content) =>
      this.api.call("PATCH", `/im/v1/messages/${encodeURIComponent(ref)}`, { content }),
    );
  }

  async #bringUpToDate(ref: string, drawing: Drawing): Promise<void> {
    try {
      await this.patch(ref, drawing);
    } catch (error) {
      if (!(error instanceof DeliveryError)) throw error;
      // The message is there, so the caller must not be told that nothing was sent.
      if (isPassing(error)) throw new DeliveryError("unsure", error.message, error.retryAfterMs);
      if (error.fault !== "gone") throw error;
    }
  }
}

function uuidOf(to: string, key: string): string {
  return createHash("sha256").update(`${to} ${key}`).digest("hex").slice(0, LIMITS.uuid);
}

async function pastAudit(
  { json, disguised }: Drawing,
  send: (content: string) => Promise<unknown>,
): Promise<unknown> {
  try {
    return await send(contentOf(json));
  } catch (error) {
    if (!(disguised && error instanceof FeishuError && error.code === CONTENT_AUDIT)) throw error;
    return send(contentOf(disguised()));
  }
}

function contentOf(json: CardJson): string {
  if (!isWithinLimits(json)) throw new DeliveryError("refused", "The card is too large for Feishu.");
  return JSON.stringify(json);
}
