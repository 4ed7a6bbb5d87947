import { expect, test } from "vitest";
import { dueSlots, nextSlot } from "../../src/policy/slots.ts";

const at = (time) => new Date(time).getTime();
const berlin = (cron) => ({ cron, timezone: "Europe/Berlin" });

test("a weekday schedule keeps its local hour over a weekend on which the clocks change", () => {
  expect(nextSlot(berlin("0 9 * * 1-5"), at("2026-10-23T09:00+02:00"))).toBe(at("2026-10-26T09:00+01:00"));
});

test.each(["2026-03-27", "2026-10-23"])(
  "02:30 happens once each day after %s, whenever the service looks",
  (day) => {
    const days = [];
    let handled = at(`${day}T12:00Z`);
    for (let now = handled; days.length < 4; now += 7 * 60_000) {
      const due = dueSlots(berlin("30 2 * * *"), handled, now);
      if (!due) continue;
      days.push([Math.round((due.latest - at(day)) / 86_400_000), due.earlier]);
      handled = now;
    }
    expect(days).toEqual([
      [1, 0],
      [2, 0],
      [3, 0],
      [4, 0],
    ]);
  },
);

test("a long outage finds the latest slot without walking through them all", () => {
  expect(dueSlots(berlin("* * * * *"), at("2025-01-01"), at("2026-06-01T10:00:30Z"))).toEqual({
    latest: at("2026-06-01T10:00Z"),
    earlier: 1000,
  });
});
