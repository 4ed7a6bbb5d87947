// The figures in docs/replicas.md for 1,000 and 10,000 people.
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { planAttention } from "../../src/attention/apply-plans.ts";
import { enrolPeople } from "../../src/inbox/people.ts";
import { percentile } from "../../src/lib/collections.ts";
import { openBareStore } from "../support/bare-store.ts";
import { addressOf, crowdOf, GIVE_CROWD_NEWS } from "../support/crowd.ts";
import { LOOPBACK_GUARD } from "../support/home.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { spawnIntray } from "../support/process.ts";
import { deliver } from "../support/replicas.ts";
import { makeWorld, PEOPLE } from "../support/world.ts";

const ANSWER_MS = 200;
/** Of 10,000 digests only this many are waited for, to keep the case short. The planner has made them all by then. */
const MOST_TIMED = 2500;
const CLICKS = 10;
const POSTING = { slack: "chat.postMessage", feishu: "create" };

const round = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(1))]));

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function readGauge(intray) {
  const readings = () => intray.output().match(/(?<=^gauge ).*\n/gm) ?? [];
  const before = readings().length;
  process.kill(intray.pid, "SIGUSR2");
  await expect.poll(readings).toHaveLength(before + 1);
  return JSON.parse(readings().at(-1));
}

test.each([1000, 10_000])(
  "%i people: a start, idling, and their digests with clicks meanwhile",
  async (size) => {
    const digestAt = new Date().toISOString().slice(11, 16);
    const days = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
    const world = await makeWorld({
      slack: true,
      env: { NODE_OPTIONS: `${LOOPBACK_GUARD} --import ${new URL("gauge.mjs", import.meta.url)}` },
      config: {
        attention: { digestAt, days, quiet: false, pingsPerDay: "unlimited", gap: 0 },
        people: { ...PEOPLE, ...crowdOf("slack", size, { timezone: "UTC" }) },
      },
    });
    const { home, slack, lead, model } = world;
    world.unbundled = true;
    let intray;
    const startMs = await timed(async () => (intray = await spawnIntray(world)));

    model.script(call("shop__refund", { order: "A-1", amount: 1 }), say("[SILENT]"));
    for (let count = 1; count <= CLICKS; count++) {
      await intray.run("support", `${count}`);
      await expect.poll(() => lead.messages, { timeout: 120_000 }).toHaveLength(count);
    }
    const cards = lead.messages;
    const database = new Database(home.database);
    const unplanned = database.prepare(`select count(*) from people where "planAt" <= 1`).pluck();
    await expect.poll(() => unplanned.get(), { timeout: 300_000 }).toBe(0);
    await sleep(1000);
    await readGauge(intray);
    await sleep(3000);
    const idle = await readGauge(intray);

    let posts = 0;
    slack.slowDown(() => sleep(ANSWER_MS));
    slack.onCall(
      ({ method, args }) => (posts += method === POSTING.slack && /_P\d/.test(args.channel) ? 1 : 0),
    );
    database.exec(`${GIVE_CROWD_NEWS};
    update people set "digestHandledAt" = 0, "planAt" = ${Date.now()} where id like 'p%'`);
    const wanted = Math.min(size, MOST_TIMED);
    const clicks = [];
    // The first click also wakes the planner.
    const digestsMs = await timed(async () => {
      for (const [index, card] of cards.entries()) {
        clicks.push(await timed(() => lead.press(card, "Approve")));
        await expect
          .poll(() => posts, { timeout: 300_000 })
          .toBeGreaterThanOrEqual(((index + 1) * wanted) / CLICKS);
      }
    });
    const busy = await readGauge(intray);
    database.close();

    const perSecond = (wanted / digestsMs) * 1000;
    console.log(
      `${size} people`,
      round({
        configKib: statSync(home.paths.config).size / 1024,
        startMs,
        idleCpuPercent: idle.cpuMs / 30,
        idleMib: idle.mib,
        digestsPerSecond: perSecond,
        timesOneAtATime: perSecond / (1000 / ANSWER_MS),
        cpuMsForEachDigest: busy.cpuMs / wanted,
        clickMedianMs: percentile(clicks, 0.5),
        clickMostMs: percentile(clicks, 1),
        longestStallMs: busy.stallMs,
      }),
    );
    await intray.signal("SIGKILL");
  },
);

test("a planner's pass with nothing due, for 10, 1,000 and 10,000 people", async () => {
  const rows = [];
  for (const size of [10, 1000, 10_000]) {
    const { store, configWith } = await openBareStore();
    const config = configWith({ people: { ...PEOPLE, ...crowdOf("slack", size) } });
    await store.write((tx) => enrolPeople(tx, config));
    const { now } = await store.write(async (tx) => tx);
    const pass = () => planAttention({ store, config: () => config }, async () => []);
    const planning = [];
    for (let next = now; next <= now; ) planning.push(await timed(async () => (next = await pass())));
    const passes = [];
    for (let count = 0; count < 200; count++) passes.push(await timed(pass));
    const passMs = percentile(passes, 0.5);
    rows.push(
      round({
        size,
        passMs,
        timesThatFor10: passMs / (rows[0]?.passMs ?? passMs),
        planningEveryoneMs: planning.reduce((sum, ms) => sum + ms),
        longestStallMs: Math.max(...planning),
      }),
    );
    expect(await pass()).toBeGreaterThan(now);
  }
  console.table(rows);
});

/** People are planned for in the order of their keys. */
const LAST = "p999";

// On the test's clock, since Slack would take minutes. It takes 300 at the start of each minute, and Feishu 50 each second.
test.each([
  ["slack", 180],
  ["feishu", 19],
])("1,000 digests under the rate limits of %s", async (platform, fewestSecondsPossible) => {
  const refunds = { skill: "support", webhook: { secret: "secret" }, owner: LAST };
  const intray = await startIntray({
    at: "2026-06-02T08:59+02:00",
    [platform]: true,
    config: { people: { lead: { admin: true }, ...crowdOf(platform, 1000) }, triggers: { refunds } },
  });
  const { clock, model, [platform]: chat } = intray;
  await intray.stored(GIVE_CROWD_NEWS);
  model.script(call("shop__refund", { order: "A-1", amount: 1 }));
  chat.limitRates();
  const postedAt = new Map();
  chat.onCall(({ method, args }) => {
    if (method === POSTING[platform])
      postedAt.set((args.channel ?? args.receive_id).split("_")[1].toLowerCase(), clock.now());
  });
  await intray.advance("2026-06-02T09:00:05+02:00");
  const askedAt = clock.now();
  await intray.after(deliver(intray.service(), "refunds", {}));
  await intray.advance("10m");

  const received = Array.from(
    { length: 1000 },
    (_, index) => chat.user(addressOf(platform, index + 1)).messages,
  );
  expect(received.map(({ length }) => length)).toEqual(Array(1000).fill(1));
  const refused = chat.limited.filter(({ method }) => method === POSTING[platform]).length;
  console.log(
    platform,
    round({
      seconds: (Math.max(...postedAt.values()) - Math.min(...postedAt.values())) / 1000,
      fewestSecondsPossible,
      refusedPosts: refused,
      otherRefusedCalls: chat.limited.length - refused,
      secondsUntilNewActionIsShown: (postedAt.get(LAST) - askedAt) / 1000,
    }),
  );
});
