// Refuses a stale statement, and says which days of the ledger to read.
import { answer, job, stop } from "./job.mjs";
import { readStatement } from "./statement.mjs";

const HOUR = 3_600_000;
/** An entry that was booked a few days early or late must not be taken for a missing one. */
const MARGIN = 7 * 24 * HOUR;

const { statement, maxAgeHours = 24 } = job.vars;
const hours = (Date.parse(job.now) - Date.parse(job.table.modified)) / HOUR;
if (!(hours <= maxAgeHours))
  stop(
    `${statement} is ${Math.floor(hours)} hours old. Put today's statement there, and run this again.`,
    `${statement} 已有 ${Math.floor(hours)} 小时未更新。请放入今天的对账单后重新运行。`,
  );

const { firstDay, lastDay } = readStatement();
const dayAt = (time) => new Date(time).toISOString().slice(0, 10);
answer({ from: dayAt(Date.parse(firstDay) - MARGIN), to: dayAt(Date.parse(lastDay) + MARGIN) });
