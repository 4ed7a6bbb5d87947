// Reads a CSV, TSV or xlsx file as rows of text, so that no id or amount is ever rounded.
import { z } from "zod";
import { phrase } from "../../words/phrase.ts";
import { type Table, TableFault, tableOf } from "../tables/table.ts";
import { builtin } from "./builtin.ts";
import { readGranted } from "./granted-paths.ts";
import { inOwnersWords } from "./owners-words.ts";

/** In characters of JSON. Steps get the whole table or none of it, and it is kept with their run. */
const LONGEST_TABLE = 10_000_000;
const PAGE = { rows: 100, characters: 12_000 };

const ZIP = Buffer.from("PK\x03\x04", "latin1");
const OLD_OFFICE = Buffer.from("d0cf11e0", "hex");

const input = z.object({
  path: z.string().min(1).describe("In the workspace, where relative paths start, or in a granted folder"),
  sheet: z.string().optional().describe("The default is the first that is not empty"),
  headerRow: z
    .int()
    .min(0)
    .optional()
    .describe("Only if the headings were not found: their row, or 0 for none"),
  encoding: z.string().optional().describe("Only if the text came out garbled. Such as big5 or shift_jis"),
  offset: z.int().min(0).optional().describe("How many rows to skip"),
  limit: z.int().min(1).optional().describe("The most rows to return"),
});

type Args = z.infer<typeof input>;

export const READ_TABLE = builtin({
  name: "read_table",
  describe: () =>
    "Reads a CSV, TSV or xlsx file, a page of rows at a time. Each cell is text, exactly as written. If the answer has nextOffset, more rows follow: pass it as offset.",
  input,
  annotations: { readOnlyHint: true, openWorldHint: false },
  async call(args, context) {
    const file = await readGranted(args.path, context);
    if (typeof file === "string") return { kind: "failed", text: file };
    try {
      const { cells, ...source } = await cellsOf(file.content, args);
      const { rows, ...table } = tableOf(cells, args.headerRow);
      const { offset = 0 } = args;
      const wanted = rows.slice(offset, args.limit && offset + args.limit);
      const page = context.reader === "steps" ? wanted : pageOf(wanted);
      const next = offset + page.length;
      const text = JSON.stringify({
        ...source,
        modified: file.modified.toISOString(),
        ...table,
        rowCount: rows.length,
        ...(next < rows.length && { nextOffset: next }),
        rows: page,
      });
      if (text.length <= LONGEST_TABLE) return { kind: "done", text, isWhole: true };
      throw new TableFault(phrase("tableTooLong", LONGEST_TABLE));
    } catch (error) {
      if (!(error instanceof TableFault)) throw error;
      return { kind: "failed", text: inOwnersWords(phrase("tableNotRead", args.path, error.said), context) };
    }
  },
});

/** By its first bytes, since exports are often misnamed. The libraries are loaded only now, to keep the start quick. */
async function cellsOf(content: Buffer, { sheet, encoding }: Args): Promise<{ cells: string[][] }> {
  const start = content.subarray(0, 4);
  if (start.equals(OLD_OFFICE)) throw new TableFault(phrase("tableIsOldOffice"));
  if (start.equals(ZIP)) return (await import("../tables/xlsx.ts")).readXlsx(content, sheet);
  return (await import("../tables/csv.ts")).readCsv(content, encoding);
}

/** Whole rows, and at least one. */
function pageOf(rows: Table["rows"]): Table["rows"] {
  let length = 0;
  return rows.slice(0, PAGE.rows).filter((row, index) => {
    length += JSON.stringify(row).length;
    return index === 0 || length <= PAGE.characters;
  });
}
