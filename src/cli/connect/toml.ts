// Replaces one table in the text of a TOML file, and leaves every other line as it was typed.

import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { errorIn, FileError } from "../../config/problems.ts";
import { readTextFile } from "../../config/text-file.ts";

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

/** Each heading and assignment, from the start of its first line to the end of its last. */
function statementsIn(file: string, text: string): Statement[] {
  const lines = ({ range: [from, to] }: AST.TOMLNode) => ({
    start: text.lastIndexOf("\n", from) + 1,
    end: text.indexOf("\n", to) + 1 || text.length,
  });
  const assignment = (table: string[], node: AST.TOMLKeyValue): Statement => ({
    table,
    key: [...table, ...getStaticTOMLValue(node.key)],
    ...lines(node),
  });
  return parse(file, text).body[0].body.flatMap((node) => {
    if (node.type === "TOMLKeyValue") return assignment([], node);
    const table = getStaticTOMLValue(node.key);
    return [{ table, key: table, ...lines(node.key) }, ...node.body.map((each) => assignment(table, each))];
  });
}

function parse(file: string, text: string): AST.TOMLProgram {
  try {
    return parseTOML(text);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new FileError([errorIn(file, error.lineNumber, `This is not valid TOML. ${error.message}.`)]);
  }
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;
