// From a sheet's cells to its table: finds the headings under any title, and sets a totals row apart. Pure.
import { type Phrase, phrase, say } from "../../words/phrase.ts";

export const MOST_ROWS = 50_000;
const MOST_COLUMNS = 500;
const MOST_CELLS = 1_000_000;

/** Why a file cannot be read as a table, with the cure. */
export class TableFault extends Error {
  constructor(readonly said: Phrase) {
    super(say(said));
  }
}

type Row = Record<string, string>;

export interface Table {
  /** The lines above the headings, such as a title. */
  above: string[];
  columns: string[];
  rows: Row[];
  /** Rows at the foot that are labelled as a total. */
  totals: Row[];
  /** The lines under the table, such as who printed it. */
  below: string[];
}

const TOTAL =
  /^((grand|sub)[ -]?)?(totals?|sum|summe|gesamt(summe)?|(本[页期日月])?[合总總小共]\s*[计計])\s*([:：].*)?$/i;
const NUMBER_OR_DATE = /^[-+(\p{Sc}\s]*\d[\d\s.,:/年月日-]*[\p{Sc}元%)]*$/u;
/** Such as "Account: 6222" or "制表人：王芳", and not a time or a link. */
const LABELLED = /^[^\d:：]+(：|:(?!\/))/;
const HEADINGS_WITHIN = 60;

/** `headerRow` counts from 1, as a spreadsheet does. With 0 there are no headings. */
export function tableOf(sheet: string[][], headerRow?: number): Table {
  if (sheet.length > MOST_ROWS) throw new TableFault(phrase("tableTooManyRows", MOST_ROWS));
  if (sheet.some((cells) => cells.length > MOST_COLUMNS))
    throw new TableFault(phrase("tableTooManyColumns", MOST_COLUMNS));
  const lines = sheet.map((cells) => cells.map(textOf));
  if (!lines.some(isFilled)) throw new TableFault(phrase("tableEmpty"));
  const at = headerRow === undefined ? findHeadings(lines) : headerRow - 1;
  const headings = lines[at] ?? [];
  if (at >= 0 && !isFilled(headings)) throw new TableFault(phrase("tableHeadingsEmpty", at + 1));

  const body = lines.slice(at + 1).filter(isFilled);
  const foot = body.splice(footStart(body, widthOf(headings)));
  const totals = foot.filter(isTotal);
  const columns = columnsOf(headings, [...body, ...totals]);
  if (columns.length * body.length > MOST_CELLS)
    throw new TableFault(phrase("tableTooManyCells", MOST_CELLS));
  const toRow = (cells: string[]): Row =>
    Object.fromEntries(columns.map(({ name, index }) => [name, cells[index] ?? ""]));
  return {
    above: lines.slice(0, Math.max(at, 0)).filter(isFilled).map(asLine),
    columns: columns.map(({ name }) => name),
    rows: body.map(toRow),
    totals: totals.map(toRow),
    below: foot.filter((cells) => !isTotal(cells)).map(asLine),
  };
}

/** Banks guard an id from Excel with a tab, which goes with the spaces, or by writing it as `="0012"`. */
function textOf(cell: string): string {
  const text = cell.trim();
  return text.match(/^="([^"]*)"$/)?.[1]?.trim() ?? text;
}

/**
 * Above the headings there may be a title, and lines such as "Account, 6222". So they are the first row of words that is
 * as wide as most rows are, and is no such line. Headings that are years, or have gaps, are the first row that is over half as wide.
 */
function findHeadings(lines: string[][]): number {
  const start = lines.findIndex(isFilled);
  const top = lines.slice(start, start + HEADINGS_WITHIN);
  const widths = top.map(widthOf).filter(Boolean);
  // A lone cell says nothing of the width, and the titles of a short table may outnumber its rows.
  const sorted = widths.filter((width) => width > 1).sort((one, other) => one - other);
  const usual = sorted[Math.floor(sorted.length / 2)] ?? 1;
  const isWords = (cells: string[]): boolean => !cells.some((cell) => NUMBER_OR_DATE.test(cell));
  const isFull = (cells: string[]): boolean => widthOf(cells) >= usual;
  const firstWide = top.findIndex((cells) => widthOf(cells) > usual / 2);
  const isPreamble = (cells: string[], at: number): boolean =>
    // Headings too may each end in a colon.
    isLabels(cells) &&
    cells.some((cell) => /[^:：]$/.test(cell)) &&
    top.slice(at + 1, at + 4).some((next) => isFull(next) && isWords(next));
  const firstFull = top.findIndex((cells, at) => isFull(cells) && !isPreamble(cells, at));
  const isUnderPreamble = isWords(top[firstFull] ?? []) && !top.slice(firstFull + 1).every(isWords);
  return start + (isUnderPreamble ? firstFull : firstWide);
}

/** The foot is a total with the totals and notes after it. A row that only lacks cells stays a row. */
function footStart(body: string[][], width: number): number {
  const isNote = (cells: string[]): boolean => width > 1 && (widthOf(cells) === 1 || isLabels(cells));
  const afterRows = body.findLastIndex((cells) => !isTotal(cells) && !isNote(cells)) + 1;
  const total = body.findIndex((cells, index) => index >= afterRows && isTotal(cells));
  return total < 0 ? body.length : total;
}

/** No cell is dropped: a column with no heading is named by its place, and a repeated heading is numbered. */
function columnsOf(headings: string[], rows: string[][]): { name: string; index: number }[] {
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), headings.length);
  const taken = new Set<string>();
  return Array.from({ length: width }, (_, index) => index)
    .filter((index) => headings[index] || rows.some((cells) => cells[index]))
    .map((index) => {
      const heading = headings[index]?.replace(/\s+/g, " ") || `Column ${index + 1}`;
      let name = heading;
      for (let copy = 2; taken.has(name); copy++) name = `${heading} (${copy})`;
      taken.add(name);
      return { name, index };
    });
}

function isTotal(cells: string[]): boolean {
  return TOTAL.test(cells.find(Boolean) ?? "");
}

/** Each cell is a label with its value, or follows a label that stands alone. */
function isLabels(cells: string[]): boolean {
  const filled = cells.filter(Boolean);
  const hasLabel = (cell: string, at: number): boolean =>
    LABELLED.test(cell) || /[:：]$/.test(filled[at - 1] ?? "");
  return filled.every(hasLabel);
}

function widthOf(cells: string[]): number {
  return cells.filter(Boolean).length;
}

function isFilled(cells: string[]): boolean {
  return cells.some(Boolean);
}

function asLine(cells: string[]): string {
  return cells.filter(Boolean).join(" ");
}
