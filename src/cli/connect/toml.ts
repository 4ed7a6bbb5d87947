// Replaces one table in the text of a TOML file, and leaves every other line as it was typed.

import { errorIn, FileError } from "../../config/problems.ts";
import { readTextFile } from "../../config/text-file.ts";

const KEY_PART = /[\w-]+|"(?:\\.|[^"\\\n])*"|'[^'\n]*'/g;
const KEY = String.raw`[ \t]*(?:${KEY_PART.source})(?:[ \t]*\.[ \t]*(?:${KEY_PART.source}))*[ \t]*`;
const sticky = (source: string): RegExp => new RegExp(source, "y");

const HEADING = sticky(String.raw`\[\[${KEY}\]\]|\[${KEY}\]`);
const ASSIGNMENT = sticky(String.raw`${KEY}=[ \t]*`);
const STRING = /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'/y;
const NUMBER_DATE_OR_TRUTH = /true|false|[+-]?(?:inf|nan)|[+-]?\d[\w.:+-]*(?: \d\d:[\w.:+-]+)?/y;
const BLANK = /(?:\s|#.*)*/y;
const LINE_END = /[ \t]*(?:#.*)?(?:\n|$)/y;

interface Statement {
  /** The table that a heading opens, or that an assignment stands in. */
  table: string[];
  /** With the table's. */
  key: string[];
  start: number;
  end: number;
}

/** `lines` has the table's heading. Throws FileError if the text is not TOML, or if the table cannot be added to it. */
export function withTable(file: string, name: string[], lines: string): string {
  const text = readTextFile(file) ?? "";
  const statements = statementsIn(file, text);
  const isUnder = (key: string[], table: string[]): boolean => table.every((part, at) => key[at] === part);
  const inline = statements.find(
    ({ table, key }) => key !== table && key.length < name.length && isUnder(name, key),
  );
  if (inline) {
    const message = `${inline.key.join(".")} is written in braces, so no table can be added to it. Give each of its entries a [heading].`;
    throw new FileError([errorIn(file, lineAt(text, inline.start), message)]);
  }
  const own = statements.filter(({ key }) => isUnder(key, name));
  // In any other place than that of its own heading, the new table would take in the assignments after it.
  const heading = own.find(({ table, key }) => key === table);
  const rest = own.reduceRight(
    (all, one) => all.slice(0, one.start) + (one === heading ? lines : "") + all.slice(one.end),
    text,
  );
  return heading ? rest : `${rest.trim() ? rest.replace(/\n*$/, "\n\n") : ""}${lines}`;
}

function statementsIn(file: string, text: string): Statement[] {
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const [found] = pattern.exec(text) ?? [];
    at += found?.length ?? 0;
    return found;
  };
  const fail = (expected: string): never => {
    throw new FileError([errorIn(file, lineAt(text, at), `This is not valid TOML. Expected ${expected}.`)]);
  };
  const takeValue = (): void => {
    if (take(STRING) ?? take(NUMBER_DATE_OR_TRUTH)) return;
    const isTable = (take(/[[{]/y) ?? fail("a value, with quotes around it if it is text")) === "{";
    const closing = isTable ? /\}/y : /\]/y;
    for (take(BLANK); !take(closing); take(BLANK)) {
      if (isTable && !take(ASSIGNMENT)) fail("name = value, or }");
      takeValue();
      take(BLANK);
      if (take(closing)) return;
      if (!take(/,/y)) fail("a comma or a closing bracket");
    }
  };

  const statements: Statement[] = [];
  let table: string[] = [];
  for (take(BLANK); at < text.length; take(BLANK)) {
    const start = text.lastIndexOf("\n", at) + 1;
    const heading = take(HEADING);
    if (heading) table = partsOf(heading);
    const key = heading
      ? table
      : [...table, ...partsOf(take(ASSIGNMENT) ?? fail("a [heading], or name = value"))];
    if (!heading) takeValue();
    if (take(LINE_END) === undefined) fail("the end of the line");
    statements.push({ table, key, start, end: at });
  }
  return statements;
}

const partsOf = (key: string): string[] =>
  (key.match(KEY_PART) ?? []).map((part) => part.replace(/^["']|["']$/g, ""));

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;
