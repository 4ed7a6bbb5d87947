// The statement's rows, checked. Whatever is in doubt stops the run, since a guess could become an adjustment.
import { job, stop } from "./job.mjs";
import { amountOf, centsOf, sumOf } from "./money.mjs";

/** The rows as `{ reference, date, cents }`, and their first and last day. */
export function readStatement() {
  const { table, vars } = job;
  for (const key of ["reference", "date", "amount"]) {
    if (table.columns.includes(vars.columns?.[key])) continue;
    stop(
      `Set vars.columns.${key} to one of the statement's columns: ${table.columns.join(", ")}.`,
      `请把 vars.columns.${key} 设为对账单中的一列：${table.columns.join("、")}。`,
    );
  }
  if (table.rows.length === 0) stop("The statement has no rows.", "对账单里没有任何流水。");
  const rows = table.rows.map(readRow);

  const seen = new Set();
  for (const { reference } of rows) {
    if (seen.has(reference))
      stop(`The statement has ${reference} twice.`, `对账单里流水号 ${reference} 重复。`);
    seen.add(reference);
  }
  const stated = table.totals.at(-1)?.[vars.columns.amount];
  if (stated && centsOf(stated) !== sumOf(rows))
    stop(
      `The statement's total is ${stated}, but its rows come to ${amountOf(sumOf(rows))}.`,
      `对账单的合计是 ${stated}，但各笔流水相加为 ${amountOf(sumOf(rows))}。`,
    );
  const days = rows.map(({ date }) => date).sort();
  return { rows, firstDay: days[0], lastDay: days.at(-1) };
}

function readRow(row) {
  const { columns } = job.vars;
  const [reference, day, amount] = [row[columns.reference], row[columns.date], row[columns.amount]];
  const cells = Object.values(row).filter(Boolean).join(", ");
  if (!reference)
    stop(`A row of the statement has no reference: ${cells}`, `对账单里有一行没有流水号：${cells}`);
  if (/^\d(\.\d+)?E\+\d+$/i.test(reference))
    stop(
      `A spreadsheet has rounded a reference to ${reference}. Use the file as the bank gave it.`,
      `流水号已被表格软件改成 ${reference}。请使用银行导出的原始文件。`,
    );
  const [date, cents] = [dateOf(day), centsOf(amount)];
  if (!date)
    stop(
      `The date of ${reference} is "${day}". It has to start with the year, as 2027-01-31 does.`,
      `无法识别 ${reference} 的日期“${day}”，应写成 2027-01-31 这样的格式。`,
    );
  if (cents === undefined)
    stop(
      `The amount of ${reference} is "${amount}". It has to be a number with at most two decimals.`,
      `无法识别 ${reference} 的金额“${amount}”，应为数字，最多两位小数。`,
    );
  return { reference, date, cents };
}

/** Only with the year first, since 01/02/2027 could be either of two days. */
function dateOf(text) {
  const [, year, month = "", day = ""] =
    text.match(/^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)/) ??
    text.match(/^(\d{4})(\d\d)(\d\d)(?!\d)/) ??
    [];
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  return new Date(date).toJSON()?.startsWith(date) ? date : undefined;
}
