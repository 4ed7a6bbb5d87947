// The cells of a CSV or TSV file, each as it is written.
import { CsvError, type Options, parse } from "csv-parse/sync";
import iconv from "iconv-lite";
import { decodeFile } from "../../lib/decode-file.ts";
import { phrase } from "../../words/phrase.ts";
import { MOST_ROWS, TableFault } from "./table.ts";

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
  if (named && !iconv.encodingExists(named)) throw new TableFault(phrase("tableEncodingUnknown", named));
  const decoded = decodeFile(bytes, named);
  if (!decoded) throw new TableFault(phrase("tableOfOtherKind"));
  const { text, encoding, isGarbled } = decoded;
  if (isGarbled) throw new TableFault(phrase("tableGarbled"));
  if (/^\s*<(!doctype|html|table|\?xml|head|meta)\b/i.test(text))
    throw new TableFault(phrase("tableIsMarkup"));

  // Excel does not show this line, so it is not counted as a row.
  const [hint = "", hinted] = text.match(/^"?sep=(.)"?[^\r\n]*\r?\n?/i) ?? [];
  const rest = text.slice(hint.length);
  try {
    const cells = parse(rest, { ...LENIENT, delimiter: hinted ?? delimiterOf(rest), to: MOST_ROWS + 1 });
    refuseJoinedRows(cells, rest);
    return { encoding, cells };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new TableFault(
      error.code === "CSV_QUOTE_NOT_CLOSED"
        ? phrase("tableQuoteOpen", Number(error.records) + 1)
        : error.message,
    );
  }
}

/** A stray quote runs on to the next one, and takes in the rows between. A true cell of several lines is quoted properly. */
function refuseJoinedRows(rows: string[][], text: string): void {
  let at = 0;
  for (const [index, cells] of rows.entries()) {
    for (const cell of cells.filter((one) => one.startsWith('"') && /[\r\n]/.test(one))) {
      at = text.indexOf(`"${cell.replaceAll('"', '""')}"`, at);
      if (at < 0) throw new TableFault(phrase("tableQuoteStray", index + 1));
    }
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
