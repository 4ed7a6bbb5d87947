import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { readCsv } from "../../src/tools/tables/csv.ts";
import { tableOf } from "../../src/tools/tables/table.ts";
import { readXlsx } from "../../src/tools/tables/xlsx.ts";
import { date, error, number, workbook } from "../support/workbook.ts";

const read = (content, { encoding, headerRow } = {}) =>
  tableOf(readCsv(Buffer.from(content), encoding).cells, headerRow);
const readSheet = async (sheets, name) => tableOf((await readXlsx(workbook(sheets), name)).cells);

const CLEAN = '流水号,摘要,金额\n0012,"货款, 三月",1030.30\n1830457712093454337,退款,(12.00)\n';
const ROWS = [
  { 流水号: "0012", 摘要: "货款, 三月", 金额: "1030.30" },
  { 流水号: "1830457712093454337", 摘要: "退款", 金额: "(12.00)" },
];
const damaged = (text) => Buffer.concat([Buffer.from(text), Buffer.from([0xff]), Buffer.from("x\n")]);
const splitBy = (mark) => CLEAN.replace(/,(?! )/g, mark).replaceAll('"', "");

test.each([
  ["nothing amiss", CLEAN],
  ["GBK", iconv.encode(CLEAN, "gbk")],
  ["a byte order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["tabs in UTF-16", iconv.encode(`\ufeff${splitBy("\t")}`, "utf16le")],
  ["big-endian UTF-16", iconv.encode(`\ufeff${CLEAN}`, "utf16be")],
  ["semicolons", splitBy(";")],
  ["a line that names the separator", `sep=;\r\n${splitBy(";")}`],
  ["a title with a comma over semicolons", `Statement, March\n\n${splitBy(";")}`],
  ["a title and an account", `交易明细,,\n账号,6225880112345678,\n${CLEAN}`],
  ["a totals row and a note", `${CLEAN}合计,,1018.30\n制表人：王芳\n`],
  ["labels as wide as the table", `账号：6222,户名：云杉,币种：人民币\n${CLEAN}`],
  ["a totals row and two signatures", `${CLEAN}合计,,1018.30\n制表人：王芳,,审核人：\n`],
  ["blank rows and spare commas", CLEAN.replaceAll("\n", ",,\n\n,,\n")],
  ["ids written as formulas", CLEAN.replace("0012", '="0012"').replace(/(18\d+)/, '"=""$1"""')],
  ["a tab before each id", CLEAN.replace(/^/gm, "\t")],
  ["a tab after each id", CLEAN.replace(/^([^,\n]+)/gm, "$1\t")],
])("a file with %s gives the same rows", (_, content) => {
  expect(read(content).rows).toEqual(ROWS);
});

test.each([
  ["gbk", `流水号,金额\n${"B1,12.00\n".repeat(1500)}`, { 流水号: "B1", 金额: "12.00" }],
  ["windows-1252", "Name;Betrag\nMüller;12,00 €\n", { Name: "Müller", Betrag: "12,00 €" }],
])("%s is told from very little text", (encoding, text, row) => {
  expect(read(iconv.encode(text, encoding)).rows[0]).toEqual(row);
});

test("another encoding can be named", () => {
  expect(read(iconv.encode("編號,名稱\n1,臺北\n", "big5"), { encoding: "big5" }).rows).toEqual([
    { 編號: "1", 名稱: "臺北" },
  ]);
});

test("text that does not fit the named encoding is refused", () => {
  expect(() => read(iconv.encode(CLEAN, "gbk"), { encoding: "utf-8" })).toThrow("Give its encoding");
});

test("what stands around the table is kept, and so is each cell of a ragged row", () => {
  expect(
    read("March\nid,amount,amount\n1,2,3\n4\n5,6,7,8\nTotal Ltd,1,1\nTotal,9,11\nPrinted by Amy\n"),
  ).toEqual({
    above: ["March"],
    columns: ["id", "amount", "amount (2)", "Column 4"],
    rows: [
      { id: "1", amount: "2", "amount (2)": "3", "Column 4": "" },
      { id: "4", amount: "", "amount (2)": "", "Column 4": "" },
      { id: "5", amount: "6", "amount (2)": "7", "Column 4": "8" },
      { id: "Total Ltd", amount: "1", "amount (2)": "1", "Column 4": "" },
    ],
    totals: [{ id: "Total", amount: "9", "amount (2)": "11", "Column 4": "" }],
    below: ["Printed by Amy"],
  });
});

test("a cell may have quotes and several lines", () => {
  expect(read('id,note\n1,"""Hi""\nthere"\n').rows).toEqual([{ id: "1", note: '"Hi"\nthere' }]);
});

test("the first row is not taken for headings that have a gap, or that end in colons", () => {
  expect(read("id,,sum\nA1,x,¥5\nA2,y,6\nA3,y,7\n").rows).toHaveLength(3);
  expect(read("Name:,Sum:\nAmy,none\nBo,6\n").rows).toHaveLength(2);
});

test("headings may be years, on a row that is named, or absent", () => {
  expect(read("Sales\n,2026,2027\nNorth,1,2\n").columns).toEqual(["Column 1", "2026", "2027"]);
  expect(read("a,b\nc,d\ne,f\n", { headerRow: 2 }).rows).toEqual([{ c: "e", d: "f" }]);
  expect(read("1,2\n", { headerRow: 0 }).rows).toEqual([{ "Column 1": "1", "Column 2": "2" }]);
});

test("bytes that do not fit the encoding that is named are refused", () => {
  expect(() => read(damaged("id,name\n1,Müller\n2,"), { encoding: "utf-8" })).toThrow("would be garbled");
});

test.each([
  ['id,note\n1,ok\n2,"cut sh', "A quote in row 3 is never closed"],
  ['id,note,sum\nB,"x,2\nC,"y",3\n', "A stray quote in row 2"],
  ["\n,,\n", "It is empty"],
  ["<html><table><tr><td>1", "It is HTML or XML"],
  [`id\n${"1\n".repeat(50_001)}`, "more than 50,000 rows"],
  [`${"a,".repeat(600)}\n`, "more than 500 columns"],
])("bad input %# is refused with its cause", (content, cause) => {
  expect(() => read(content)).toThrow(cause);
});

test("a workbook's cells are what the sheet means", async () => {
  const cells = [
    [number("1030.2999999999999"), "1030.3"],
    [number("0.30000000000000004"), "0.3"],
    [number("1.0000000000000001E-7"), "0.0000001"],
    [number("1830457712093454337"), "1830457712093454337"],
    [number("1.83045771209345E+18"), "1.83045771209345E+18"],
    ["0012", "0012"],
    [date(46418), "2027-01-31"],
    [date("46418.395833333328"), "2027-01-31 09:30:00"],
    [date(0.5), "12:00:00"],
    [error("#N/A"), "#N/A"],
  ];
  const { rows } = await readSheet({
    March: [["Statement"], ["id", "value"], ...cells.map(([cell]) => ["x", cell])],
  });
  expect(rows.map(({ value }) => value)).toEqual(cells.map(([, text]) => text));
});

test("a sheet is chosen by its name, and else the first with anything on it", async () => {
  const sheets = { Cover: [], 三月: [["id"], ["3"]], April: [["id"], ["4"]] };
  expect((await readSheet(sheets)).rows).toEqual([{ id: "3" }]);
  expect((await readSheet(sheets, "april")).rows).toEqual([{ id: "4" }]);
  await expect(readSheet(sheets, "May")).rejects.toThrow("Its sheets are: Cover, 三月, April.");
});

test("a small workbook that would fill the memory is refused, and so is half of one", async () => {
  await expect(readSheet({ A: " ".repeat(32 * 2 ** 20) })).rejects.toThrow("unpacks to more than 30 MiB");
  const farCorner = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
  await expect(readSheet({ A: farCorner })).rejects.toThrow("span more than 2,000,000 cells");
  await expect(readXlsx(workbook({ A: [["id"]] }).subarray(0, 300))).rejects.toThrow("It is damaged");
});
