import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type YAMLError,
} from "yaml";
import type { z } from "zod";
import { messageOf } from "../lib/errors.ts";
import { explainIssues, type Path } from "./fields.ts";
import { errorIn, FileError, type Problem } from "./problems.ts";

/** YAML that remembers the line of every key, so that any later complaint can point at it. */
export class YamlFile {
  readonly document: Document;
  /** Top-level keys whose values were written somewhere else in the file. */
  readonly writtenAt = new Map<PropertyKey, Path>();
  readonly #lines = new LineCounter();

  /** Throws FileError on a syntax error. */
  constructor(
    readonly file: string,
    text: string,
  ) {
    this.document = parseDocument(text, {
      lineCounter: this.#lines,
      prettyErrors: false,
      logLevel: "error",
      merge: true,
    });
    // One slip sets off a train of errors, and only the first says anything.
    const [error] = [...this.document.errors, ...this.document.warnings];
    const [offset, fault] = firstLookalike(this.document, error?.pos[0]) ?? [
      error?.pos[0] ?? 0,
      error && explainSyntax(error),
    ];
    if (fault) throw new FileError([errorIn(file, this.lineAt(offset), fault)]);
  }

  value(): unknown {
    try {
      return this.document.toJS() ?? {};
    } catch (error) {
      throw new FileError([
        errorIn(this.file, null, `${messageOf(error)}. Quote a value that starts with *.`),
      ]);
    }
  }

  /** Throws FileError with every fault. */
  parse<T>(schema: z.ZodType<T>, value: unknown = this.value()): T {
    const result = schema.safeParse(value, { reportInput: true });
    if (result.success) return result.data;
    throw new FileError(explainIssues(result.error).map(({ path, message }) => this.error(path, message)));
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
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === part)
        : null;
      const start = isSeq(node) ? node.items[Number(part)] : pair?.key;
      if (!isNode(start)) break;
      offset = start.range?.[0];
      node = pair ? pair.value : start;
    }
    return offset === undefined ? null : this.lineAt(offset);
  }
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

function firstLookalike(document: Document, upTo = Infinity): [offset: number, fault: string] | undefined {
  let found: [number, string] | undefined;
  visit(document, {
    Scalar(_, { type, source = "", range }) {
      const fault = type === "PLAIN" && LOOKALIKES.find(([pattern]) => pattern.test(source))?.[1];
      if (fault && range && range[0] <= upTo) found ??= [range[0], fault];
    },
  });
  return found;
}

function explainSyntax({ code, message }: YAMLError): string {
  if (code === "TAB_AS_INDENT") return "YAML cannot be indented with tabs. Use spaces.";
  if (code === "DUPLICATE_KEY") return "This key appears twice. Keep one.";
  return `This is not valid YAML: ${message}. Check the indentation, and put "straight quotes" around a value that has : # * or { in it.`;
}
