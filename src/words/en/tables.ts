// Why a file, or the table in it, could not be read.
import { figure } from "../../lib/text.ts";

export const tablesPhrases = {
  fileNotGranted: (path: string) => `There is no file ${path} in the workspace or a granted folder.`,
  fileNotOpened: (path: string) => `${path} cannot be read.`,
  pathIsNoFile: (path: string) => `${path} is not a file.`,
  fileOverLimit: (path: string, size: string) => `${path} is larger than ${size}.`,
  fileHasNothing: (path: string) => `${path} is empty.`,
  tableNotRead: (path: string, cause: string) => `${path} was not read. ${cause}`,
  tableEmpty: () => "It is empty.",
  tableOfOtherKind: () => "It is not a CSV, TSV or xlsx file.",
  tableIsMarkup: () => "It is HTML or XML. Open it in a spreadsheet, and save it as xlsx or CSV.",
  tableIsOldOffice: () =>
    "It is an old .xls file, or has a password. Save it as xlsx or CSV, with no password.",
  tableEncodingUnknown: (name: string) => `There is no encoding called "${name}".`,
  tableGarbled: () => 'Some of its text would be garbled. Give its encoding, or save it as "CSV UTF-8".',
  tableQuoteOpen: (row: number) => `A quote in row ${row} is never closed. The file may have been cut short.`,
  tableQuoteStray: (row: number) =>
    `A stray quote in row ${row} would join it to the rows below. Remove that quote.`,
  tableTooManyRows: (most: number) => `It has more than ${figure(most)} rows. Split it into several files.`,
  tableTooManyColumns: (most: number) => `It has more than ${most} columns.`,
  tableTooManyCells: (most: number) => `It has more than ${figure(most)} cells. Split it into several files.`,
  tableTooLong: (most: number) =>
    `It comes to more than ${figure(most)} characters. Read a part, with limit.`,
  tableHeadingsEmpty: (row: number) => `Row ${row} is empty, and has no headings.`,
  workbookDamaged: (cause: string) =>
    `It is damaged, or is no xlsx workbook (${cause}). Save it again as xlsx or CSV.`,
  workbookLacksSheet: (wanted: string, sheets: string) =>
    `It has no sheet "${wanted}". Its sheets are: ${sheets}.`,
  workbookTooWide: (most: number) =>
    `Its sheets span more than ${figure(most)} cells. Save the one you need as CSV.`,
  workbookTooLarge: (size: string) => `It unpacks to more than ${size}. Save the sheet you need as CSV.`,
};
