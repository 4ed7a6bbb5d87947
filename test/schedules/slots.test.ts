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

test.each([
  ["Europe/Berlin", "2026-03-26"],
  ["Europe/Berlin", "2026-10-22"],
  ["Australia/Lord_Howe", "2026-04-01"],
  ["America/Santiago", "2026-09-03"],
  ["Asia/Kathmandu", "2026-06-01"],
  ["UTC", "2026-06-01"],
])("an outage in %s from %s counts the slots that a running service would have met", (timezone, day) => {
  const [from, until] = [at(day), at(day) + 7 * 86_400_000];
  for (const cron of ["*/20 * * * *", "30 2 * * *", "15 0-3 * * 0,6", "0 9 * * 1-5"]) {
    const timing = { cron, timezone };
    const met = [];
    for (let slot = nextSlot(timing, from); slot <= until; slot = nextSlot(timing, slot)) met.push(slot);
    expect(dueSlots(timing, from, until), cron).toEqual({ latest: met.at(-1), earlier: met.length - 1 });
  }
});

test("64 hours hold 768 five-minute slots", () => {
  expect(dueSlots(berlin("*/5 * * * *"), at("2026-06-01T08:00Z"), at("2026-06-04T00:00Z"))).toEqual({
    latest: at("2026-06-04T00:00Z"),
    earlier: 767,
  });
});
