// Workbooks written by hand, so that a test says exactly what a cell holds.
import { strToU8, zipSync } from "fflate";

const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

export const number = (stored) => ({ xml: `><v>${stored}</v>` });
export const date = (serial) => ({ xml: ` s="1"><v>${serial}</v>` });
export const error = (code) => ({ xml: ` t="e"><v>${code}</v>` });

/** Each sheet is a list of rows, or the XML of its rows. */
export function workbook(sheets) {
  const names = Object.keys(sheets);
  const each = (write) => names.map((name, at) => write(at + 1, name)).join("");
  const parts = {
    "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><sheets>${each((id, name) => `<sheet name="${name}" sheetId="${id}" r:id="r${id}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((id) => `<Relationship Id="r${id}" Type="${RELATIONS}/worksheet" Target="worksheets/sheet${id}.xml"/>`)}<Relationship Id="s" Type="${RELATIONS}/styles" Target="styles.xml"/></Relationships>`,
    "xl/styles.xml": `<styleSheet xmlns="${MAIN}"><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>`,
  };
  for (const [at, rows] of Object.values(sheets).entries()) {
    const xml = typeof rows === "string" ? rows : rows.map(rowXml).join("");
    parts[`xl/worksheets/sheet${at + 1}.xml`] =
      `<worksheet xmlns="${MAIN}"><sheetData>${xml}</sheetData></worksheet>`;
  }
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))),
  );
}

function rowXml(cells, at) {
  const cellXml = (cell, column) =>
    `<c r="${"ABCDEFGH"[column]}${at + 1}"${cell.xml ?? ` t="inlineStr"><is><t>${cell}</t></is>`}</c>`;
  return `<row r="${at + 1}">${cells.map(cellXml).join("")}</row>`;
}
