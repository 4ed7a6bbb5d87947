import { expect, test } from "vitest";
import { expectPromisesKept, liveThrough } from "../support/month.ts";

// `npm run bench` lives through all 30 days, at 40 calls a day for each person.
test("42 gated calls a day for three people, across a change of the clocks and restarts, keep every promise", async () => {
  const life = await liveThrough({
    seed: 1,
    from: "2026-10-24T00:00Z",
    days: 3,
    perPerson: 14,
    restartEveryDays: 1.5,
  });
  const { expired, actions } = expectPromisesKept(life);
  expect(expired.length).toBeGreaterThan(0);
  expect(actions.some(({ level }) => level > 0)).toBe(true);
});
