import fc from "fast-check";
import { expect, test } from "vitest";
import { cronInWords } from "../../src/cards/screens/cron-in-words.ts";
import { cronPattern } from "../../src/config/time-fields.ts";
import { cronFromForm } from "../../src/policy/cron-from-form.ts";
import { WORDS } from "../../src/words/phrase.ts";

const read = (often, days = "", time = "09:00", cron = "") => cronFromForm({ often, days, time, cron });

test.each([
  [["daily", "", "9"], "0 9 * * *", "Every day at 09:00", "每天 09:00"],
  [["daily", "", "5:30 PM and 9.30am"], "30 9,17 * * *", "Every day at 09:30 and 17:30", "每天 09:30和17:30"],
  [["daily", "", "12am"], "0 0 * * *", "Every day at 00:00", "每天 00:00"],
  [["weekdays", "", "０８：１５"], "15 8 * * 1-5", "Monday to Friday at 08:15", "周一至周五 08:15"],
  [["weekly", "Sundays, tues."], "0 9 * * 0,2", "Every Tuesday and Sunday at 09:00", "每周二和周日 09:00"],
  [
    ["weekly", "周五至周六", "下午3点半"],
    "30 15 * * 5,6",
    "Every Friday and Saturday at 15:30",
    "每周五和周六 15:30",
  ],
  [["weekly", "Mon to Fri"], "0 9 * * 1,2,3,4,5", "Monday to Friday at 09:00", "周一至周五 09:00"],
  [
    ["monthly", "last day, 22nd"],
    "0 9 22,L * *",
    "On the 22nd and last day of every month at 09:00",
    "每月22日和最后一天 09:00",
  ],
  [
    ["monthly", "１号、11日"],
    "0 9 1,11 * *",
    "On the 1st and 11th of every month at 09:00",
    "每月1日和11日 09:00",
  ],
  [["hourly", "", "45"], "45 * * * *", "Every hour, at 45 past", "每小时的第 45 分"],
  [["daily", "", "中午12点"], "0 12 * * *", "Every day at 12:00", "每天 12:00"],
  [["hourly", "", "9:20"], "20 * * * *", "Every hour, at 20 past", "每小时的第 20 分"],
  [["weekly", "", "", " */15  * * * * "], "*/15 * * * *", "Every 15 minutes", "每 15 分钟"],
  [
    ["daily", "", "", "0 9 * * 1#2"],
    "0 9 * * 1#2",
    "At 09:00, on the 2nd Monday of the month",
    "09:00, 逢每月第 2 个周一",
  ],
])("%j is %s", (answers, cron, en, zh) => {
  expect(read(...answers)).toEqual({ cron });
  expect([cronInWords(cron, WORDS.en), cronInWords(cron, WORDS.zh)]).toEqual([en, zh]);
});

test.each([
  [["weekly", "", "25:00"], { days: "badWeekdays", time: "badTime" }],
  [["daily", "", "晚上1点"], { time: "badTime" }],
  [["weekly", "Mon, someday"], { days: "badWeekdays" }],
  [["weekly", "1"], { days: "badWeekdays" }],
  [["monthly", "1, 32"], { days: "badMonthDays" }],
  [["daily", "Mon"], { days: "needlessDays" }],
  [["daily", "", ""], { time: "badTime" }],
  [["daily", "", "晚上12点"], { time: "badTime" }],
  [["daily", "", "9:00 17:30"], { time: "mixedMinutes" }],
  [[""], { often: "chooseOften" }],
  [["daily", "", "", "every day"], { cron: "badCron" }],
  [["daily", "", "", "0 9 30 2 *"], { cron: "badCron" }],
  [["daily", "", "", "0 0 9 * * *"], { cron: "badCron" }],
  [["daily", "", "", `0 ${"9,".repeat(250)}9 * * *`], { cron: "badCron" }],
  [["daily", "", "9,".repeat(250).concat("9")], { time: "badTime" }],
  [["daily", "", "", "*/5 * * * *"], { cron: "tooOften" }],
  [["daily", "", "", "0,55 0,23 1,31 * *"], { cron: "tooOften" }],
])("%j is refused", (answers, faults) => {
  expect(read(...answers)).toEqual({ faults });
});

test("whatever is typed gives a fault, or a pattern that can run and be worded", () => {
  const bits = [
    "9",
    "17",
    ":30",
    "pm",
    "点",
    "半",
    "mon",
    "周日",
    "last",
    "31",
    "0",
    ",",
    "-",
    " ",
    "*",
    "/",
    "L",
  ];
  const text = fc.oneof(
    fc.string(),
    fc.array(fc.constantFrom(...bits), { maxLength: 3 }).map((some) => some.join("")),
  );
  const often = fc.constantFrom(...Object.keys(WORDS.en.schedules.often));
  let taken = 0;
  fc.assert(
    fc.property(often, text, text, (...answers) => {
      const { cron, faults } = read(...answers);
      if (faults) return Object.keys(faults).length > 0;
      taken++;
      return cronPattern.safeParse(cron).success && !/undefined|NaN|\*/.test(cronInWords(cron, WORDS.zh));
    }),
    { seed: 5, numRuns: 3000 },
  );
  expect(taken).toBeGreaterThan(10);
});
