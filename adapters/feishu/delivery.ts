// Sends and replaces messages. A message's reference is its id.

import { createHash } from "node:crypto";
import { z } from "zod";
import { DeliveryError } from "../../src/cards/adapter.ts";
import { type Api, read } from "./api.ts";
import { type CardJson, type Drawing, isWithinLimits } from "./card.ts";
import { spaceOut } from "./disguise.ts";
import { CONTENT_AUDIT, FeishuError, isPassing } from "./errors.ts";
import { LIMITS } from "./limits.ts";

const sent = z.object({ data: z.object({ message_id: z.string().min(1) }) });

export class Delivery {
  /** The uuids of posts that may have arrived already, with other content. */
  readonly #inDoubt = new Set<string>();

  constructor(private readonly api: Api) {}

  post(to: string, drawing: Drawing, key: string, under?: string): Promise<string> {
    const send = (uuid: string) =>
      pastAudit(drawing, (content) => this.#create(to, under, { msg_type: "interactive", content, uuid }));
    return this.#once(uuidOf(to, key), send, (ref) => this.#bringUpToDate(ref, drawing));
  }

  /** It comes after a refusal that the content audit may have made, so it is disguised from the start. */
  postText(to: string, text: string, key: string, under?: string): Promise<string> {
    const content = JSON.stringify({ text: inert(spaceOut(text)) });
    return this.#once(uuidOf(to, key), (uuid) =>
      this.#create(to, under, { msg_type: "text", content, uuid }),
    );
  }

  /** For an hour, Feishu answers a repeated uuid with the first message and sends nothing. */
  async #once(
    uuid: string,
    send: (uuid: string) => Promise<unknown>,
    afterRepeat?: (ref: string) => Promise<void>,
  ): Promise<string> {
    try {
      const ref = read(sent, await send(uuid)).data.message_id;
      if (this.#inDoubt.has(uuid)) await afterRepeat?.(ref);
      this.#inDoubt.delete(uuid);
      return ref;
    } catch (error) {
      if (error instanceof DeliveryError && error.fault === "unsure") this.#inDoubt.add(uuid);
      throw error;
    }
  }

  #create(to: string, under: string | undefined, message: object): Promise<unknown> {
    if (under) return this.api.call("POST", `/im/v1/messages/${encodeURIComponent(under)}/reply`, message);
    const type = to.startsWith("oc_") ? "chat_id" : "open_id";
    return this.api.call("POST", `/im/v1/messages?receive_id_type=${type}`, { receive_id: to, ...message });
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

/** A text message acts on tags and on Markdown links, and has no escape for either. */
function inert(text: string): string {
  return text.replace(/<(?=\/?(at|a|b|i|u|s)\b)/gi, "＜").replaceAll("](", "] (");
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
