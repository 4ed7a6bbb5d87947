import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_ATTENTION } from "../../src/config/schema.ts";
import { DAY, HOUR, WEEKDAYS } from "../../src/lib/clock.ts";
import { afterTheirTime, isQuiet } from "../../src/policy/calendar.ts";
import { clocksOf } from "../../src/policy/clocks.ts";
import { isReachable, recipientsOf } from "../../src/policy/recipients.ts";

const NAMES = ["a", "b", "c", "d", "e"];
const name = fc.constantFrom(...NAMES);
const START = Date.UTC(2026, 9, 21);

const directories = fc
  .array(
    fc.record({
      admin: fc.boolean(),
      escalateTo: fc.option(name, { nil: undefined }),
      state: fc.constantFrom("here", "here", "gone", "outage", "away"),
      deputy: fc.option(name),
    }),
    { minLength: NAMES.length, maxLength: NAMES.length },
  )
  .map((all) =>
    all.map((person, index) => ({
      ...person,
      id: NAMES[index],
      timezone: "UTC",
      attention: DEFAULT_ATTENTION,
    })),
  )
  .map((people) => ({
    config: { people, channels: [], triggers: [] },
    absent: new Map(
      people.flatMap(({ id, state }) => (state === "gone" || state === "outage" ? [[id, state]] : [])),
    ),
    away: new Map(people.flatMap(({ id, state, deputy }) => (state === "away" ? [[id, deputy]] : []))),
  }));

const askings = fc.record({
  owner: name,
  approvers: fc.subarray(NAMES, { maxLength: 2 }),
  needs: fc.constant([]),
  level: fc.nat(NAMES.length),
  urgent: fc.nat(1),
  handedTo: fc.constant(null),
  channel: fc.constant(null),
  trigger: fc.constant(null),
});

test("in any team, someone who can be reached is asked if any admin can be, and never an owner whom a rule passes over", () => {
  const property = fc.property(directories, askings, (directory, asking) => {
    const recipients = recipientsOf(asking, directory);
    const people = recipients.map(({ person }) => person);
    const isBarred = (id) =>
      id === asking.owner && asking.approvers.length > 0 && !asking.approvers.includes(id);
    expect(people).toEqual([...new Set(people)].filter((id) => !isBarred(id)));
    if (
      directory.config.people.some(({ id, admin }) => admin && isReachable(directory, id) && !isBarred(id))
    ) {
      expect(recipients.some(({ person, quiet }) => !quiet && isReachable(directory, person))).toBe(true);
    }
  });
  fc.assert(property, { seed: 21, numRuns: 1000 });
});

test("nothing expires until someone who is still there has had all of its time", () => {
  const toldTimes = fc.array(fc.option(fc.integer({ min: START, max: START + 5 * DAY }), { freq: 2 }), {
    minLength: 9,
  });
  const property = fc.property(directories, askings, toldTimes, (directory, asking, times) => {
    const action = { ...asking, urgent: 0, kind: "approval", risk: "high", timeouts: "{}" };
    const recipients = recipientsOf(action, directory).map((recipient, index) => ({
      ...recipient,
      toldAt: times[index],
    }));
    const { expireAt } = clocksOf(action, recipients, directory);
    const hadItsTime = ({ person, toldAt }) =>
      isReachable(directory, person) && toldAt !== null && expireAt - toldAt >= 72 * HOUR;
    expect(expireAt === null || recipients.some(hadItsTime)).toBe(true);
  });
  fc.assert(property, { seed: 22, numRuns: 300 });
});

test("a clock that skips quiet hours and days off counts exactly the other hours", () => {
  const hour = fc.nat(23).map((hours) => 60 * hours);
  const habits = fc.record({
    timezone: fc.constantFrom("Europe/Berlin", "Asia/Shanghai"),
    attention: fc.record({
      quiet: fc
        .record({ from: hour, until: hour })
        .filter(({ from, until }) => from !== until && from !== 120 && until !== 120),
      days: fc.subarray([...WEEKDAYS], { minLength: 3 }),
    }),
  });
  const property = fc.property(
    habits,
    fc.nat(96),
    fc.integer({ min: 1, max: 20 }),
    (person, startHours, hours) => {
      let time = START + startHours * HOUR;
      const due = afterTheirTime(person, time, hours * HOUR, { awake: true });
      for (let left = hours; left > 0; time += HOUR) if (!isQuiet(person, time)) left--;
      expect(due).toBe(time);
    },
  );
  fc.assert(property, { seed: 23, numRuns: 60 });
});
