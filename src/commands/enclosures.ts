// Gathers what came with a message: what it carries, what it quotes, and the thread around it.
// A part that cannot be fetched stops nothing. The person and the model are both told that it is missing.

import type { Reply, Typed } from "../cards/seam/adapter.ts";
import { nameAndId } from "../cards/seam/message-text.ts";
import type { Neighbours } from "../cards/seam/neighbours.ts";
import { type ChatMessage, type ChatReader, ReadError } from "../cards/seam/reading.ts";
import { findRepliedTo } from "../inbox/replies.ts";
import { OWN_MESSAGE } from "../lib/chat-reading.ts";
import { withDeadline } from "../lib/clock.ts";
import type { Enclosure } from "../lib/enclosure.ts";
import { messageOf } from "../lib/errors.ts";
import { withinLimits } from "../policy/enclosure-limits.ts";
import type { Enclosed } from "../store/tables/chat-requests.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";
import { type CommandContext, textReply } from "./context.ts";

const MOST_READ = 1_000;
const DEADLINE_MS = 20_000;

interface Sender {
  /** Their address. */
  from: string;
  /** They go on from a run, whose model has already seen what they and Intray said. */
  continuesARun: boolean;
}

export async function gatherEnclosed(
  ctx: CommandContext,
  from: string,
  typed: Typed,
  continuesARun: boolean,
): Promise<Enclosed | undefined> {
  const { deps, adapter, words } = ctx;
  const { reader } = adapter;
  const neighbours = continuesARun ? await unseenNeighbours(ctx, typed) : typed.neighbours;
  const fetched: Enclosed =
    reader && neighbours
      ? await withDeadline(deps.clock, DEADLINE_MS, new Error(words.files.tooSlow), (signal) =>
          fetchNeighbours(reader, neighbours, { from, continuesARun }, signal),
        ).catch((error: unknown) => ({ items: [], gaps: [gapFor(error)] }))
      : { items: [], gaps: [] };
  const { items, gaps } = withinLimits([...fetched.items, ...(typed.enclosed ?? [])], (text) =>
    deps.secrets.mask(text),
  );
  gaps.unshift(...fetched.gaps);
  if (items.length + gaps.length === 0) return undefined;
  const readIn = neighbours && !neighbours.isDirect && fetched.items.length > 0 ? neighbours : undefined;
  const thread = readIn?.thread ?? readIn?.quotes;
  const linked = items.flatMap(
    ({ kind, link }) => (kind === "forwarded" && link && reader?.locate(link)) || [],
  );
  const sources = new Set([...(readIn ? [readIn] : []), ...linked].map(({ chat }) => chat));
  const privateChat = (await privateAmong(ctx, from, [...sources])).join(" ");
  return {
    items,
    gaps,
    ...(readIn && thread && { writtenIn: { chat: readIn.chat, thread } }),
    ...(privateChat && { privateChat }),
  };
}

/** A direct chat holds nothing that the run has not seen, and nor does a quotation of the run's own card. */
async function unseenNeighbours(
  { deps, person, platform }: CommandContext,
  { neighbours, under = [] }: Typed,
): Promise<Neighbours | undefined> {
  if (!neighbours) return undefined;
  if (neighbours.isDirect) return { ...neighbours, thread: undefined, quotes: undefined };
  const quotesTheRun = await findRepliedTo(deps.store.db, { person: person.id, platform }, under.slice(0, 1));
  return quotesTheRun ? { ...neighbours, quotes: undefined } : neighbours;
}

/** The sender has just written in this chat, so they are known to be a member of it. */
async function fetchNeighbours(
  reader: ChatReader,
  { chat, id, thread, quotes, isBundle }: Neighbours,
  { from, continuesARun }: Sender,
  signal: AbortSignal,
): Promise<Enclosed> {
  const read = new Map<string, ChatMessage>();
  const gaps: Phrase[] = [];
  for (const start of [thread, quotes, isBundle ? id : undefined]) {
    if (!start || read.has(start)) continue;
    let cursor: string | undefined;
    do {
      signal.throwIfAborted();
      const page = await reader.read({ chat, thread: start }, { cursor });
      for (const message of page.messages) read.set(message.id, message);
      cursor = page.next;
    } while (cursor && read.size < MOST_READ);
    if (cursor) gaps.push(phrase("threadTooLong", read.size));
  }
  const isKnown = ({ author, forwarded }: ChatMessage): boolean =>
    continuesARun && !forwarded && (author.kind === "self" || author.id === from);
  const items = [...read.values()].flatMap((message) => {
    if (message.id === id)
      return (message.forwarded ?? []).flatMap((part) => toEnclosures(part, "forwarded"));
    if (isKnown(message)) return [];
    const text = message.author.kind === "self" ? OWN_MESSAGE : message.text;
    return toEnclosures({ ...message, text }, message.id === quotes ? "quoted" : "thread");
  });
  return { items, gaps };
}

/** A chat that cannot be shown to be open to all counts as private. */
async function privateAmong(
  { deps, adapter: { reader } }: CommandContext,
  person: string,
  ids: string[],
): Promise<string[]> {
  if (!reader) return ids;
  const isOpen = (id: string): Promise<boolean> =>
    withDeadline(deps.clock, DEADLINE_MS, new Error("Too slow"), () => reader.find(person, { id })).then(
      ([chat]) => !chat.isPrivate,
      () => false,
    );
  const open = await Promise.all(ids.map(isOpen));
  return ids.filter((_id, index) => !open[index]);
}

function toEnclosures({ author, atMs, text, forwarded }: ChatMessage, kind: Enclosure["kind"]): Enclosure[] {
  if (forwarded) return forwarded.flatMap((part) => toEnclosures(part, "forwarded"));
  return [{ kind, author: nameAndId(author.name, author.id), at: new Date(atMs).toISOString(), text }];
}

function gapFor(error: unknown): Phrase {
  if (!(error instanceof ReadError)) return phrase("enclosedNotFetched", messageOf(error));
  return error.fault === "scope"
    ? phrase("enclosedNeedsScope", error.scopes.join(", "))
    : phrase("enclosedGone");
}

export function notingGaps(ctx: CommandContext, reply: Reply, enclosed: Enclosed | undefined): Reply {
  return withNotes(ctx, reply, enclosed?.gaps.map((gap) => say(gap, ctx.words)) ?? []);
}

/** Adds sentences that the person has to see, whatever kind of reply they get. */
export function withNotes({ words }: CommandContext, reply: Reply, notes: string[]): Reply {
  if (notes.length === 0 || reply.kind === "errors") return reply;
  const note = { kind: "note", text: words.letter.sentences(notes) } as const;
  if (reply.kind === "card")
    return { ...reply, card: { ...reply.card, blocks: [...reply.card.blocks, note] } };
  if (reply.kind === "form") return { ...reply, form: { ...reply.form, intro: [...reply.form.intro, note] } };
  return textReply(words.letter.sentences([reply.text, ...notes]));
}
