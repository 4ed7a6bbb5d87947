// One page of messages: gathered from the platform's, which may be short, and written as JSON, in which no message can
// pass itself off as another's.

import { DateTime } from "luxon";
import {
  type Chat,
  type ChatMessage,
  type ChatReader,
  type MessagePage,
  OWN_MESSAGE,
  type PageRange,
  type Place,
} from "../../lib/chat-reading.ts";
import { figure, head } from "../../lib/text.ts";
import type { CallContext } from "../builtins/builtin.ts";
import { patiently } from "./patience.ts";

const ENOUGH_MESSAGES = 50;
const MAX_REQUESTS = 5;
const LONGEST_MESSAGE = 4000;
const MAX_FORWARDED = 100;

export async function gatherPage(
  reader: ChatReader,
  place: Place,
  range: PageRange,
  context: CallContext,
): Promise<MessagePage> {
  let page = await patiently(() => reader.read(place, range), context);
  for (let made = 1; page.next && page.messages.length < ENOUGH_MESSAGES && made < MAX_REQUESTS; made++) {
    // What has been read is worth having. If the fault lasts, the call for the next page reports it.
    const more = await reader.read(place, { ...range, cursor: page.next }).catch(() => undefined);
    if (!more) break;
    const [earlier, later] = place.thread ? [page, more] : [more, page];
    page = { ...page, ...more, messages: [...earlier.messages, ...later.messages] };
  }
  return page;
}

interface About {
  chat: Chat;
  thread: string | undefined;
  timezone: string;
  note: string | undefined;
  next: string | undefined;
}

/** The messages come last, so that `next` survives when a long result is cut for a model. */
export function pageAsJson(about: About, { sinceMs, untilMs }: PageRange, messages: ChatMessage[]): string {
  const time = (ms: number | undefined) =>
    ms && DateTime.fromMillis(ms, { zone: about.timezone, locale: "en" }).toFormat("ccc yyyy-MM-dd HH:mm");
  const show = ({ atMs, author, text, thread, forwarded }: ChatMessage): object => ({
    at: time(atMs),
    from: author.name ?? author.id,
    fromId: author.id,
    isBot: author.kind !== "person" || undefined,
    text: author.kind === "self" ? OWN_MESSAGE : shortened(text),
    forwarded: forwarded?.slice(0, MAX_FORWARDED).map(show),
    thread: about.thread ? undefined : thread?.id,
    replies: thread?.replies,
  });
  return JSON.stringify({
    ...about,
    since: time(sinceMs),
    until: time(untilMs),
    messages: messages.map(show),
  });
}

function shortened(text: string): string {
  if (text.length <= LONGEST_MESSAGE) return text;
  return `${head(text, LONGEST_MESSAGE)}\n[Cut: the message has ${figure(text.length)} characters.]`;
}
