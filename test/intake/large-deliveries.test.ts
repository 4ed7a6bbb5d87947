import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { say } from "../support/model-server.ts";
import { deliver } from "../support/replicas.ts";

const ALERTS = {
  skill: "support",
  webhook: { secret: "secret" },
  each: "input.items",
  resolves: "input.over",
  dedupe: { key: "{{ input.id }}", cooldown: "4h" },
};
/** Hundreds of events take a while on a busy machine. */
const PATIENTLY = { timeout: 90_000 };
const firing = (length) => Array.from({ length }, (_, id) => ({ id }));

async function start(more, options) {
  const intray = await startIntray({ config: { triggers: { alerts: { ...ALERTS, ...more } } }, ...options });
  intray.model.script(say("[SILENT]"));
  return { ...intray, send: (items, id) => deliver(intray.service(), "alerts", { items }, id) };
}

/** Makes the slice that holds this event fail, as a crash would. Returns its undo. */
function failAt({ stored, env, logs }, id) {
  const [add, drop] = env.INTRAY_DATABASE_URL
    ? [
        `alter table runs add constraint stop check (input <> '{"id":${id}}')`,
        "alter table runs drop constraint stop",
      ]
    : [
        `create trigger stop before insert on runs when new.input = '{"id":${id}}' begin select raise(abort, 'stop'); end`,
        "drop trigger stop",
      ];
  stored(add);
  return () => {
    stored(drop);
    logs.length = 0;
  };
}

/** Resolves to the sender's answer, once the delivery has stuck part of the way through. */
async function sendUntilStuck(intray, items, id) {
  const answer = intray.send(items, id);
  await expect
    .poll(() => intray.logs.some(({ msg }) => msg.includes("taker of large deliveries failed")), PATIENTLY)
    .toBe(true);
  await intray.advance("3s");
  return answer;
}

test("a large delivery that is cut off goes on after a restart: each event counts once, in order, and no run starts early", async () => {
  const intray = await start();
  const items = [...firing(300), ...firing(299).map(({ id }) => ({ id, over: true })), { id: 299 }];
  const mend = failAt(intray, 299);
  const answer = await sendUntilStuck(intray, items, "one");
  expect([answer.status, answer.runs.length + answer.pending]).toEqual([202, 600]);
  expect(answer.runs.length).toBeGreaterThan(0);
  expect(await intray.send(items, "one")).toMatchObject({ redelivered: true });
  expect(intray.model.requests).toEqual([]);

  await intray.stop();
  mend();
  await intray.start();
  expect(
    intray.stored(
      "select status, count(*) as runs, max(sightings) as seen from runs group by status order by status",
    ),
  ).toEqual([
    { status: "cancelled", runs: 299, seen: 1 },
    { status: "silent", runs: 1, seen: 2 },
  ]);
  expect(intray.model.requests).toHaveLength(1);
});

test("a small delivery does not overtake a large one, and what is stored of both is redacted", async () => {
  const intray = await start({ redact: true });
  const mend = failAt(intray, 0);
  await sendUntilStuck(intray, [...firing(11), { id: 11, from: "ann@example.com" }]);
  const answer = intray.send([{ id: 3, over: true }]);
  await expect.poll(() => intray.stored("select contents from storedDeliveries")).toHaveLength(2);
  expect(JSON.stringify(intray.stored("select contents from storedDeliveries"))).not.toContain("ann@");
  await intray.settle();
  mend();
  await intray.reconfigure();
  expect(await answer).toMatchObject({ resolved: 1, pending: 0 });
});

test("a group is whole however many slices it takes, and the answer names its run", async () => {
  const intray = await start({ group: "1s" });
  expect(await intray.send(firing(400))).toMatchObject({ runs: [expect.any(String)], pending: 0 });
  await intray.advance("1s");
  expect(intray.stored("select sightings from runs")).toEqual([{ sightings: 400 }]);
});

test("the admin is told of events whose trigger was removed before their turn", async () => {
  const intray = await start();
  const mend = failAt(intray, 0);
  await sendUntilStuck(intray, firing(20));
  await intray.reconfigure({ triggers: {} });
  mend();
  expect(JSON.stringify(intray.stored("select person, cause from notices"))).toMatch(
    /lead.*triggerRemovedMidDelivery.*20/,
  );
});

test("a delivery that cannot be taken holds up no other trigger's", async () => {
  const intray = await start();
  await intray.reconfigure({ triggers: { alerts: ALERTS, later: { ...ALERTS, group: "1h" } } });
  const mend = failAt(intray, 0);
  await sendUntilStuck(intray, firing(20));
  const answer = deliver(intray.service(), "later", { items: firing(121).slice(1) });
  await expect.poll(() => intray.stored("select sightings from runs")).toEqual([{ sightings: 120 }]);
  expect(await answer).toMatchObject({ pending: 0 });
  await intray.settle();
  mend();
});

const unwell = async (intray) => (await intray.get("/status")).parts.filter(({ fault }) => fault);

test("a stuck delivery makes its trigger unwell until it moves, in status and in the digest", async () => {
  const intray = await start({}, { slack: true });
  const mend = failAt(intray, 0);
  await sendUntilStuck(intray, firing(12));
  expect(await intray.get("/status")).toMatchObject({ healthy: false });
  await intray.lead.say("status");
  await intray.lead.sees(/Trigger alerts.*could not be taken in.*stop/s);
  await intray.settle();
  intray.clock.set("2026-06-02T09:00+02:00");
  await intray.settle();
  expect(intray.lead.messages.at(-1).text).toMatch(/Digest.*alerts.*could not be taken in/s);
  mend();
  await intray.advance("1m");
  expect(await unwell(intray)).toEqual([]);
});

test("a delivery that does not move, though nothing fails, makes its trigger unwell after five minutes", async () => {
  const intray = await start();
  intray.stored(`insert into "storedDeliveries" values (1, 'alerts', ${intray.clock.now()}, '', '{}', 0)`);
  await intray.advance("4m");
  expect(await unwell(intray)).toEqual([]);
  await intray.advance("1m");
  expect(JSON.stringify(await unwell(intray))).toMatch(/alerts.*have not started their runs/);
});

test("the owner of an urgent trigger is told once that its delivery is stuck", async () => {
  const intray = await start({ urgent: true, escalateAfter: "1h" }, { slack: true });
  const mend = failAt(intray, 0);
  await sendUntilStuck(intray, firing(12));
  expect(intray.lead.messages).toEqual([]);
  await intray.advance("10m");
  mend();
  await intray.advance("2h");
  const told = intray.lead.messages.filter(({ text }) => text.includes("could not be taken in"));
  expect(told.map(({ text }) => text)).toEqual([expect.stringContaining("Urgent")]);
  expect(intray.stored("select id from alarms where escalating = 1")).toEqual([]);
});

test("a trigger that is renamed keeps the events that it had accepted", async () => {
  const intray = await start();
  const mend = failAt(intray, 0);
  await sendUntilStuck(intray, firing(12));
  await intray.reconfigure({ triggers: { pages: ALERTS } });
  mend();
  await intray.advance("1m");
  expect(intray.model.requests).toHaveLength(12);
});

test("a delivery waits for a trigger that another replica has read, and this one has not", async () => {
  const intray = await start();
  const mend = failAt(intray, 0);
  await sendUntilStuck(intray, firing(12));
  intray.stored(`update "storedDeliveries" set "trigger" = 'newer'`);
  intray.stored(`update "knownTriggers" set name = 'newer'`);
  mend();
  await intray.advance("1m");
  await intray.reconfigure({ triggers: { newer: ALERTS } });
  await intray.advance("1m");
  expect(intray.model.requests).toHaveLength(12);
});

test("a group that fills up waits for the rest of its delivery too", async () => {
  const intray = await start({ group: { by: "{{ input.team }}", wait: "1h" } });
  const mend = failAt(intray, 700);
  await sendUntilStuck(intray, [...firing(600).map(({ id }) => ({ id, team: "a" })), { id: 700 }]);
  mend();
  expect(intray.model.requests).toEqual([]);
  await intray.advance("1m");
  expect(intray.stored("select sightings from runs where status <> 'queued'")).toEqual([{ sightings: 500 }]);
});

test("events that are taken late join no run that has already begun", async () => {
  const intray = await start({ group: { by: "{{ input.team }}", wait: "2s" } });
  intray.model.script({ status: 429, message: "Slow down", headers: { "Retry-After": "300" } });
  const { runs } = await intray.send([{ id: "first", team: "a" }]);
  const mend = failAt(intray, 0);
  await sendUntilStuck(intray, [...firing(11), { id: "second", team: "a" }]);
  expect(await intray.show(runs[0])).toMatchObject({ reason: expect.stringContaining("Slow down") });
  mend();
  await intray.advance("1m");
  expect(intray.stored(`select sightings from runs where id = '${runs[0]}'`)).toEqual([{ sightings: 1 }]);
});
