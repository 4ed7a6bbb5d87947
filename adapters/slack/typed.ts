// Reads the events about messages to the bot: one that is typed, edited or deleted.
import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import type { Interaction } from "../../src/cards/seam/adapter.ts";
import { toSentFile } from "./files.ts";
import { enclosuresIn, mentionedIds, ownWords } from "./message-text.ts";
import type { NameBook } from "./names.ts";
import { sharedFile } from "./payloads.ts";
import { messageRef } from "./refs.ts";

const placed = z.object({ ts: z.string(), thread_ts: z.string().optional() });

const written = placed.extend({
  subtype: z.enum(["thread_broadcast", "file_share"]).optional(),
  bot_id: z.null().optional(),
  /** In a shared channel: the person's workspace, or their organisation if it has one. */
  user_team: z.string().optional(),
  user: z.string(),
  text: z.string().default(""),
  blocks: z.unknown().optional(),
  attachments: z.unknown().optional(),
  files: z.array(sharedFile).default([]),
  edited: z.object({}).nullish(),
});

const inChannel = z.object({ type: z.string(), channel: z.string(), channel_type: z.string().optional() });
const before = placed.extend({ text: z.string().default(""), bot_id: z.null().optional() });

const changed = z.object({
  subtype: z.literal("message_changed"),
  message: written,
  previous_message: before,
});

/** The first message of a thread is not removed, but replaced by a tombstone. */
const deleted = z
  .union([
    z.object({ subtype: z.literal("message_deleted") }),
    z.object({ message: z.object({ subtype: z.literal("tombstone") }) }),
  ])
  .and(inChannel.extend({ previous_message: before }));

export type TypedMessage = z.infer<typeof written> & { channel: string; isDirect: boolean; isEdit: boolean };

/** Only what a person wrote to the bot. An app with more events than the manifest's is sent whole channels. */
export function readTyped(event: unknown, bot: string): TypedMessage | undefined {
  const place = inChannel.safeParse(event).data;
  if (!place) return undefined;
  const isDirect = place.channel_type === "im";
  const change = changed.safeParse(event).data;
  if (change) {
    const texts = [change.message.text, change.previous_message.text];
    // A link's preview and a new reply change a message too.
    const counts = texts[0] !== texts[1] && (isDirect || texts.some((text) => text.includes(`<@${bot}>`)));
    return counts ? { ...change.message, channel: place.channel, isDirect, isEdit: true } : undefined;
  }
  const message = written.safeParse(event).data;
  if (!message || !(isDirect || place.type === "app_mention")) return undefined;
  // Editing a message sends its mention again, or for the first time.
  return { ...message, channel: place.channel, isDirect, isEdit: !!message.edited };
}

/** The reference of a person's message that this event says is gone. */
export function readDeleted(event: unknown): string | undefined {
  const { data } = deleted.safeParse(event);
  return data && messageRef(data.channel, data.previous_message.ts, data.previous_message.thread_ts);
}

export async function toInteraction(
  message: TypedMessage,
  bot: string,
  client: WebClient,
  book: NameBook,
): Promise<Interaction> {
  const { channel, ts, isDirect, isEdit } = message;
  const thread = message.thread_ts === ts ? undefined : message.thread_ts;
  await book.learn(mentionedIds(message).filter((id) => id !== bot));
  // The bot's name only says whom the message is for.
  const text = ownWords(message, new Map([...book.names, [bot, ""]])).trim();
  const enclosed = enclosuresIn(message, book.names);
  const files = await Promise.all(message.files.map((file) => toSentFile(client, file)));
  if (isDirect && !isEdit && !text && files.length + enclosed.length === 0) return { kind: "unreadable" };
  return {
    kind: "command",
    text,
    key: messageRef(channel, ts, thread),
    canOpenForm: false,
    ...(thread && {
      under: [messageRef(channel, thread)],
      neighbours: { chat: channel, isDirect, id: ts, thread },
    }),
    ...(files.length > 0 && { files }),
    ...(enclosed.length > 0 && { enclosed }),
    ...(isEdit && { edit: { sentAtMs: Number(ts) * 1000 } }),
  };
}
