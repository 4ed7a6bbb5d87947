import { expect, test } from "vitest";
import { asPlainTiming, recurrenceOf } from "../../src/policy/plain-timing.ts";

test.each([
  ["0 8 * * 1-5", { often: "weekdays", time: "08:00" }],
  ["30 9,17 * * *", { often: "daily", time: "09:30, 17:30" }],
  ["5 * * * *", { often: "hourly", time: "00:05" }],
  ["0 9 * * 0,4", { often: "weekly", days: "Sun, Thu", time: "09:00" }],
  ["0 9 1,L * *", { often: "monthly", days: "1, last", time: "09:00" }],
  ["*/30 9-17 * * *", { cron: "*/30 9-17 * * *" }],
  ["0 9 1 * 1", { cron: "0 9 1 * 1" }],
])("%s goes into plain fields and comes back the same", (cron, plain) => {
  expect(asPlainTiming({ cron })).toEqual(plain);
  expect(recurrenceOf(plain)).toEqual({ cron });
});
