// Reading what people have written in a channel, a group or a thread. Adapters offer it, and a built-in tool uses it.

/** Each method that asks the platform makes one attempt, and throws only ReadError or DeliveryError. */
export interface ChatReader {
  /** The place that an id, a mention or a link names, if it is one of this platform's. */
  locate(reference: string): Place | undefined;

  /**
   * The chats with this id or name that `person` is a member of, as the platform says now. Several can share a name.
   * It finds no direct chat but their own, and throws "hidden" if it finds nothing.
   */
  find(person: string, wanted: { id: string } | { name: string }): Promise<[Chat, ...Chat[]]>;

  /**
   * One page, which may be short or empty though more follow. A chat is read from its newest page back, without the
   * replies in its threads. A thread is read from its first message on. Nobody's membership is checked.
   */
  read(place: Place, range?: PageRange): Promise<MessagePage>;
}

export interface Place {
  chat: string;
  /** A message's `thread`, or the id of the message that a thread hangs from. */
  thread?: string | undefined;
}

export interface Chat {
  id: string;
  /** A direct chat has none. */
  name: string | undefined;
  /** False only if anybody in the organisation can join it. */
  isPrivate: boolean;
}

export interface PageRange {
  sinceMs?: number | undefined;
  /** A message written at this very moment is left out. */
  untilMs?: number | undefined;
  /** The `next` of the page before, which had the same place and times. */
  cursor?: string | undefined;
}

export interface MessagePage {
  /** Oldest first. */
  messages: ChatMessage[];
  next: string | undefined;
  /** The scopes for lack of which authors have no names. */
  lacking?: string[];
}

export interface ChatMessage {
  id: string;
  atMs: number;
  /** `self` is this app's own bot. */
  author: { id: string; name: string | undefined; kind: "person" | "bot" | "self" };
  /** With its cards, tables and attachments written out, and its files named. */
  text: string;
  /** Present if a thread hangs from it. Not every platform counts the replies. */
  thread?: { id: string; replies?: number | undefined };
  /** The messages that it forwards, where the platform keeps them apart from its text. */
  forwarded?: ChatMessage[];
}

export type ReadFault =
  /** The app lacks the `scopes`. */
  | "scope"
  /** The bot is not in the chat. */
  | "uninvited"
  /** There is no such chat, or the person cannot be shown to be in it. With the `scopes`, more kinds of chat could be found. */
  | "hidden"
  /** The chat has no such thread or message. */
  | "gone";

export class ReadError extends Error {
  override readonly name = "ReadError";

  constructor(
    readonly fault: ReadFault,
    readonly scopes: string[] = [],
  ) {
    super([`The chat could not be read (${fault})`, ...scopes].join(" "));
  }
}

/** For a model, in place of Intray's own cards and letters, which may be those of a localOnly skill. */
export const OWN_MESSAGE = "[a message from Intray]";

export function isWithin({ atMs }: ChatMessage, { sinceMs = 0, untilMs = Infinity }: PageRange): boolean {
  return atMs >= sinceMs && atMs < untilMs;
}
