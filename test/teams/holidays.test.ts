// Holidays and make-up workdays, in each person's own zone.
import { expect, test } from "vitest";
import { replay } from "../../src/attention/simulation.ts";
import { loadConfig } from "../../src/config/load.ts";
import { DAY } from "../../src/lib/clock.ts";
import { afterTheirTime, isQuiet } from "../../src/policy/calendar.ts";
import { makeHome } from "../support/home.ts";
import { draw } from "../support/pictures.ts";
import { ALERTS, PEOPLE, startRota } from "./rota.ts";

/** From a Friday to the next. The Saturday after it makes up for one of those days. */
const attention = {
  days: ["mon", "tue", "wed", "thu", "fri"],
  holidays: ["2027-02-05..2027-02-12"],
  workdays: ["2027-02-13"],
};
const people = { ...PEOPLE, ops: { ...PEOPLE.ops, timezone: "Asia/Shanghai", escalateTo: "lead" } };

test("a card from the eve of a holiday outlasts it in silence, while urgent work goes on", async () => {
  const hook = { skill: "support", owner: "ops", webhook: ALERTS.webhook };
  const triggers = {
    alerts: { ...hook, escalateAfter: "8h" },
    pages: { ...hook, urgent: true, expireAfter: "30m" },
  };
  const { ops, lead, ...intray } = await startRota(
    { people, attention, triggers },
    { at: "2027-02-04T18:00:00+08:00" },
  );
  await intray.fire();
  const [action] = await intray.actions("ops");
  expect(ops.messages[0].text).toMatch(/lead.*Sat 13 Feb, 12:00.*expires Tue 16 Feb, 18:00/);
  await intray.advance("2027-02-13T08:59:00+08:00");
  expect([ops.messages.length, lead.messages.length, await intray.asked()]).toEqual([1, 0, ["ops"]]);
  await intray.advance("2m");
  expect(ops.messages[1].text).toContain("Saturday 13 February");
  await intray.advance("2027-02-16T17:59:00+08:00");
  expect(await intray.asked()).toEqual(["lead", "ops"]);
  await intray.advance("2m");
  expect((await intray.get(`/actions/${action.id}`)).status).toBe("expired");

  await intray.reconfigure({ attention: { ...attention, holidays: ["2027-02-16"] } });
  const told = ops.messages.length;
  await intray.fire("pages");
  expect(ops.messages.slice(told)).toMatchObject([{ summary: expect.stringContaining("Urgent") }]);
  await intray.advance("31m");
  expect(await intray.asked()).toEqual([]);
});

test("a schedule runs on a holiday, and settings show the days that are ahead", async () => {
  const triggers = { sweep: { skill: "support", owner: "ops", cron: "0 11 * * *" } };
  const holidays = ["2027-01-01", ...attention.holidays];
  const { ops, ...intray } = await startRota(
    { people, attention: { ...attention, holidays }, triggers },
    { at: "2027-02-08T10:00:00+08:00" },
  );
  await intray.advance("6h");
  expect([await intray.asked(), ops.messages]).toEqual([["ops"], []]);
  await intray.after(ops.say("settings"));
  const card = await ops.sees(
    /Coming holidays\W+Fri 5 Feb 2027 to Fri 12 Feb 2027\W+Make-up workdays\W+Sat 13 Feb 2027/,
  );
  if (process.env.PICTURES) await draw({ "settings-holidays-en": card });
});

const FILE = `
attention: { days: [mon, tue, wed, thu, fri], quiet: false, holidays: [2027-02-05..2027-02-12], workdays: [2027-02-13] }
people:
  everyone: { admin: true, timezone: Asia/Shanghai }
  abroad: { timezone: Asia/Shanghai, attention: { holidays: 2027-02-15 } }
  covering: { timezone: Asia/Shanghai, attention: { workdays: [2027-02-08] } }
`;
const peopleOfFile = () => loadConfig(makeHome().paths, {}, FILE).people;

test.each([
  ["2027-02-04T23:59", [false, false, false]],
  ["2027-02-05T00:00", [true, false, true]],
  ["2027-02-08T12:00", [true, false, false]],
  ["2027-02-12T23:59", [true, false, true]],
  ["2027-02-13T12:00", [false, true, true]],
  ["2027-02-15T12:00", [false, true, false]],
])("a person's own lists take the place of everyone's: %s", (time, quiet) => {
  expect(peopleOfFile().map((person) => isQuiet(person, Date.parse(`${time}+08:00`)))).toEqual(quiet);
});

test("a simulation waits out a holiday, and a wait of centuries is not counted day by day", () => {
  const [everyone] = peopleOfFile();
  const at = Date.parse("2027-02-06T12:00+08:00");
  const [{ waitMs }] = replay(everyone, [{ at, risk: "high" }]).told;
  expect(at + waitMs).toBe(Date.parse("2027-02-13T00:00+08:00"));
  const ms = 999_999 * 7 * DAY;
  expect(afterTheirTime(everyone, at, ms, { awake: false }) - ms - at).toBeLessThan(366 * DAY);
});
