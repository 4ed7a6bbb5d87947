// CSV that Excel shows as it was written.

import { asText } from "./json.ts";
import { clip } from "./text.ts";

/** Without it, Excel misreads all but ASCII. */
export const BYTE_ORDER_MARK = "\ufeff";

/** Excel spills what a cell cannot hold into the rows below. */
const LONGEST_CELL = 32_000;
const LIKE_A_FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
/** Excel would round a long id, drop its leading zeros, or read `12E3` as a number and `2026-17` as a date. */
const LIKE_A_NUMBER = /^\s*\d[\d\s.,/%e+-]*$/i;

/** For people. Text that Excel would change is marked as text, and what a cell cannot hold is cut. */
export function csvLine(values: unknown[]): string {
  return wholeCsvLine(
    values.map((value) => {
      const text = clip(asText(value ?? ""), LONGEST_CELL);
      return typeof value === "string" && LIKE_A_NUMBER.test(text) ? `'${text}` : text;
    }),
  );
}

/** For a record that must stay as it is. Only what a spreadsheet would run as a formula is marked as text. */
export function wholeCsvLine(values: unknown[]): string {
  return `${values.map(cell).join(",")}\r\n`;
}

function cell(value: unknown): string {
  const text = asText(value ?? "");
  return `"${(LIKE_A_FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}
