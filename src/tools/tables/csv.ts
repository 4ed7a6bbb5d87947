// The cells of a CSV or TSV file, each as it is written.
import { CsvError, type Options, parse } from "csv-parse/sync";
import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { MOST_ROWS, TableFault } from "./table.ts";

/** What spreadsheets save in. With more to choose from, a file with only its headings in Chinese is taken for Big5. */
const USUAL_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "windows-1252"];
/** Commas come last, since amounts and prose between the others often have some. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_LINES = 60;

const LENIENT: Options = {
  relax_column_count: true,
  // For `="0012"`, and for inches.
  relax_quotes: true,
  record_delimiter: ["\r\n", "\n", "\r"],
};

export function readCsv(bytes: Buffer, named: string | undefined): { cells: string[][]; encoding: string } {
  const hints = { includeEncodings: USUAL_ENCODINGS, maxBytes: bytes.length };
  // The detector has a name of its own for UTF-8 with a byte order mark, which the decoder drops anyway.
  const encoding = named ?? chardet.detect(bytes, hints).encoding?.replace(/-sig$/i, "") ?? "";
  if (named && !iconv.encodingExists(named)) throw new TableFault(`There is no encoding called "${named}".`);
  if (!iconv.encodingExists(encoding)) throw new TableFault("It is not a CSV, TSV or xlsx file.");
  const text = iconv.decode(bytes, encoding);
  if (/[\ufffd\0]/.test(text))
    throw new TableFault(`Some of it is not ${encoding} text. Give its encoding, or save it as "CSV UTF-8".`);
  if (/^\s*<(!doctype|html|table|\?xml|head|meta)\b/i.test(text))
    throw new TableFault("It is HTML or XML. Open it in a spreadsheet, and save it as xlsx or CSV.");

  // Excel does not show this line, so it is not counted as a row.
  const [hint = "", hinted] = text.match(/^"?sep=(.)"?[^\r\n]*\r?\n?/i) ?? [];
  const rest = text.slice(hint.length);
  try {
    return {
      encoding,
      cells: parse(rest, { ...LENIENT, delimiter: hinted ?? delimiterOf(rest), to: MOST_ROWS + 1 }),
    };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new TableFault(
      error.code === "CSV_QUOTE_NOT_CLOSED"
        ? `A quote in row ${Number(error.records) + 1} is never closed. The file may have been cut short.`
        : error.message,
    );
  }
}

/** The one that splits the most lines into the same number of cells. A title has none, so the first line cannot tell. */
function delimiterOf(text: string): string {
  const sample = text.slice(0, 100_000);
  const scores = DELIMITERS.map((delimiter) => {
    const options = { ...LENIENT, delimiter, to: SAMPLE_LINES, skip_records_with_error: true };
    const widths = parse(sample, options)
      // A tab at a cell's edge guards an id, and divides nothing.
      .filter((cells) => delimiter !== "\t" || !/(^|[,;]"?)\t[^\t,;]*[,;]|\t"?[,;]/.test(cells.join("\t")))
      .map((cells) => cells.length)
      .filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  });
  const best = Math.max(...scores);
  return (best > 0 && DELIMITERS[scores.indexOf(best)]) || ",";
}
