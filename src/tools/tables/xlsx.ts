// The cells of one sheet of a workbook, as text.
import { Unzip, UnzipInflate, zipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { messageOf } from "../../lib/errors.ts";
import { MIB, sizeText } from "../../lib/files.ts";
import { phrase } from "../../words/phrase.ts";
import { TableFault } from "./table.ts";

const LARGEST_UNPACKED = 30 * MIB;
const MOST_CELLS = 2_000_000;
/** This much can unpack to a thousand times its size before the limit is looked at again. */
const CHUNK = 4096;

interface Sheet {
  sheet: string;
  sheets: string[];
  cells: string[][];
}

/** With no name, the first sheet that has anything on it. */
export async function readXlsx(bytes: Buffer, wanted: string | undefined): Promise<Sheet> {
  const all = await sheetsIn(bytes).catch((error: unknown) => {
    if (error instanceof TableFault) throw error;
    throw new TableFault(phrase("workbookDamaged", messageOf(error)));
  });
  const sheets = all.map(({ sheet }) => sheet);
  const found = all.find(({ sheet, data }) =>
    wanted === undefined ? data.length > 0 : sheet.trim().toLowerCase() === wanted.trim().toLowerCase(),
  );
  if (found) return { sheet: found.sheet, sheets, cells: found.data.map((row) => row.map(textOf)) };
  throw new TableFault(
    wanted ? phrase("workbookLacksSheet", wanted, sheets.join(", ")) : phrase("tableEmpty"),
  );
}

/** The library has no limits of its own, so it is given only the parts that have been measured here. */
async function sheetsIn(bytes: Buffer) {
  const parts = unpack(bytes);
  if (parts.reduce((sum, [, xml]) => sum + extentOf(xml), 0) > MOST_CELLS)
    throw new TableFault(phrase("workbookTooWide", MOST_CELLS));
  // The library reads an error such as #N/A as an empty cell, which could pass for an amount of nothing.
  const files = parts.map(([name, xml]) => [name, Buffer.from(xml.replaceAll(' t="e"', ' t="str"'))]);
  const measured = new Blob([zipSync(Object.fromEntries(files), { level: 0 })]);
  return readWorkbook(measured, { parseNumber: numberAsMeant });
}

/** Counts what really comes out, since the sizes that an archive states may be false. */
function unpack(bytes: Buffer): [name: string, xml: string][] {
  const parts = new Map<string, Uint8Array[]>();
  let size = 0;
  let fault: Error | undefined;
  const archive = new Unzip((file) => {
    if (!/\.(xml|rels)$/.test(file.name)) return;
    const chunks: Uint8Array[] = [];
    parts.set(file.name, chunks);
    file.ondata = (error, chunk) => {
      fault ??= error ?? undefined;
      if (!error) size += chunk.length;
      if (!error) chunks.push(chunk);
    };
    file.start();
  });
  archive.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += CHUNK) {
    archive.push(bytes.subarray(at, at + CHUNK), at + CHUNK >= bytes.length);
    if (fault) throw fault;
    if (size > LARGEST_UNPACKED) throw new TableFault(phrase("workbookTooLarge", sizeText(LARGEST_UNPACKED)));
  }
  return [...parts].map(([name, chunks]) => [name, Buffer.concat(chunks).toString()]);
}

/** The cells from A1 to the furthest that has content. The library fills them all in, however small the file is. */
function extentOf(xml: string): number {
  let [rows, columns] = [0, 1];
  for (const [, tag, attributes = ""] of xml.matchAll(/<(?:\w+:)?(c|row)\s([^<>]*)>/g)) {
    const [, letters = "", row = 0] = attributes.match(/\br\s*=\s*["']([A-Z]*)([^"']*)/) ?? [];
    rows = Math.max(rows, Number(row) || 0);
    if (tag !== "c" || attributes.endsWith("/")) continue;
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    );
  }
  return rows * columns;
}

/** A sheet means 15 digits, and stores 17: its 1030.3 is written 1030.2999999999999. A whole number keeps every digit. */
function numberAsMeant(stored: string): string {
  if (/^-?\d+$/.test(stored) || !Number.isFinite(Number(stored))) return stored;
  const number = Number(stored);
  // Written out, a number this large would end in made-up zeros, and pass for an id.
  if (Math.abs(number) >= 1e15) return stored;
  return number.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 15 });
}

function textOf(value: unknown): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (!(value instanceof Date)) return String(value ?? "");
  // A time is stored as a fraction of a day, and so is often a millisecond short.
  const moment = new Date(Math.round(value.getTime() / 1000) * 1000).toJSON() ?? "";
  const [day = "", time = ""] = moment.slice(0, 19).split("T");
  if (day < "1900") return time;
  return time === "00:00:00" ? day : `${day} ${time}`;
}
