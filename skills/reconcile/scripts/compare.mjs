// Compares the statement with the ledger, reference by reference, and says which differences an adjustment can settle.
import { answer, inLanguage, job, stop } from "./job.mjs";
import { amountOf, centsOf, sumOf } from "./money.mjs";
import { readStatement } from "./statement.mjs";

/** As many as one step can post. More would suggest the wrong file or account. */
const MOST_DIFFERENCES = 200;

const { rows, firstDay, lastDay } = readStatement();
const ledger = readLedger();
const inStatement = new Set(rows.map(({ reference }) => reference));
const unmatched = [...ledger].filter(
  ([reference, entries]) => !inStatement.has(reference) && sumOf(entries) !== 0n,
);
const unmatchedAmounts = new Set(unmatched.map(([, entries]) => sumOf(entries)));

const differences = [
  ...rows.flatMap(({ reference, date, cents }) => {
    const entries = ledger.get(reference) ?? [];
    return sumOf(entries) === cents ? [] : difference(reference, date, cents, entries);
  }),
  ...unmatched.flatMap(([reference, entries]) => {
    const entry = entries.find(({ date }) => date >= firstDay && date <= lastDay);
    return entry ? difference(reference, entry.date, undefined, entries) : [];
  }),
];
if (differences.length > MOST_DIFFERENCES)
  stop(
    `There are ${differences.length} differences, and at most ${MOST_DIFFERENCES} are handled. Is it the right statement?`,
    `共有 ${differences.length} 笔差异，超过 ${MOST_DIFFERENCES} 笔的上限。请确认对账单是否正确。`,
  );
const adjustments = differences
  .filter(({ doubt }) => !doubt)
  .map(({ reference, date, amount, bank, ledger }) => ({
    reference,
    date,
    amount,
    memo: inLanguage(`Bank ${bank}, ledger ${ledger || "none"}`, `银行 ${bank}，账面 ${ledger || "无记录"}`),
  }));
answer({ rows: rows.length, count: differences.length, differences, adjustments });

function difference(reference, date, bank, entries) {
  return {
    reference,
    date,
    bank: bank === undefined ? "" : amountOf(bank),
    ledger: entries.length === 0 ? "" : amountOf(sumOf(entries)),
    amount: amountOf((bank ?? 0n) - sumOf(entries)),
    doubt: doubtAbout(bank, entries),
  };
}

/** Why a person has to look into it, if one has. */
function doubtAbout(bank, entries) {
  // The statement may have been exported before the day was over.
  if (bank === undefined) return inLanguage("Only in the ledger", "仅账面有记录");
  // An adjustment is an entry too, so no reference is ever adjusted twice.
  if (entries.length > 1 || entries.some(({ isAdjustment }) => isAdjustment))
    return inLanguage("Booked more than once, or already adjusted", "账面有多条记录，或已调过账");
  if (entries.length === 0 && unmatchedAmounts.has(bank))
    return inLanguage("The ledger has this amount under another reference", "账面有同额记录，但流水号不同");
  return undefined;
}

/** Its entries by reference. One that is added while the pages are read shifts the rest, and would look like a difference. */
function readLedger() {
  const entries = job.pages.flatMap((page) => page?.entries ?? []);
  const ids = new Set(entries.map(({ id }) => id));
  if (ids.size !== entries.length || job.pages.some((page) => page?.total !== entries.length))
    stop(
      "The ledger's pages repeat or lack some entries. It may have changed while it was read. Run this again.",
      "账务系统返回的记录有重复或缺漏，可能是读取期间有改动。请重新运行。",
    );
  const byReference = new Map();
  for (const { id, reference, date, amount, isAdjustment } of entries) {
    const cents = centsOf(amount);
    if (cents === undefined || !/^\d{4}-\d\d-\d\d/.test(date))
      stop(
        `The ledger's entry ${id} cannot be read: ${date}, ${amount}.`,
        `无法识别账面记录 ${id}：${date}，${amount}。`,
      );
    const key = String(reference ?? "").trim() || `(${id})`;
    byReference.set(key, [...(byReference.get(key) ?? []), { date: date.slice(0, 10), cents, isAdjustment }]);
  }
  return byReference;
}
