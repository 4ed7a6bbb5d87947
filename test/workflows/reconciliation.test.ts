// The end of a month in finance, from the recipe `reconcile`.
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { reconciliation, saveStatement } from "../support/ledger.ts";
import { workflow } from "./team.ts";

const inShanghai = (time) => `2027-${time}+08:00`;
const plain = (cents) => (cents / 100).toFixed(2);
const asExcelShows = (cents) => {
  const digits = (Math.abs(cents) / 100).toLocaleString("en-US", { minimumFractionDigits: 2 });
  return cents < 0 ? `(${digits})` : digits;
};

const FORMULA = "=SUM(A1:A9)";
const PAYMENTS = Array.from({ length: 1500 }, (_, at) => ({
  reference: at === 20 ? FORMULA : `20270300000000${String(at + 1).padStart(5, "0")}`,
  day: 1 + (at % 28),
  cents: (at % 3 === 0 ? -1 : 1) * (103_030 + at * 7),
}));
/** By how much the bank differs at the month's end: 27 small sums, and three over 10,000 either way. */
const DIFFERENCES = [...Array.from({ length: 26 }, () => 10), -1_000_000, 1_000_001, -1_500_000, 2_000_000];

async function play({ start, inLanguage }) {
  const { ledger, config, prepare } = await reconciliation();
  const { finance, manager, lead, words, keep, model, ...intray } = await start(config, prepare, {
    at: inShanghai("03-29T20:00"),
  });
  ledger.entries = PAYMENTS.map(({ reference, day, cents }, at) => ({
    id: `E-${at}`,
    reference,
    date: `2027-03-${String(day).padStart(2, "0")}`,
    amount: plain(cents),
  }));
  const bankSends = (differences) => {
    const amounts = PAYMENTS.map(({ cents }, at) => cents + (differences[at] ?? 0));
    const rows = PAYMENTS.map(({ reference, day }, at) => [
      reference,
      `2027/3/${day}`,
      asExcelShows(amounts[at]),
    ]);
    saveStatement(intray, rows, [`合计,,,"${asExcelShows(amounts.reduce((sum, cents) => sum + cents))}"`]);
  };
  const posted = () => ledger.posted.map(({ reference, amount }) => [reference, amount]);
  const expected = DIFFERENCES.map((cents, at) => [PAYMENTS[at].reference, plain(cents)]);

  bankSends([]);
  await intray.advance(inShanghai("03-30T20:00"));
  expect((await intray.all("finance")).map(({ status }) => status)).toEqual(["silent"]);
  expect([finance, manager, lead].flatMap(({ user }) => user.messages)).toEqual([]);

  bankSends(DIFFERENCES);
  await intray.advance(inShanghai("03-31T09:01"));
  const total = plain(DIFFERENCES.slice(0, 27).reduce((sum, cents) => sum + cents));
  const whole = words.list.several(27, inLanguage("Post an adjustment", "调账"), total);
  expect(keep("reconcile-digest", finance.latest()).text).toContain(whole);
  await intray.after(finance.user.say("inbox"));
  expect(keep("reconcile-batch", finance.latest()).text).toContain(whole);
  // A list has room for 14 rows. Tick all goes through the whole batch in one place, and shows each row before it is approved.
  const [batch, messagesBefore] = [finance.latest(), finance.user.messages.length];
  const referencesIn = ({ text }) =>
    expected.map(([reference]) => reference).filter((one) => text.includes(one));
  await finance.press(batch, words.list.tickAll);
  const first = keep("reconcile-ticked", await finance.inFront(words.list.moreFollow(13)));
  expect(referencesIn(first)).toEqual(expected.slice(0, 14).map(([reference]) => reference));
  await finance.press(first, words.buttons.approveTicked);
  const rest = keep("reconcile-ticked-rest", await finance.inFront(words.list.ticked(13)));
  expect(referencesIn(rest)).toEqual(expected.slice(14, 27).map(([reference]) => reference));
  expect(posted()).toEqual(expected.slice(0, 14));
  await finance.press(rest, words.buttons.approveTicked);
  await expect.poll(() => finance.current(batch).text).toContain(words.list.allDecided);
  expect(finance.user.messages).toHaveLength(messagesBefore);
  expect(posted()).toEqual(expected.slice(0, 27));

  await intray.after(manager.user.say("inbox"));
  const large = keep("reconcile-manager", manager.latest());
  expect((await intray.actions("manager")).map(({ args }) => args.amount).sort()).toEqual([
    "-15000.00",
    "10000.01",
    "20000.00",
  ]);
  await manager.press(large, words.buttons.approveTicked, { ticked: ["10000.01"] });
  await manager.press(manager.current(large), words.list.rejectTicked, { ticked: ["-15000.00"] });
  await intray.after(manager.user.submit({}));
  const [last] = await intray.actions("manager");
  await intray.after(finance.user.say(`withdraw ${last.id}`));
  expect(posted()).toEqual(expected.slice(0, 28));

  await intray.after(finance.user.say("digest"));
  const news = keep("reconcile-news", finance.latest());
  expect(news.text).toContain(
    inLanguage("28 done, 1 rejected, 1 withdrawn by you", "28 项已完成，1 项被拒绝，1 项由你撤回"),
  );
  await finance.press(news, words.buttons.open);
  const letter = keep("reconcile-letter", await finance.inFront(inLanguage("Withdrawn: 1", "已撤回 1 笔")));
  await expect.poll(() => finance.user.files).toHaveLength(1);
  expect(letter.text).toContain(inLanguage("Posted: 28, totalling 2.61", "已调账 28 笔，合计 2.61"));
  const [, ...report] = parse(Buffer.from(finance.user.files[0].content), { bom: true });
  expect(report).toHaveLength(30);
  expect(report[0].slice(0, 5)).toEqual([
    `'${PAYMENTS[0].reference}`,
    "2027-03-01",
    "-1030.20",
    "-1030.30",
    "0.10",
  ]);
  expect(report[20].slice(-3, -1).concat(report[20][0])).toEqual(["V-21", "finance", `'${FORMULA}`]);
  expect(report.slice(27).map((row) => row[5])).toEqual(
    inLanguage(["Posted", "Rejected", "Withdrawn"], ["已调账", "已拒绝", "已撤回"]),
  );

  await intray.advance(inShanghai("03-31T20:00"));
  bankSends(DIFFERENCES);
  await intray.advance(inShanghai("04-01T09:01"));
  expect(await intray.actions("finance")).toEqual([]);
  const again = await intray.actions("manager");
  expect(again.map(({ args }) => args.amount).sort()).toEqual(["-15000.00", "20000.00"]);
  for (const action of again) await intray.decide(action, "approve", { person: "manager" });
  expect(posted().sort()).toEqual(expected.toSorted());

  await intray.advance(inShanghai("04-02T09:01"));
  expect(keep("reconcile-stale", finance.latest()).text).toContain(
    inLanguage("is 30 hours old", "已有 30 小时未更新"),
  );
  expect([ledger.posted.length, model.requests]).toEqual([30, []]);
}

workflow("a month's end is reconciled", ["feishu", "zh"], play, { alsoIn: ["slack", "en"] });
