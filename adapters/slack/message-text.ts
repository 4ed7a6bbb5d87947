// Turns one Slack message into text: what its sender wrote, and what it encloses.
import { z } from "zod";
import { type Enclosure, joinLines, nameAndId, withEnclosures } from "../../src/cards/seam/message-text.ts";
import { blockText, hasStruckText, typeOfBlock } from "./block-text.ts";
import { decodeMarkup, decodeMrkdwn, decodeText, type Names } from "./decode.ts";

const words = z.string().catch("");
const list = z.array(z.unknown()).catch([]);
const files = z.array(z.object({ name: words })).catch([]);

const message = z
  .object({ text: words, blocks: list, attachments: list, files })
  .catch({ text: "", blocks: [], attachments: [], files: [] });

/** Slack does not document the fields of a forwarded message, from `is_share` on. */
const attachment = z.object({
  pretext: words,
  title: words,
  title_link: words,
  text: words,
  fields: z.array(z.object({ title: words, value: words })).catch([]),
  blocks: list,
  footer: words,
  fallback: words,
  author_name: words,
  service_name: words,
  ts: z.coerce.number().positive().max(1e11).optional().catch(undefined),
  is_share: z.boolean().catch(false),
  is_msg_unfurl: z.boolean().catch(false),
  author_id: words,
  from_url: words,
  message_blocks: z.array(z.object({ message: z.object({ blocks: list }) })).catch([]),
  attachments: list,
  files,
});

/** All of a message, as it comes in an event or from history. */
export function messageText(raw: unknown, names?: Names): string {
  const own = joinLines([ownWords(raw, names), ...fileLines(message.parse(raw).files)]);
  return withEnclosures(own, enclosuresIn(raw, names));
}

/** The ids of the people and channels that a message mentions, anywhere in it. */
export function mentionedIds(raw: unknown): string[] {
  const { text, blocks, attachments } = message.parse(raw);
  const found = JSON.stringify([text, blocks, attachments]).matchAll(
    /<[@#](\w+)|"type":"(?:user|channel)","(?:user|channel)_id":"(\w+)"/g,
  );
  return [...new Set([...found].flatMap(([, inText, inBlock]) => inText ?? inBlock ?? []))];
}

export function ownWords(raw: unknown, names?: Names): string {
  const { text, blocks } = message.parse(raw);
  const prose = blocks.filter((block) => !isTable(block));
  if (prose.length === 0) return decodeMrkdwn(text, names);
  // What a person typed is most exactly in `text`. An app's `text` is only its notification.
  const isAsTyped =
    text && prose.every((block) => typeOfBlock(block) === "rich_text" && !hasStruckText(block));
  return isAsTyped ? decodeText(text, prose, names) : blockText(prose, names) || decodeMrkdwn(text, names);
}

export function enclosuresIn(raw: unknown, names?: Names): Enclosure[] {
  const { blocks, attachments } = message.parse(raw);
  return [
    ...blocks.filter(isTable).map((table): Enclosure => ({ kind: "table", text: blockText(table, names) })),
    ...attachments.flatMap((each) => toEnclosure(each, names) ?? []),
  ].filter(({ text }) => text);
}

function toEnclosure(raw: unknown, names?: Names): Enclosure | undefined {
  const { data } = attachment.safeParse(raw);
  if (!data) return undefined;
  const decode = (text: string): string => decodeMrkdwn(text, names);
  const link = data.from_url || undefined;
  if (data.is_share || data.is_msg_unfurl) {
    const blocks = [...data.message_blocks.flatMap(({ message }) => message.blocks), ...data.blocks];
    return {
      kind: "forwarded",
      author: nameAndId(data.author_name, data.author_id) || undefined,
      at: data.ts ? new Date(data.ts * 1000).toISOString() : undefined,
      link,
      text: messageText({ ...data, blocks }, names) || decode(data.fallback),
    };
  }
  const text = joinLines([
    decode(data.pretext),
    data.title_link ? decodeMarkup(data.title_link, decode(data.title)) : decode(data.title),
    decode(data.text),
    ...data.fields.map(({ title, value }) => [title, decode(value)].filter(Boolean).join(": ")),
    blockText(data.blocks, names),
    decode(data.footer),
  ]);
  if (data.blocks.length > 0 && data.blocks.every(isTable)) return { kind: "table", text };
  const author = data.author_name || data.service_name || undefined;
  return { kind: "attachment", author, link, text: text || decode(data.fallback) };
}

function isTable(block: unknown): boolean {
  return ["table", "data_table"].includes(typeOfBlock(block) ?? "");
}

function fileLines(shared: { name: string }[]): string[] {
  return shared.map(({ name }) => `[file: ${name}]`);
}
