// Turns one Feishu message of any type into text, for someone who reads it and cannot open it.
import { z } from "zod";
import { joinLines, nameAndId, struckOut, tableText } from "../../src/cards/seam/message-text.ts";
import { decodeContent, mention, type Names, namesOf, parseJson, resourcesIn, undoLink } from "./decode.ts";

const words = z.string().catch("");

const cardNode = z.looseObject({ tag: words, href: words, user_id: words, user_name: words });
const table = z.object({
  columns: z.array(z.object({ name: z.string(), display_name: words })),
  rows: z.array(z.record(z.string(), z.unknown())),
});

// biome-ignore format: a plain list of words
const HOLDS_TEXT = ["header", "title", "subtitle", "text", "content", "body", "fields", "elements", "columns", "extra",
  "actions", "summary", "name", "address"];

/** `type`, `content` and `mentions` are as an event or the REST API gives them. */
export function messageText(type: string, content: string, mentions?: unknown): string {
  const names = namesOf(z.array(mention).catch([]).parse(mentions));
  const json = parseJson(content);
  if (type === "interactive") return cardText(json, names) || "[card]";
  const attached = resourcesIn("", type, content).map((file) =>
    file.type === "image" ? "[picture]" : `[file: ${file.name}]`,
  );
  const text = joinLines([decodeContent(type, content, names), ...attached]);
  // A task, an event or a place has a name, and a sticker has nothing to read.
  return text || `[${[type, cardText(json, names)].filter(Boolean).join(": ")}]`;
}

/** Takes card JSON 1.0 and 2.0, and the outline that Feishu gives of a card, whose lines are lists of pieces. */
function cardText(node: unknown, names: Names): string {
  if (typeof node === "string" || typeof node === "number") return decodeMarkdown(String(node), names);
  const textOf = (child: unknown): string => cardText(child, names);
  if (Array.isArray(node))
    return joinLines(node.map((line) => (Array.isArray(line) ? line.map(textOf).join("") : textOf(line))));
  const { data } = cardNode.safeParse(node);
  if (!data) return "";
  const { columns, rows } = table.safeParse(node).data ?? {};
  if (columns && rows)
    return tableText([
      columns.map(({ name, display_name }) => display_name || name),
      ...rows.map((row) => columns.map(({ name }) => textOf(row[name]))),
    ]);
  if (data.tag === "at") return names.get(data.user_id) ?? `@${nameAndId(data.user_name, data.user_id)}`;
  if (data.tag === "img") return "[picture]";
  if (data.tag === "button") return `[button: ${textOf(data.text)}]`;
  if (data.href) return undoLink(textOf(data.text), data.href);
  // An element's `name` is its key in a form, and is not shown.
  const keys = HOLDS_TEXT.filter((key) => !(data.tag && key === "name"));
  const [inFirstLanguage] = Object.values(Object(data.i18n_elements ?? data.i18n));
  const parts = keys.map((key) => textOf(data[key]));
  return [...parts, data.content || data.elements ? "" : textOf(inFirstLanguage)].filter(Boolean).join("\n");
}

function decodeMarkdown(text: string, names: Names): string {
  return text
    .replace(
      /<at id=["']?([\w-]+)["']?>([^<]*)<\/at>/g,
      (_, id: string, name: string) => `@${nameAndId(name, id)}`,
    )
    .replace(/@_user_\d+/g, (key) => names.get(key) ?? key)
    .replace(/<\/?(?:font|text_tag)\b[^<>]*>/g, "")
    .replace(/~~([^~\n]+)~~/g, (_, struck: string) => struckOut(struck));
}
