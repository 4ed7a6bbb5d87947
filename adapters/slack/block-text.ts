// Writes out the blocks of a message that somebody else composed. Slack keeps adding kinds of block, so one that is
// not known is searched for text under the usual keys.
import { z } from "zod";
import { joinLines, joinPieces, tableText } from "../../src/cards/seam/message-text.ts";
import { decodeMarkup, decodeMrkdwn, emojiIn, type Names } from "./decode.ts";

const words = z.string().optional().catch(undefined);
const children = z.array(z.unknown()).catch([]);

const node = z.looseObject({
  type: z.string().catch(""),
  elements: children,
  rows: z.array(children).catch([]),
  url: words,
  name: words,
  alt_text: words,
  fallback: words,
  range: words,
  user_id: words,
  channel_id: words,
  usergroup_id: words,
  indent: z.int().min(0).max(8).catch(0),
  offset: z.int().catch(0),
});
const struck = z.object({ style: z.object({ strike: z.literal(true) }) });

// biome-ignore format: a plain list of words
const HOLDS_TEXT = ["title", "subtitle", "label", "text", "body", "description", "details", "output", "fields", "elements",
  "blocks", "child_blocks", "tasks", "accessory", "actions"];

export function blockText(block: unknown, names?: Names): string {
  if (typeof block === "string") return block;
  if (Array.isArray(block)) return joinLines(block.map((each) => blockText(each, names)));
  const { data } = node.safeParse(block);
  if (!data) return "";
  const textOf = (child: unknown): string => blockText(child, names);
  const label = (): string => textOf(data.text);
  const paragraph = (): string =>
    joinPieces(data.elements.map((each) => ({ text: textOf(each), isStruck: isStruck(each) })));
  switch (data.type) {
    case "mrkdwn":
      return decodeMrkdwn(label(), names);
    case "rich_text_section":
      return paragraph();
    case "rich_text_quote":
      return paragraph().replace(/^/gm, "> ");
    case "rich_text_preformatted":
      return `\`\`\`${paragraph()}\`\`\``;
    case "rich_text_list": {
      const bullet = (index: number) => (data.style === "ordered" ? `${data.offset + index + 1}.` : "•");
      return joinLines(
        data.elements.map((item, index) => `${"  ".repeat(data.indent)}${bullet(index)} ${textOf(item)}`),
      );
    }
    case "table":
    case "data_table":
      return tableText(data.rows.map((row) => row.map(textOf)));
    case "raw_number":
      return label() || String(data.value ?? "");
    case "link":
      return decodeMarkup(data.url ?? "", label());
    case "button":
      return `[button: ${data.url ? decodeMarkup(data.url, label()) : label()}]`;
    case "user":
      return decodeMarkup(`@${data.user_id}`, undefined, names);
    case "channel":
      return decodeMarkup(`#${data.channel_id}`, undefined, names);
    case "usergroup":
      return `@${data.usergroup_id}`;
    case "broadcast":
      return `@${data.range}`;
    case "emoji":
      return emojiIn(block)[0]?.character ?? `:${data.name}:`;
    case "date":
      return data.fallback ?? "";
    case "image":
      return `[picture: ${data.alt_text ?? ""}]`;
    default: {
      // The spaces of a piece of text matter, so they are not dropped as an empty line would be.
      const parts = HOLDS_TEXT.map((key) => textOf(data[key])).filter(Boolean);
      return parts.join("\n") || (data.url ?? "");
    }
  }
}

export function typeOfBlock(block: unknown): string | undefined {
  return node.safeParse(block).data?.type;
}

function isStruck(element: unknown): boolean {
  return struck.safeParse(element).success;
}

export function hasStruckText(block: unknown): boolean {
  return isStruck(block) || !!node.safeParse(block).data?.elements.some(hasStruckText);
}
