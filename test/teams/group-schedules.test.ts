// A schedule that a group owns.
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { say } from "../support/model-server.ts";
import { PEOPLE } from "../support/world.ts";

const amy = { slack: "U_AMY", timezone: "Europe/London" };
const people = { ...PEOPLE, amy };
const brief = { skill: "watcher", cron: "0 19 * * *", owner: "@sales" };
const skills = { watcher: { watch: [{ tool: "mcp:shop:status" }] } };

async function start(config = {}) {
  const intray = await startIntray({
    slack: true,
    skills,
    config: { people, groups: { sales: ["ops", "amy"] }, triggers: { brief }, ...config },
  });
  intray.model.script(({ input }) => say(`For ${input.match(/work for is (\w+)/)[1]}.`));
  return {
    ...intray,
    runsOf: async (person) =>
      (await intray.all(person))
        .map(({ createdAt, status }) => `${createdAt.slice(5, 16)} ${status}`)
        .reverse(),
    schedulesOf: async (person) =>
      (await intray.get(`/status?person=${person}`)).triggers.map(({ name, paused }) =>
        paused ? `${name} (paused)` : name,
      ),
  };
}

test("each member has their own run, at their own hour, with their own baseline, history and pause", async () => {
  const { runsOf, schedulesOf, model, ops, ...intray } = await start();
  expect(await schedulesOf("lead")).toEqual(["brief/ops", "brief/amy"]);
  expect(await schedulesOf("amy")).toEqual(["brief/amy"]);
  await intray.advance("12h");
  expect(await runsOf("ops")).toEqual(["06-01T11:00 done"]);
  // What ops has seen is still news to amy.
  expect(await runsOf("amy")).toEqual(["06-01T18:00 done"]);
  expect(await intray.unread("amy")).toMatchObject([{ headline: "For amy." }]);

  await ops.say("schedules");
  const list = await ops.sees("brief/ops ·");
  expect(list.text).not.toContain("amy");
  await ops.press(list, "Pause");
  await intray.after(ops.sees("Paused brief/ops."));
  intray.shop.setState("Down");
  await intray.advance("1d");
  expect(await runsOf("ops")).toHaveLength(1);
  expect(await runsOf("amy")).toEqual(["06-01T18:00 done", "06-02T18:00 done"]);
  expect(model.requests.at(-1).input).toContain("For amy.");
  expect(model.requests.at(-1).input).not.toContain("For ops.");

  await ops.press(list, "Run now");
  await intray.after(ops.sees("Started watcher"));
  expect([await runsOf("ops"), await runsOf("amy")].map(({ length }) => length)).toEqual([2, 2]);
});

test("a joiner gets it at once, a leaver's stops without a complaint, and a new key changes nothing", async () => {
  const { runsOf, schedulesOf, ...intray } = await start();
  await intray.advance("12h");
  await intray.ops.say("schedules");
  await intray.ops.press(await intray.ops.sees("brief/ops ·"), "Pause");
  await intray.after(intray.ops.sees("Paused brief/ops."));

  const cat = { slack: "U_CAT", timezone: "UTC" };
  const renamed = { lead: people.lead, olga: people.ops, ann: amy, cat };
  const groups = { sales: ["olga", "ann", "cat"] };
  await intray.stop();
  intray.configure({ people: renamed, groups });
  await intray.restart("2026-06-02T18:30Z");
  expect(await schedulesOf("lead")).toEqual(["brief/olga (paused)", "brief/ann", "brief/cat"]);
  // The slot that came while Intray was down is made up, against the baseline that she had as amy.
  expect(await runsOf("ann")).toEqual(["06-01T18:00 done", "06-02T18:30 silent"]);

  const dan = { slack: "U_DAN", timezone: "UTC" };
  const changed = { ...renamed, dan, cat: { ...cat, disabled: true } };
  expect(await intray.reconfigure({ people: changed, groups: { sales: [...groups.sales, "dan"] } })).toEqual(
    [],
  );
  await intray.advance("1h");
  expect(await runsOf("dan")).toEqual(["06-02T19:00 done"]);
  expect(await schedulesOf("lead")).toEqual(["brief/olga (paused)", "brief/ann", "brief/dan"]);
  expect(await intray.get("/status")).toMatchObject({ healthy: true });
});

test("one member's failure is theirs alone, and the trigger's zone holds for all", async () => {
  const { runsOf, ...intray } = await start({ triggers: { brief: { ...brief, timezone: "UTC" } } });
  intray.model.script(({ input }) =>
    input.includes("is amy") ? { status: 400, message: "No" } : say("Fine."),
  );
  await intray.advance("12h");
  expect([await runsOf("ops"), await runsOf("amy")]).toEqual([["06-01T19:00 done"], ["06-01T19:00 parked"]]);
  const { triggers } = await intray.get("/status");
  expect(triggers.map(({ name, fault }) => [name, !!fault])).toEqual([
    ["brief/ops", false],
    ["brief/amy", true],
  ]);
});

test("a rota in the group stands for whoever is on duty, and nobody has the schedule twice", async () => {
  const { schedulesOf, ...intray } = await start({
    rotas: { sre: { people: ["amy", "lead"], every: "1d", from: "2026-06-01 09:00" } },
    groups: { sales: ["amy", "@sre"] },
  });
  expect(await schedulesOf("lead")).toEqual(["brief/amy"]);
  await intray.advance("1d");
  expect(await schedulesOf("lead")).toEqual(["brief/amy", "brief/lead"]);
});

test("a group that everyone has left is reported as its leavers would be", async () => {
  const { schedulesOf, ...intray } = await start({ groups: { sales: ["amy"] } });
  await intray.reconfigure({ people: { ...people, amy: { ...amy, disabled: true } } });
  expect(await schedulesOf("lead")).toEqual(["brief/amy (paused)"]);
  expect(await intray.get("/status")).toMatchObject({ healthy: false });
});
