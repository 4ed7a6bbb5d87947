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

export function csvLine(values: unknown[]): string {
  return `${values.map(cell).join(",")}\r\n`;
}

function cell(value: unknown): string {
  const text = clip(asText(value ?? ""), LONGEST_CELL);
  const isMisread = typeof value === "string" && (LIKE_A_FORMULA.test(text) || LIKE_A_NUMBER.test(text));
  return `"${(isMisread ? `'${text}` : text).replaceAll('"', '""')}"`;
}
