// Changes one top-level section in the text of intray.yaml, leaving the rest as it was typed.

import { type Document, isAlias, isMap, isNode, isScalar, parseDocument, YAMLMap } from "yaml";

/** `change` is given a document that has the section, if the text has it, and perhaps no other. */
export function withSection(
  text: string,
  key: string,
  change: (document: Document, root: YAMLMap) => void,
): string {
  const [before, section, after] = aroundSection(text, key);
  // Numbers are read as text, so that 007 is printed again as it was typed.
  const document: Document = parseDocument(section, {
    merge: true,
    schema: "failsafe",
    customTags: ["bool", "null"],
  });
  const indent = section.match(/^( +)[^\s#]/m)?.[1]?.length ?? 2;
  const print = (): string => document.toString({ indent, lineWidth: 0, verifyAliasOrder: false });
  const root = rootOf(document);
  const unchanged = print();
  change(document, root);
  return print() === unchanged ? text : before + print() + after;
}

/** Printing a document evens out its spacing, so only the lines of one section go through that, where possible. */
function aroundSection(text: string, name: string): [before: string, section: string, after: string] {
  const { contents, directives } = parseDocument(text);
  const startsLine = (offset = 0): boolean => offset === 0 || text[offset - 1] === "\n";
  const isPlain = !contents || (isMap(contents) && !contents.flow && startsLine(contents.range[0]));
  if (!isPlain || directives.docEnd) return ["", text, ""];

  const keys = isMap(contents) ? contents.items.map(({ key }) => key) : [];
  const index = keys.findIndex((key) => isScalar(key) && key.value === name);
  const start = keys[index]?.range[0];
  if (start === undefined) return [text.trim() ? endLine(text).replace(/(?<!\n)\n$/, "\n\n") : "", "", ""];
  const lines = text.slice(start, keys[index + 1]?.range[0]).split(/(?<=\n)/);
  const section = lines.slice(0, lines.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1).join("");
  return [text.slice(0, start), section, text.slice(start + section.length)];
}

function rootOf(document: Document): YAMLMap {
  if (isMap(document.contents)) return document.contents;
  const root = mapInPlaceOf(document.contents, false);
  document.contents = root;
  return root;
}

/** The map under `key`, made if there is none. */
export function mapAt(document: Document, parent: YAMLMap, key: string, flow = false): YAMLMap {
  const pair = parent.items.find((item) => String(isScalar(item.key) ? item.key.value : item.key) === key);
  if (isMap(pair?.value)) return pair.value;
  const map = mapInPlaceOf(pair?.value, flow);
  if (isAlias(pair?.value)) map.add(document.createPair("<<", pair.value));
  if (pair) pair.value = map;
  else parent.add(document.createPair(key, map));
  return map;
}

function mapInPlaceOf(old: unknown, flow: boolean): YAMLMap {
  const map = new YAMLMap();
  map.flow = flow;
  map.commentBefore = commentsOn(old);
  return map;
}

/** For whatever takes the place of an empty value. */
export function commentsOn(old: unknown): string | undefined {
  if (!isNode(old) || isAlias(old)) return undefined;
  return [old.commentBefore, old.comment].filter(Boolean).join("\n") || undefined;
}

export function endLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}
