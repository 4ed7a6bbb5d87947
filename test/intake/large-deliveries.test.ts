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
const firing = (length) => Array.from({ length }, (_, id) => ({ id }));

async function start(more) {
  const intray = await startIntray({ config: { triggers: { alerts: { ...ALERTS, ...more } } } });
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
    .poll(() => intray.logs.some(({ msg }) => msg.includes("taker of large deliveries failed")))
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
