// Posting, updating and finding messages. Each makes one attempt; the outbox owns the retries.

import type { WebClient } from "@slack/web-api";
import { DeliveryError, type Surface } from "../../src/cards/seam/adapter.ts";
import type { Card } from "../../src/cards/seam/card.ts";
import { toDeliveryError } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { escapedText } from "./literal.ts";
import { historyPage, identity } from "./payloads.ts";
import { isChannel, messageRef, targetOf, threadIn } from "./refs.ts";
import { cardToHome, cardToMessage, fits, INERT, keyToBlockId, type Message } from "./surfaces.ts";

/** How far back past a post's time `find` goes on turning pages, since this machine's clock is not Slack's. */
const CLOCK_SKEW_MS = 10 * 60_000;

const MEMBER_ID = /^\w+$/;

export class Delivery {
  readonly #client: WebClient;
  readonly #channelsByUser = new Map<string, string>();
  readonly #now: () => number;
  #opensAgainAt = 0;

  constructor(client: WebClient, now: () => number) {
    this.#client = client;
    this.#now = now;
  }

  async post(to: string, card: Card, key: string, under?: string): Promise<string> {
    requireFit(card, "message");
    return this.#send(to, cardToMessage(card, key), key, under);
  }

  postText(to: string, text: string, key: string, under?: string): Promise<string> {
    return this.#send(to, { text: escapedText(text, LIMITS.bareText), parse: "none" }, key, under);
  }

  async #send(
    to: string,
    content: Message | Omit<Message, "blocks">,
    key: string,
    under?: string,
  ): Promise<string> {
    const channel = under ? await this.#conversationWith(to) : await this.#conversationOrUser(to);
    const thread_ts = threadIn(channel, under);
    try {
      const { ts, channel: postedIn = channel } = await this.#client.chat.postMessage({
        channel,
        thread_ts,
        ...content,
        ...INERT,
        metadata: { event_type: "intray_card", event_payload: { key } },
      });
      if (!ts) throw new DeliveryError("unsure", "Slack did not say which message it posted");
      this.#channelsByUser.set(to, postedIn);
      return messageRef(postedIn, ts, thread_ts);
    } catch (error) {
      if (toDeliveryError(error).fault === "unreachable") this.#channelsByUser.delete(to);
      throw error;
    }
  }

  async postFile(to: string, id: string, under?: string): Promise<void> {
    const channel_id = await this.#conversationWith(to);
    const thread_ts = threadIn(channel_id, under);
    const place = thread_ts ? { channel_id, thread_ts } : { channel_id };
    await this.#client.files.completeUploadExternal({ files: [{ id }], ...place });
  }

  async update(ref: string, card: Card): Promise<void> {
    const target = targetOf(ref);
    if (!target) throw new DeliveryError("gone", `${ref} does not refer to a Slack message`);
    requireFit(card, "user" in target ? "view" : "message");
    if ("user" in target) await this.#client.views.publish({ user_id: target.user, view: cardToHome(card) });
    else await this.#client.chat.update({ ...target, ...cardToMessage(card) });
  }

  async find(to: string, key: string, sinceMs: number, under?: string): Promise<string | undefined> {
    const channel = await this.#conversationWith(to);
    const bot = identity.parse(await this.#client.auth.test());
    const thread = threadIn(channel, under);
    const pages = this.#client.paginate(thread ? "conversations.replies" : "conversations.history", {
      channel,
      ts: thread,
      include_all_metadata: true,
    });
    const blockId = keyToBlockId(key);
    for await (const page of pages) {
      const { messages } = historyPage.parse(page);
      const found = messages
        .filter(({ user }) => user === bot.user_id)
        .find(
          ({ metadata, blocks }) => metadata?.event_payload?.key === key || blocks?.[0]?.block_id === blockId,
        );
      if (found) return messageRef(channel, found.ts, thread);
      // History comes newest first, so its first page has the post even if this machine's clock is days ahead.
      // A thread comes oldest first, and is read to its end.
      if (!thread && messages.some(({ ts }) => Number(ts) * 1000 < sinceMs - CLOCK_SKEW_MS)) break;
    }
    return undefined;
  }

  /**
   * Opening a conversation finds out whether its member has left, but Slack allows far fewer of those calls than posts.
   * While it refuses them, the post goes to the member's ID, which reaches the same conversation.
   */
  async #conversationOrUser(user: string): Promise<string> {
    if (this.#now() < this.#opensAgainAt && MEMBER_ID.test(user))
      return this.#channelsByUser.get(user) ?? user;
    try {
      return await this.#conversationWith(user);
    } catch (error) {
      const { retryAfterMs } = toDeliveryError(error);
      if (retryAfterMs === undefined) throw error;
      // Slack counts these calls by the minute, so trying sooner would only be refused again.
      this.#opensAgainAt = this.#now() + Math.max(retryAfterMs, 60_000);
      return user;
    }
  }

  async #conversationWith(user: string): Promise<string> {
    if (isChannel(user)) return user;
    const known = this.#channelsByUser.get(user);
    if (known) return known;
    // Given several users, Slack would open a group conversation.
    if (!MEMBER_ID.test(user)) throw new DeliveryError("unreachable", `${user} is not a Slack member ID`);
    try {
      const { channel } = await this.#client.conversations.open({ users: user });
      if (!channel?.id) throw new DeliveryError("later", "Slack did not say which conversation it opened");
      this.#channelsByUser.set(user, channel.id);
      return channel.id;
    } catch (error) {
      const failure = toDeliveryError(error);
      // Whatever became of this call, no message has been sent.
      throw failure.fault === "unsure" ? new DeliveryError("later", failure.message) : failure;
    }
  }
}

function requireFit(card: Card, surface: Surface): void {
  if (!fits(card, surface)) throw new DeliveryError("refused", `The card does not fit a Slack ${surface}`);
}
