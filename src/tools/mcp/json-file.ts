// JSON that remembers the line of every key, as .mcp.json and plugins need.
import {
  findNodeAtLocation,
  type JSONVisitor,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { errorIn, FileError } from "../../config/problems.ts";
import { readTextFile } from "../../config/text-file.ts";
import { DEEPEST_JSON } from "../../lib/json.ts";

export interface JsonFile {
  path: string;
  tree: Node;
  lineOf(node: Node): number;
}

const HINTS: [RegExp, string][] = [
  [/^\s*```/, "Remove the lines of backticks around it."],
  [/[“”‘’„]/, "Replace the curly quotes with straight ones."],
  [/[，：｛｝［］]/, "Replace the full-width punctuation with plain , : { } [ ]."],
  [/[\u00a0\u2000-\u200b\u202f\u3000\ufeff]/, "Replace the no-break or invisible spaces with plain ones."],
  [/"[A-Za-z]:\\[^\\]/, "Write each backslash twice."],
  [/'\s*:/, "Use double quotes."],
];

/** JSON with comments and trailing commas. Undefined if the file is absent or empty. Throws FileError. */
export function readJsonFile(path: string, text = readTextFile(path) ?? ""): JsonFile | undefined {
  const lineOf = ({ offset }: { offset: number }): number => text.slice(0, offset).split("\n").length;
  const errors: ParseError[] = [];
  const guardDepth: JSONVisitor["onArrayBegin"] = (offset, _length, _line, _column, pathTo) => {
    if (pathTo().length > DEEPEST_JSON)
      throw new FileError([errorIn(path, lineOf({ offset }), "This is nested too deeply.")]);
  };
  visit(text, { onArrayBegin: guardDepth, onObjectBegin: guardDepth });
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [fault] = errors;
  if (tree) keepNumbersAsTyped(tree, text);
  if (!fault) return tree && { path, tree, lineOf };

  const line = lineOf(fault);
  const faulty = text.split("\n")[line - 1] ?? "";
  const hint = HINTS.find(([sign]) => sign.test(faulty))?.[1] ?? "Check the commas and brackets.";
  throw new FileError([
    errorIn(path, line, `This is not valid JSON (${printParseErrorCode(fault.error)}). ${hint}`),
  ]);
}

const NUMBER_SETTINGS = ["timeout", "callbackPort"];

/** A number that would not be written back as it was typed, such as the version 2.10 or a long id, is text. */
function keepNumbersAsTyped(node: Node, text: string): void {
  if (node.type === "property" && NUMBER_SETTINGS.includes(node.children?.[0]?.value)) return;
  for (const child of node.children ?? []) keepNumbersAsTyped(child, text);
  const typed = node.type === "number" && text.slice(node.offset, node.offset + node.length);
  if (typed && typed !== String(node.value)) Object.assign(node, { type: "string", value: typed });
}

export function child(node: Node, ...keys: string[]): Node | undefined {
  return findNodeAtLocation(node, keys);
}

/** An object's keys and values as written: one that appears twice is there twice. */
export function membersOf(node: Node): { name: string; key: Node; value: Node }[] {
  return (node.type === "object" ? (node.children ?? []) : []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [{ name: String(key.value), key, value }] : [],
  );
}
