// Finds the chat that a reference names, among those of the run's owner.

import type { Person } from "../../config/config.ts";
import type { Chat, ChatReader } from "../../lib/chat-reading.ts";
import { CHAT_PLATFORMS, type ChatPlatform } from "../../lib/platforms.ts";
import { clip } from "../../lib/text.ts";
import { phrase } from "../../words/phrase.ts";
import type { CallContext } from "../builtins/builtin.ts";
import { patiently } from "./patience.ts";
import { explained, NotRead } from "./refusals.ts";

interface Found {
  platform: ChatPlatform;
  reader: ChatReader;
  chat: Chat;
  /** Where the reference is a link to one. */
  thread: string | undefined;
}

/** An id or a link belongs to one platform. A name is looked for on each that the owner is on. Throws NotRead. */
export async function findChat(
  reference: string,
  owner: Person | undefined,
  context: CallContext,
): Promise<Found> {
  const theirs = CHAT_PLATFORMS.flatMap((platform) => {
    const [reader, address] = [context.adapters[platform]?.reader, owner?.[platform]];
    return reader && address ? [{ platform, reader, address, place: reader.locate(reference) }] : [];
  });
  const located = theirs.filter(({ place }) => place);
  const asked = clip(reference, 60);
  const found: Found[] = [];
  const refusals: NotRead[] = [];
  for (const { platform, reader, address, place } of located.length > 0 ? located : theirs) {
    const wanted = place ? { id: place.chat } : { name: reference.replace(/^[#＃]\s*/, "") };
    try {
      const chats = await patiently(() => reader.find(address, wanted), context);
      found.push(...chats.map((chat) => ({ platform, reader, chat, thread: place?.thread })));
    } catch (error) {
      refusals.push(explained(error, platform, asked));
    }
  }
  const [first, second] = found;
  if (!first)
    throw refusals.find(({ isHidden }) => !isHidden) ?? refusals[0] ?? new NotRead(phrase("ownerNotInChat"));
  if (!second) return first;
  throw new NotRead(phrase("severalChats", asked, found.map(({ chat }) => chat.id).join(", ")), {
    namesPrivateChat: found.some(({ chat }) => chat.isPrivate),
  });
}
