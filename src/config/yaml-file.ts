import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type LineCounter,
  type Pair,
  visit,
  type YAMLError,
} from "yaml";
import type { z } from "zod";
import { finderBy } from "../lib/collections.ts";
import { messageOf } from "../lib/errors.ts";
import { DEEPEST_JSON, isObject, isTooDeep } from "../lib/json.ts";
import { hasTooManyDigits } from "../lib/numerals.ts";
import { atOnce } from "../lib/slices.ts";
import { figure } from "../lib/text.ts";
import { explainIssues, type Path } from "./fields.ts";
import { errorIn, FileError, type Problem } from "./problems.ts";
import { readSyntax, type Syntax } from "./yaml-syntax.ts";

/** The parser multiplies the uses of an anchor by those inside it, so a file cannot grow without bound. */
const MOST_ALIAS_USES = 2000;

const findPair = finderBy(({ key }: Pair) => String(isScalar(key) ? key.value : key));

/** YAML that remembers the line of every key, so that any later complaint can point at it. */
export class YamlFile {
  readonly document: Document;
  /** Top-level keys whose values were written somewhere else in the file. */
  readonly writtenAt = new Map<PropertyKey, Path>();
  readonly #lines: LineCounter;
  /** By their text: the numbers that are held as text, until a setting asks for a number. */
  readonly #numbers = new Map<unknown, number>();

  /** Throws FileError on a syntax error. */
  constructor(
    readonly file: string,
    text: string,
    { document, lines }: Syntax = atOnce(readSyntax(text)),
  ) {
    this.document = document;
    this.#lines = lines;
    // One slip sets off a train of errors, and only the first says anything.
    const [error] = [...this.document.errors, ...this.document.warnings];
    const [offset, fault] = firstSlip(this.document, text, error?.pos[0]) ?? [
      error?.pos[0] ?? 0,
      error && explainSyntax(error, text),
    ];
    if (fault) throw new FileError([errorIn(file, this.lineAt(offset), fault)]);
    this.#keepNumbersAsTyped();
  }

  /** YAML would make 12345 of the account 012345, and 2.1 of the version 2.10. */
  #keepNumbersAsTyped(): void {
    visit(this.document, {
      Scalar: (_, node) => {
        const { value, source = "", tag } = node;
        if (typeof value !== "number" || tag) return;
        if (!hasTooManyDigits(source)) {
          if (source === String(value)) return;
          this.#numbers.set(source, value);
        }
        node.value = source;
      },
    });
  }

  value(): unknown {
    let value: unknown;
    try {
      value = this.document.toJS({ maxAliasCount: MOST_ALIAS_USES }) ?? {};
    } catch (error) {
      const cause = messageOf(error);
      const message = cause.startsWith("Excessive alias count")
        ? `An anchor is used more than ${figure(MOST_ALIAS_USES)} times, counting uses inside other anchors. Write some of them out.`
        : `${cause}. Quote a value that starts with *.`;
      throw new FileError([errorIn(this.file, null, message)]);
    }
    if (!isTooDeep(value)) return value;
    const message = `This is nested more than ${DEEPEST_JSON} deep, or an alias leads back to itself.`;
    throw new FileError([errorIn(this.file, null, message)]);
  }

  /** An unquoted value is text or a number, whichever its setting takes. Throws FileError with every fault. */
  parse<T>(schema: z.ZodType<T>, value: unknown = this.value()): T {
    const first = schema.safeParse(value, { reportInput: true });
    if (first.success) return first.data;
    const reread = first.error.issues.reduce(
      (all, issue) => changedAt(all, issue.path, (item) => this.#otherReading(item, issue)),
      value,
    );
    const result = schema.safeParse(reread, { reportInput: true });
    if (result.success) return result.data;
    throw new FileError(explainIssues(result.error).map(({ path, message }) => this.error(path, message)));
  }

  #otherReading(value: unknown, issue: z.core.$ZodIssue): unknown {
    if (issue.code === "invalid_format" || issue.code === "invalid_key") return value;
    const wantsText = issue.code === "invalid_type" && issue.expected === "string";
    if (wantsText) return typeof value === "number" ? String(value) : value;
    return this.#numbers.get(value) ?? value;
  }

  error(path: Path, message: string): Problem {
    return errorIn(this.file, this.lineOf(path), message);
  }

  lineAt(offset: number): number {
    return this.#lines.linePos(offset).line;
  }

  /** The line of the deepest part of the path that exists. */
  lineOf(path: Path): number | null {
    let node: unknown = this.document.contents;
    let offset: number | undefined;
    for (const part of this.writtenAt.get(path[0] ?? "") ?? path) {
      const pair = isMap(node) && typeof part === "string" ? findPair(node.items, part) : null;
      const start = isSeq(node) ? node.items[Number(part)] : pair?.key;
      if (!isNode(start)) break;
      offset = start.range?.[0];
      node = pair ? pair.value : start;
    }
    return offset === undefined ? null : this.lineAt(offset);
  }
}

/** A copy with the item at `path` changed. A list of one may have been written as its only item. */
function changedAt(value: unknown, [key, ...rest]: Path, change: (item: unknown) => unknown): unknown {
  if (key === undefined) return change(value);
  if (Array.isArray(value))
    return value.map((item, at) => (at === key ? changedAt(item, rest, change) : item));
  if (key === 0) return changedAt(value, rest, change);
  if (!isObject(value) || !Object.hasOwn(value, key)) return value;
  return { ...value, [key]: changedAt(value[String(key)], rest, change) };
}

/** What word processors and input methods put in place of YAML's own marks, and YAML takes for text. */
const LOOKALIKES: [RegExp, string][] = [
  [
    /^[“”„](.*[“”]|[^“”]*)$|^[‘’](.*[‘’]|[^‘’]*)$/s,
    'This has curly quotes. Replace them with "straight quotes", or put straight ones around them.',
  ],
  [
    /^[\u00a0\u2000-\u200b\u3000\ufeff]|^(-|\S+:)\u00a0|\u00a0$/,
    "This has a no-break, full-width or invisible space. Type an ordinary space in its place.",
  ],
];

/** What the parser lets through, and reads as its author did not mean. */
function firstSlip(
  document: Document,
  text: string,
  upTo = Infinity,
): [offset: number, fault: string] | undefined {
  let found: [number, string] | undefined;
  visit(document, {
    Scalar(_, { type, source = "", range }) {
      const [start = 0, end] = range ?? [];
      if (start > upTo) return visit.BREAK;
      const fault =
        type === "PLAIN"
          ? LOOKALIKES.find(([pattern]) => pattern.test(source))?.[1]
          : type === "QUOTE_SINGLE" && swallowsKeys(text, start, end) && "This value's ' is never closed.";
      if (fault) found ??= [start, fault];
      return undefined;
    },
  });
  return found;
}

/** The parser can carry a ' that was left open on to a later '', over the keys between. */
function swallowsKeys(text: string, start: number, end?: number): boolean {
  const lead = text.slice(text.lastIndexOf("\n", start) + 1, start);
  const keyIndent = Math.max(0, lead.search(/\S/));
  const [, ...later] = text.slice(start, end).split("\n");
  return later.some((line) => line.trim() && line.search(/\S/) <= keyIndent);
}

function explainSyntax({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset - 1) + 1).split("\n", 1);
  if (/^\s*(```|~~~)/.test(line))
    return "This is a Markdown code fence, and no part of the YAML. Remove it, and its other half.";
  if (code === "TAB_AS_INDENT") return "YAML cannot be indented with tabs. Use spaces.";
  if (message.endsWith("character `")) return "YAML has no use for a ` here. Put quotes around the value.";
  if (code === "DUPLICATE_KEY") return "This key appears twice. Keep one.";
  return `This is not valid YAML: ${message}. Check the indentation, and put "straight quotes" around a value that has : # * or { in it.${fullWidthHint(line)}`;
}

function fullWidthHint(line: string): string {
  return /[，：]/.test(line)
    ? " If ， or ： is meant as punctuation here, write a plain , or : and a space."
    : "";
}
