// Reads a chat, a thread or one message.
import { z } from "zod";
import {
  type ChatMessage,
  type ChatReader,
  isWithin,
  type MessagePage,
  type PageRange,
  type Place,
  ReadError,
} from "../../src/cards/seam/reading.ts";
import { type Api, read } from "./api.ts";
import { findChats, GROUP_MESSAGES, locate, pageOf, READING_SCOPES, withQuery } from "./chats.ts";
import { FeishuError, MISSING_SCOPE } from "./errors.ts";
import { messageText } from "./message-text.ts";
import { grantedScopes } from "./scopes.ts";

const PAGE_SIZE = 50;
const BOT_NOT_IN_CHAT = 230002;
const THREAD_UNSEEN = 230073;
/** Without the first, a card reads as a stub. */
const IN_FULL = { card_msg_content_type: "user_card_content", with_sender_name: "true" };

const item = z.object({
  message_id: z.string(),
  chat_id: z.string().nullish(),
  thread_id: z.string().nullish(),
  upper_message_id: z.string().nullish(),
  msg_type: z.string(),
  create_time: z.coerce.number(),
  deleted: z.boolean().nullish(),
  sender: z
    .object({ id: z.string(), sender_type: z.string(), sender_name: z.string().nullish() })
    .partial()
    .nullish(),
  body: z.object({ content: z.string() }).nullish(),
  mentions: z.unknown().optional(),
});
type Item = z.infer<typeof item>;

export class Reader implements ChatReader {
  readonly locate = locate;

  constructor(
    private readonly api: Api,
    private readonly appId: string,
  ) {}

  find(person: string, wanted: { id: string } | { name: string }) {
    return this.#explained(findChats(this.api, person, wanted), READING_SCOPES);
  }

  read(place: Place, range: PageRange = {}): Promise<MessagePage> {
    return this.#explained(this.#page(place, range), [GROUP_MESSAGES]);
  }

  /** One message, with whatever it forwards. Nobody's membership is checked. */
  async message(id: string): Promise<ChatMessage> {
    const items = await this.#explained(this.#itemsOf(id), [GROUP_MESSAGES]);
    const own = items.find(({ message_id, deleted }) => message_id === id && !deleted);
    if (!own) throw new ReadError("gone");
    return this.#toMessage(own, items);
  }

  async #page({ chat, thread }: Place, range: PageRange): Promise<MessagePage> {
    const { items, next } = await (thread ? this.#thread(thread, range) : this.#chat(chat, range));
    // A thread is asked for without its chat, so its id, like a page's token, could lead into another.
    if (items.some(({ chat_id }) => chat_id !== chat)) throw new ReadError("gone");
    const messages: ChatMessage[] = [];
    for (const each of items.filter(({ deleted, msg_type }) => !deleted && msg_type !== "system")) {
      const parts = each.msg_type === "merge_forward" ? await this.#itemsOf(each.message_id) : [];
      const { thread: below, ...message } = this.#toMessage(each, parts);
      if (isWithin(message, range)) messages.push(below && !thread ? { ...message, thread: below } : message);
    }
    return { messages, next };
  }

  async #chat(container_id: string, { sinceMs, untilMs, cursor }: PageRange) {
    const { items, next } = await this.#list({
      container_id_type: "chat",
      container_id,
      sort_type: "ByCreateTimeDesc",
      start_time: sinceMs && Math.floor(sinceMs / 1000),
      end_time: untilMs && Math.ceil(untilMs / 1000),
      page_token: cursor,
    });
    return { items: items.toReversed(), next };
  }

  /** Feishu takes no range of time for a thread. A message that has no thread is read by itself. */
  async #thread(id: string, { cursor }: PageRange) {
    const root = id.startsWith("omt_")
      ? undefined
      : (await this.#itemsOf(id)).find(({ message_id }) => message_id === id);
    if (root && !root.thread_id) return { items: [root], next: undefined };
    return this.#list({
      container_id_type: "thread",
      container_id: root?.thread_id ?? id,
      page_token: cursor,
    });
  }

  async #list(query: Record<string, string | number | undefined>) {
    const path = withQuery("/im/v1/messages", { ...query, page_size: PAGE_SIZE, ...IN_FULL });
    return read(pageOf(item), await this.api.call("GET", path));
  }

  async #itemsOf(id: string): Promise<Item[]> {
    const path = withQuery(`/im/v1/messages/${encodeURIComponent(id)}`, IN_FULL);
    return read(pageOf(item), await this.api.call("GET", path)).items;
  }

  /** What a message forwards is among the `parts`, each of which names the message above it. */
  #toMessage(own: Item, parts: Item[]): ChatMessage {
    const { message_id, msg_type, sender, thread_id } = own;
    const others = parts.filter((part) => part !== own);
    const forwarded = others.filter(({ upper_message_id }) => upper_message_id === message_id);
    return {
      id: message_id,
      atMs: own.create_time,
      author: {
        id: sender?.id ?? "",
        name: sender?.sender_name || undefined,
        kind: sender?.id === this.appId ? "self" : sender?.sender_type === "app" ? "bot" : "person",
      },
      text: messageText(msg_type, own.body?.content ?? "", own.mentions),
      ...(thread_id && { thread: { id: thread_id } }),
      ...(forwarded.length > 0 && { forwarded: forwarded.map((part) => this.#toMessage(part, others)) }),
    };
  }

  /** Of the `scopes` that the attempt may need, names all that the app lacks, so that one new version of it will do. */
  async #explained<Result>(attempt: Promise<Result>, scopes: string[]): Promise<Result> {
    try {
      return await attempt;
    } catch (error) {
      if (!(error instanceof FeishuError)) throw error;
      if (error.code === BOT_NOT_IN_CHAT) throw new ReadError("uninvited");
      if (error.fault === "gone" || error.code === THREAD_UNSEEN) throw new ReadError("gone");
      if (!MISSING_SCOPE.includes(error.code ?? 0)) throw error;
      const granted = await grantedScopes(this.api).catch((): string[] => []);
      const lacking = ["im:message:readonly", ...scopes].filter((scope) => !granted.includes(scope));
      throw lacking.length > 0 ? new ReadError("scope", lacking) : error;
    }
  }
}
