// What the parser's `parseDocument` does, in pieces, and in a time that grows in step with the number of keys.

import {
  Composer,
  type CST,
  type Document,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  visit,
  YAMLParseError,
} from "yaml";
import type { Pausable } from "../lib/slices.ts";

const LEXEMES_AT_A_TIME = 1000;

export interface Syntax {
  document: Document;
  lines: LineCounter;
}

export function* readSyntax(text: string): Pausable<Syntax> {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (++count % LEXEMES_AT_A_TIME === 0) yield;
  }
  tokens.push(...parser.end());
  yield;
  // Its own check of keys compares each with every other.
  const composer = new Composer({ logLevel: "error", merge: true, uniqueKeys: false });
  const [document, second] = composer.compose(tokens, true, text.length);
  if (!document) throw new Error("The YAML parser made no document");
  yield;
  noteRepeatedKey(document);
  if (second) {
    const [start, end] = second.range;
    document.errors.push(
      new YAMLParseError([start, end], "MULTIPLE_DOCS", "Source contains multiple documents"),
    );
  }
  return { document, lines };
}

/** Puts the first one among the errors, at its place in the text. */
function noteRepeatedKey(document: Document): void {
  let first = Infinity;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) first = Math.min(first, key.range?.[0] ?? 0);
        seen.add(key.value);
      }
    },
  });
  if (first === Infinity) return;
  const error = new YAMLParseError([first, first + 1], "DUPLICATE_KEY", "Map keys must be unique");
  const later = document.errors.findIndex(({ pos }) => pos[0] > first);
  document.errors.splice(later < 0 ? document.errors.length : later, 0, error);
}
