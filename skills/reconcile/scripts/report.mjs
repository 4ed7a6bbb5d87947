// Writes what became of each difference as a CSV file in the workspace, and words the letter.
import { mkdirSync, writeFileSync } from "node:fs";
import { answer, inLanguage, job } from "./job.mjs";
import { amountOf, centsOf, sumOf } from "./money.mjs";

const OUTCOMES = {
  done: inLanguage("Posted", "已调账"),
  shadowed: inLanguage("Would have been proposed", "试运行，未调账"),
  rejected: inLanguage("Rejected", "已拒绝"),
  answered: inLanguage("Answered, and not posted", "已回复，未调账"),
  withdrawn: inLanguage("Withdrawn", "已撤回"),
  refused: inLanguage("Refused by a rule", "被规则禁止"),
  failed: inLanguage("Failed", "调账失败"),
  doubt: inLanguage("To check by hand", "待人工核对"),
};
const HEADINGS = inLanguage(
  ["Reference", "Date", "Bank", "Ledger", "Difference", "Outcome", "Posted", "Voucher", "Decided by", "Note"],
  ["流水号", "日期", "银行金额", "账面金额", "差额", "处理结果", "调账金额", "凭证号", "审批人", "备注"],
);

const { found, calls, name } = job;
// By position, since an approver may have edited any argument.
const callFor = new Map(found.adjustments.map(({ reference }, index) => [reference, calls[index]]));
const lines = found.differences.map((difference) => {
  const { outcome = "doubt", args, json, text, by } = callFor.get(difference.reference) ?? {};
  const posted = outcome === "done" ? centsOf(args.amount) : undefined;
  const note = outcome === "done" ? "" : (difference.doubt ?? text);
  return { ...difference, outcome, by, note, posted, voucher: json?.id };
});

const path = `reconciliation/${name}.csv`;
mkdirSync("reconciliation", { recursive: true });
// Without the byte order mark, Excel misreads Chinese.
writeFileSync(
  path,
  `\ufeff${[HEADINGS, ...lines.map(cellsOf)].map((cells) => `${cells.join(",")}\r\n`).join("")}`,
);

const summary = inLanguage(
  `Bank reconciliation: ${found.count} ${found.count === 1 ? "difference" : "differences"} in ${found.rows} rows.`,
  `银行对账：${found.rows} 笔流水，${found.count} 笔差异。`,
);
answer({ path, letter: [summary, "", ...Object.keys(OUTCOMES).flatMap(countOf)].join("\n") });

function countOf(outcome) {
  const alike = lines.filter((line) => line.outcome === outcome);
  if (alike.length === 0) return [];
  const total = amountOf(sumOf(alike.map(({ posted, amount }) => ({ cents: posted ?? centsOf(amount) }))));
  return inLanguage(
    `- ${OUTCOMES[outcome]}: ${alike.length}, totalling ${total}`,
    `- ${OUTCOMES[outcome]} ${alike.length} 笔，合计 ${total}`,
  );
}

function cellsOf({ reference, date, bank, ledger, amount, outcome, posted, voucher, by, note }) {
  const postedAmount = posted === undefined ? "" : amountOf(posted);
  const words = [voucher, by, note].map(asText);
  return [asText(reference), date, bank, ledger, amount, asText(OUTCOMES[outcome]), postedAmount, ...words];
}

/** Marked as text if a spreadsheet would run it as a formula, or read it as a number and lose digits. */
function asText(value) {
  const text = String(value ?? "");
  return `"${/^\s*[=+\-@＝＋－＠\d]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}
