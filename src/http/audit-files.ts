// The audit log as a file, in pieces: CSV for a spreadsheet, or JSON Lines for a program.

import { DateTime } from "luxon";
import { BYTE_ORDER_MARK, csvLine, wholeCsvLine } from "../lib/csv.ts";
import type { AuditChoice, AuditLog } from "../operations/audit-log.ts";
import { AUDIT_FIELDS, LATER_AUDIT_FIELDS } from "../runs/audit.ts";
import type { ReportRow } from "../runs/call-reports.ts";
import { type AuditRow, fromJson } from "../store/tables/index.ts";
import type { OversightWords } from "../words/oversight.ts";

export interface AuditFile {
  /** One row for each effect, in place of every entry. */
  effects: boolean;
  format: "csv" | "jsonl";
  /** The reader's. They apply to the CSV of effects, which is the one that is made for people. */
  timezone: string;
  words: OversightWords;
}

/** The later fields come last, so that the others keep their columns. */
const ENTRY_COLUMNS = [...AUDIT_FIELDS, "hash", ...LATER_AUDIT_FIELDS] as const;

export function auditFile(log: AuditLog, choice: AuditChoice, file: AuditFile): AsyncGenerator<string> {
  if (file.format === "jsonl")
    return file.effects
      ? linesOf(log.report(choice), (row) => `${JSON.stringify(rowToJson(row))}\n`)
      : linesOf(log.entries(choice), (entry) => `${JSON.stringify(entryToJson(entry))}\n`);
  const head = (names: readonly string[]): string => `${BYTE_ORDER_MARK}${names.join(",")}\r\n`;
  if (!file.effects) return linesOf(log.entries(choice), entryToCsv, head(ENTRY_COLUMNS));
  return linesOf(log.report(choice), (row) => rowToCsv(row, file), head(Object.values(file.words.columns)));
}

export async function* linesOf<Row>(
  pages: AsyncIterable<Row[]>,
  line: (row: Row) => string,
  head = "",
): AsyncGenerator<string> {
  if (head) yield head;
  for await (const page of pages) if (page.length > 0) yield page.map(line).join("");
}

function entryToJson({ at, args, editedArgs, asked, approvals, ...entry }: AuditRow) {
  return {
    ...entry,
    at: new Date(at).toISOString(),
    args: args && fromJson(args),
    editedArgs: editedArgs && fromJson(editedArgs),
    asked: asked && fromJson(asked),
    approvals: approvals && fromJson(approvals),
  };
}

function entryToCsv(entry: AuditRow): string {
  const json = entryToJson(entry);
  return wholeCsvLine(ENTRY_COLUMNS.map((column) => json[column]));
}

function rowToJson(row: ReportRow) {
  return { ...row, at: new Date(row.at).toISOString(), args: row.args && fromJson(row.args) };
}

function rowToCsv(row: ReportRow, { timezone, words }: AuditFile): string {
  const cells: Record<keyof typeof words.columns, unknown> = {
    ...row,
    // Excel reads a time in this form as a time, and one with an offset as text.
    at: DateTime.fromMillis(row.at, { zone: timezone }).toFormat("yyyy-MM-dd HH:mm:ss"),
    timezone,
    type: words.type(row.type),
    outcome: row.outcome && words.outcomes[row.outcome],
    asked: row.asked.join(", "),
    approvals: row.approvals.map(({ person, via }) => words.byWayOf(person, via)).join(", "),
    by: row.by && words.byWayOf(row.by, row.via),
  };
  return csvLine(Object.keys(words.columns).map((column) => cells[column as keyof typeof cells]));
}
