// A call's arguments, as a person is asked to judge them: by the schema's titles, prose as a quotation, a list as a list.

import { asText, isObject, type JsonObject } from "../../lib/json.ts";
import { asWords, clip, head } from "../../lib/text.ts";
import type { Words } from "../../words/phrase.ts";
import type { Block } from "../seam/card.ts";
import { markOuterSpaces } from "./outer-spaces.ts";
import { isEmpty, visible } from "./values.ts";

const LONGEST_LABEL = 60;
const LONGEST_INLINE = 80;
// A line takes as much of a screen as this many characters, and an argument at least one line.
const LINE_WEIGHT = 40;
/** An object with more values in it than this reads better as JSON. */
const MOST_UNFOLDED = 12;

/** `whole` is false if anything had to be cut. */
export interface Content {
  blocks: Block[];
  whole: boolean;
}

/** A list has an item on each line of its text. */
interface Entry {
  label: string;
  text: string;
  style: "value" | "prose" | "list" | "empty";
}

/** Shares `length` characters among the arguments, short ones first, and marks every cut in its label. */
export function argumentBlocks(
  args: JsonObject,
  length: number,
  words: Words,
  schema: unknown = {},
): Content {
  const entries = entriesOf(args, schema, "", words);
  const filled = entries.filter(({ style }) => style !== "empty");
  const most = length === Infinity ? Infinity : Math.min(20, Math.max(4, Math.floor(length / LINE_WEIGHT)));
  const kept = filled.slice(0, most);
  const share = fairShare(
    kept.map(({ text }) => text.length),
    length,
  );
  const shown = kept.map((entry) => (length === Infinity ? entry : cut(entry, share, length, words)));

  const omitted = filled.length - kept.length;
  const empty = entries.filter(({ style }) => style === "empty").map(({ label }) => label);
  const emptyNote = clip(words.card.leftEmpty(empty), Math.max(100, length));
  const notes = [empty.length > 0 && emptyNote, omitted > 0 && words.action.cutArguments(omitted)];
  return {
    blocks: [...toBlocks(shown), ...notes.flatMap((text): Block[] => (text ? [{ kind: "note", text }] : []))],
    whole:
      omitted === 0 &&
      emptyNote === words.card.leftEmpty(empty) &&
      shown.every(({ label }, index) => label === kept[index]?.label),
  };
}

/** What the schema calls an argument, unless two would then be called the same. */
export function labelsOf(names: string[], schema: unknown): string[] {
  const labels = names.map((name) => {
    const { title } = propertyOf(schema, name);
    return typeof title === "string" && title.trim() ? title : asWords(name);
  });
  return (new Set(labels).size === labels.length ? labels : names).map(visible);
}

function propertyOf(schema: unknown, name: string): JsonObject {
  const property = isObject(schema) && isObject(schema.properties) && schema.properties[name];
  return isObject(property) ? property : {};
}

function entriesOf(object: JsonObject, schema: unknown, parent: string, words: Words): Entry[] {
  const labels = labelsOf(Object.keys(object), schema);
  return Object.entries(object).flatMap(([name, value], index) =>
    entriesOfValue(`${parent}${labels[index]}`, value, propertyOf(schema, name), words),
  );
}

function entriesOfValue(label: string, value: unknown, schema: JsonObject, words: Words): Entry[] {
  const one = (text: string, style: Entry["style"] = "value"): Entry[] => [
    { label, text: visible(text), style },
  ];
  if (isEmpty(value)) return one("", "empty");
  if (typeof value === "boolean") return one(words.card.yesOrNo(value));
  if (typeof value === "string") return one(markOuterSpaces(value), isProse(value) ? "prose" : "value");
  if (Array.isArray(value) && value.every(isListItem)) {
    const inline = value.join(", ");
    const isClear = inline.length <= LONGEST_INLINE && !value.some((item) => String(item).includes(","));
    return isClear ? one(inline) : one(value.join("\n"), "list");
  }
  const parts = Array.isArray(value)
    ? value.flatMap((item, index) =>
        entriesOfValue(`${label} ${index + 1}`, item, isObject(schema.items) ? schema.items : {}, words),
      )
    : isObject(value)
      ? entriesOf(value, schema, `${label} › `, words)
      : one(asText(value));
  const unfolds = parts.length <= MOST_UNFOLDED && parts.every((part) => part.label.length <= LONGEST_LABEL);
  return unfolds ? parts : one(asText(value, 2));
}

function isListItem(item: unknown): boolean {
  return typeof item === "number" || (typeof item === "string" && /^\S(.*\S)?$/.test(item));
}

/** A quotation does not show indentation or outer spaces, so text in which those may matter is boxed instead. */
function isProse(text: string): boolean {
  if (text.length <= LONGEST_INLINE && !text.includes("\n")) return false;
  const hasSentences = /[\p{L},.] \p{L}+ \p{L}|\p{Script=Han}{4}/u.test(text);
  const symbols = text.match(/[{}<>=;$|`\\]/g)?.length ?? 0;
  return (
    hasSentences && symbols <= text.length / 100 && !/^\s|^[ \t]|\t| {3}/m.test(text.replace(/\n+/g, "\n"))
  );
}

function cut(entry: Entry, share: number, length: number, words: Words): Entry {
  const { text } = entry;
  const label = clip(entry.label, LONGEST_LABEL);
  const start = head(text, share)
    .split("\n")
    .slice(0, Math.ceil(length / 100) + 2)
    .join("\n");
  if (start === text) return { ...entry, label };
  return { ...entry, label: words.action.cutValue(label, start.length, text.length), text: `${start}…` };
}

function toBlocks(entries: Entry[]): Block[] {
  const blocks: Block[] = [];
  for (const { label, text, style } of entries) {
    const last = blocks.at(-1);
    if (style === "prose") blocks.push(labelBlock(label), { kind: "quote", spans: [{ text }] });
    else if (style === "list") {
      const items = text.split("\n").map((item) => ({ depth: 0, spans: [{ text: item }] }));
      blocks.push(labelBlock(label), { kind: "list", items });
    } else if (last?.kind === "values") last.values.push({ label, text });
    else blocks.push({ kind: "values", values: [{ label, text }] });
  }
  return blocks;
}

export function labelBlock(label: string): Block {
  return { kind: "text", spans: [{ text: `${label}:`, bold: true }] };
}

/** The largest cap on one length that keeps the sum within `total`. */
function fairShare(lengths: number[], total: number): number {
  let left = total;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return Math.max(share, 10);
    left -= length;
  }
  return total;
}
