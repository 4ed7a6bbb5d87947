import { figure } from "../../lib/text.ts";
import type { tablesPhrases as english } from "../en/tables.ts";

export const tablesPhrases: typeof english = {
  fileNotGranted: (path) => `工作区和已授权的文件夹里都没有 ${path}。`,
  fileNotOpened: (path) => `无法打开 ${path}。`,
  pathIsNoFile: (path) => `${path} 不是文件。`,
  fileOverLimit: (path, size) => `${path} 超过 ${size} 的上限。`,
  fileHasNothing: (path) => `${path} 是空文件。`,
  tableNotRead: (path, cause) => `无法读取 ${path}。${cause}`,
  tableEmpty: () => "表格里没有内容。",
  tableOfOtherKind: () => "这不是 CSV、TSV 或 xlsx 文件。",
  tableIsMarkup: () => "这其实是 HTML 或 XML 文件。请用表格软件打开，另存为 xlsx 或 CSV。",
  tableIsOldOffice: () => "这是旧版 .xls 文件，或者设了密码。请去掉密码，另存为 xlsx 或 CSV。",
  tableEncodingUnknown: (name) => `没有名为“${name}”的编码。`,
  tableGarbled: () => "部分文字会变成乱码。请用 encoding 指定编码，或另存为“CSV UTF-8”。",
  tableQuoteOpen: (row) => `第 ${row} 行的引号没有闭合，文件可能不完整。`,
  tableQuoteStray: (row) => `第 ${row} 行多了一个引号，会把后面的行并进来。请删掉这个引号。`,
  tableTooManyRows: (most) => `表格超过 ${figure(most)} 行，请拆成几个文件。`,
  tableTooManyColumns: (most) => `表格超过 ${most} 列。`,
  tableTooManyCells: (most) => `表格超过 ${figure(most)} 个单元格，请拆成几个文件。`,
  tableTooLong: (most) => `内容超过 ${figure(most)} 个字符，请用 limit 分段读取。`,
  tableHeadingsEmpty: (row) => `第 ${row} 行是空行，不能作为表头。`,
  workbookDamaged: (cause) => `文件已损坏，或者不是 xlsx 工作簿（${cause}）。请重新另存为 xlsx 或 CSV。`,
  workbookLacksSheet: (wanted, sheets) => `没有名为“${wanted}”的工作表。现有的工作表：${sheets}。`,
  workbookTooWide: (most) => `各工作表合计超过 ${figure(most)} 个单元格。请把需要的那张另存为 CSV。`,
  workbookTooLarge: (size) => `解压后超过 ${size}。请把需要的工作表另存为 CSV。`,
};
