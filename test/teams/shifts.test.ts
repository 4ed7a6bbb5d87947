// The arithmetic of shifts, and what `check` says about a rota or a holiday that is written wrongly.
import fc from "fast-check";
import { DateTime } from "luxon";
import { expect, test, vi } from "vitest";
import { runCli } from "../../src/cli/program.ts";
import { DAY, HOUR } from "../../src/lib/clock.ts";
import { shiftAt, shiftsFrom } from "../../src/policy/shifts.ts";
import { makeHome } from "../support/home.ts";

const SEED = { seed: 2027, numRuns: 300 };
const NAMES = ["amy", "bob", "cat", "dan"];
const EVERYONE = { isPresent: () => true, taken: new Map() };

const anyRota = fc.record({
  people: fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 6 }),
  every: fc.constantFrom(HOUR, 1.5 * HOUR, 12 * HOUR, 36 * HOUR, DAY, 3 * DAY, 7 * DAY),
  from: fc.constantFrom("2027-01-04 10:00", "2027-03-28 02:30", "2026-10-25 02:30", "2027-02-28 00:00"),
  timezone: fc.constantFrom(
    "UTC",
    "Europe/Berlin",
    "America/Santiago",
    "Australia/Lord_Howe",
    "Asia/Shanghai",
  ),
});
const anyTime = fc.integer({ min: Date.parse("2026-09-01"), max: Date.parse("2029-01-01") });

test("shifts follow each other with no gap or overlap, in the order of the members", () => {
  const property = fc.property(anyRota, anyTime, (rota, time) => {
    const [shift, next] = shiftsFrom(rota, time, 2, EVERYONE);
    expect(time).toBeLessThan(shift.endsAt);
    if (time < shift.startsAt) expect(shift.number).toBe(0);
    expect(shift.person).toBe(rota.people[shift.number % rota.people.length]);
    expect(next.startsAt).toBe(shift.endsAt);
    expect(shiftAt(rota, shift.endsAt - 1, EVERYONE)).toEqual(shift);
    expect(shiftAt(rota, shift.endsAt, EVERYONE)).toEqual(next);
    const slack = rota.every % DAY === 0 ? HOUR : 0;
    expect(Math.abs(shift.endsAt - shift.startsAt - rota.every)).toBeLessThanOrEqual(slack);
  });
  fc.assert(property, SEED);
});

test("a leaver's shifts fall to the next member, and a taken shift to its taker, and no other shift moves", () => {
  const leavers = fc.subarray(NAMES);
  const property = fc.property(
    anyRota,
    anyTime,
    leavers,
    fc.constantFrom(...NAMES),
    (rota, time, gone, taker) => {
      const planned = shiftsFrom(rota, time, 14, EVERYONE);
      const isPresent = (person) => !gone.includes(person);
      const actual = shiftsFrom(rota, time, 7, { isPresent, taken: new Map([[planned[1].startsAt, taker]]) });
      for (const [index, { person, startsAt }] of actual.entries()) {
        const inTurn = planned.slice(index).find((shift) => isPresent(shift.person))?.person ?? null;
        const isTaken = index === 1 && isPresent(taker) && rota.people.includes(taker);
        expect([person, startsAt]).toEqual([isTaken ? taker : inTurn, planned[index].startsAt]);
      }
    },
  );
  fc.assert(property, SEED);
});

test.each([
  ["a week", 7 * DAY, "2027-03-22 10:00", ["03-22 10:00 +1", "03-29 10:00 +2", "04-05 10:00 +2"]],
  [
    "a day, at an hour that spring skips",
    DAY,
    "2027-03-27 02:30",
    ["03-27 02:30 +1", "03-28 03:30 +2", "03-29 02:30 +2"],
  ],
  [
    "a day, at an hour that autumn repeats",
    DAY,
    "2027-10-30 02:30",
    ["10-30 02:30 +2", "10-31 02:30 +2", "11-01 02:30 +1"],
  ],
  ["12 hours", 12 * HOUR, "2027-03-27 20:00", ["03-27 20:00 +1", "03-28 09:00 +2", "03-28 21:00 +2"]],
])("across daylight saving, shifts of %s", (_, every, from, starts) => {
  const rota = { people: NAMES, every, from, timezone: "Europe/Berlin" };
  const shown = shiftsFrom(rota, 0, 3, EVERYONE).map(({ startsAt }) =>
    DateTime.fromMillis(startsAt, { zone: rota.timezone }).toFormat("MM-dd HH:mm Z"),
  );
  expect(shown).toEqual(starts);
});

async function check(lines) {
  const home = makeHome();
  const people = ["people:", "  lead: { admin: true }", "  ops: {}", "  gone: { disabled: true }"];
  home.write("intray.yaml", [...people, ...lines].join("\n"));
  home.write(".mcp.json", { mcpServers: { files: { command: "none", disabled: true } } });
  let output = "";
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockImplementation((text) => {
      output += text;
      return true;
    }),
  );
  await runCli(["node", "intray", "--home", home.root, "check"]).finally(() => {
    for (const spy of spies) spy.mockRestore();
  });
  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { output, code };
}

const rota = (people, every = "1w", from = "2027-01-04 10:00") => [
  "rotas:",
  "  sre:",
  `    people: ${people}`,
  `    every: ${every}`,
  `    from: ${from}`,
];
const days = (holidays, workdays = "[]") => [
  "attention:",
  `  holidays: ${holidays}`,
  `  workdays: ${workdays}`,
];

test.each([
  [rota("[lead, opz]"), 7, '"opz" is not listed under people. Did you mean "ops"?'],
  [rota("[]"), 7, "List at least one person"],
  [rota("[ops]", "30m"), 8, "A shift lasts at least 1h"],
  [rota("[ops]", "1w", "2027-02-30 10:00"), 9, "Expected a date and a time"],
  [[...rota("[ops]"), "rules:", '  - { approvers: "@sr" }'], 11, 'There is no group or rota "@sr"'],
  [days("[2027-02-30]"), 6, "There is no such day as 2027-02-30."],
  [days("[5 February]"), 6, "Expected a date such as 2027-02-05"],
  [days("[20270205]"), 6, "but found 20270205"],
  [days("[2027-02-12..2027-02-05]"), 6, "Write 2027-02-05..2027-02-12."],
  [days("[2027-01-01..9999-12-31]"), 6, "A range has at most 366 days."],
  [days("[2027-01-01..2027-12-31, 2028-01-01..2028-12-31, 2029-01-01..2029-12-31]"), 6, "at most 1,000 days"],
  [days("[2027-02-05..2027-02-12]", "[2027-02-20, 2027-02-06]"), 7, "2027-02-06 is a holiday too."],
])("check names the line of %j", async (lines, line, message) => {
  const { output, code } = await check(lines);
  expect(output.split("\n").find((said) => said.includes(`intray.yaml:${line}`))).toContain(message);
  expect(code).toBe(1);
});

test("check takes a rota and holidays as the manual writes them, and warns of a rota with nobody left", async () => {
  const rule = ["rules:", '  - { approvers: "@sre" }'];
  const good = await check([
    ...rota("[ops, gone]"),
    ...rule,
    ...days("[2027-02-05..2027-02-12]", "[2027-02-20]"),
  ]);
  expect(good).toEqual({ code: 0, output: expect.not.stringMatching(/intray.yaml:\d/) });
  expect((await check([...rota("[gone]"), ...rule])).output).toMatch(/intray.yaml:11.*gone is disabled/);
});
