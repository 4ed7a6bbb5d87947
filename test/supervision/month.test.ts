import { expect, test } from "vitest";
import { expectPromisesKept, liveThrough } from "../support/month.ts";

// `npm run bench` lives through all 30 days, at 40 calls a day for each person.
test.each([
  [1, "2026-10-23T00:00Z"],
  [2, "2026-03-06T00:00Z"],
])(
  "42 gated calls a day, across a change of the clocks and restarts, keep every promise (seed %i)",
  async (seed, from) => {
    const { expired, actions } = expectPromisesKept(
      await liveThrough({ seed, from, days: 4, perPerson: 14, restartEveryDays: 2 }),
    );
    expect(expired.length).toBeGreaterThan(0);
    expect(actions.some(({ level }) => level > 0)).toBe(true);
  },
);
