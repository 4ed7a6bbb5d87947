// Reads a conversation or a thread.
import { WebAPIPlatformError, type WebClient } from "@slack/web-api";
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
import { findChat, locate } from "./chats.ts";
import { hasCode, toDeliveryError } from "./errors.ts";
import { mentionedIds, messageText } from "./message-text.ts";
import { NameBook } from "./names.ts";
import { identity } from "./payloads.ts";

const PAGE_SIZE = 50;
const COMINGS_AND_GOINGS = /^(channel|group)_(join|leave)$/;

const posted = z.looseObject({
  ts: z.string(),
  subtype: z.string().optional(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  username: z.string().optional(),
  bot_profile: z.object({ name: z.string().optional() }).nullish(),
  reply_count: z.number().optional(),
});
type Posted = z.infer<typeof posted>;

const history = z.object({
  messages: z.array(posted),
  response_metadata: z.object({ next_cursor: z.string().optional() }).optional(),
});

export function createReader(client: WebClient): ChatReader {
  const book = new NameBook(client);
  let self: string | undefined;

  function toMessage(message: Posted): ChatMessage {
    const { ts, user, bot_id, reply_count } = message;
    const id = user ?? bot_id ?? "";
    return {
      id: ts,
      atMs: Math.floor(Math.round(Number(ts) * 1e6) / 1000),
      author: {
        id,
        name: message.username ?? message.bot_profile?.name ?? book.names.get(id),
        kind: user === self ? "self" : bot_id ? "bot" : "person",
      },
      text: messageText(message, book.names),
      ...(reply_count && { thread: { id: ts, replies: reply_count } }),
    };
  }

  async function read({ chat, thread }: Place, range: PageRange): Promise<MessagePage> {
    const { sinceMs, untilMs, cursor } = range;
    const [oldest, latest] = [sinceMs, untilMs].map((ms) => (ms ? (ms / 1000).toFixed(6) : undefined));
    const query = { channel: chat, oldest, latest, inclusive: true, limit: PAGE_SIZE, cursor };
    const page = history.parse(
      await (thread
        ? client.conversations.replies({ ...query, ts: thread })
        : client.conversations.history(query)),
    );
    // Slack repeats a thread's first message on each of its pages.
    const written = page.messages.filter(
      ({ ts, subtype = "" }) => !(cursor && ts === thread) && !COMINGS_AND_GOINGS.test(subtype),
    );
    self ??= identity.parse(await client.auth.test()).user_id;
    const lacking = await book.learn(written.flatMap(peopleIn));
    return {
      messages: written
        .toSorted((a, b) => Number(a.ts) - Number(b.ts))
        .map(toMessage)
        .filter((message) => message.id === thread || isWithin(message, range)),
      next: page.response_metadata?.next_cursor || undefined,
      ...(lacking.length > 0 && { lacking }),
    };
  }

  return {
    locate,
    find: (person, wanted) => findChat(client, person, wanted).catch(explain),
    read: (place, range = {}) => read(place, range).catch(explain),
  };
}

function peopleIn(message: Posted): string[] {
  return [...(message.user && !message.bot_id ? [message.user] : []), ...mentionedIds(message)];
}

function explain(error: unknown): never {
  if (error instanceof ReadError) throw error;
  if (hasCode(error, "not_in_channel") || hasCode(error, "channel_not_found"))
    throw new ReadError("uninvited");
  if (hasCode(error, "thread_not_found")) throw new ReadError("gone");
  if (error instanceof WebAPIPlatformError && error.data.error === "missing_scope")
    throw new ReadError(
      "scope",
      z.object({ needed: z.string() }).safeParse(error.data).data?.needed.split(","),
    );
  throw toDeliveryError(error);
}
