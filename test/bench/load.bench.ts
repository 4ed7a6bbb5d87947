// The figures in docs/speed.md for a store that is full: the real process, on the real disk.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { MINUTE } from "../../src/lib/clock.ts";
import { percentile } from "../../src/lib/collections.ts";
import { call, say } from "../support/model-server.ts";
import { spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";
import { multiply } from "./multiply.ts";

const REFUND = call("shop__refund", { order: "A-1", amount: 1 });
const at = (times, share) => Number(percentile(times, share).toFixed(1));

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function until(holds) {
  while (!(await holds())) await sleep(1);
}

/** `ended` runs were approved, one a minute, and their letters read. Nobody has been told of the `waiting` ones yet. */
async function startFull({ ended, waiting }) {
  const world = await makeWorld({
    slack: true,
    config: { attention: { pingsPerDay: 0 }, limits: { tokensPerDay: 1e12 } },
  });
  world.model.script(REFUND, say("Refunded."));
  const first = await spawnIntray(world);
  const runs = [await first.run("support"), await first.run("support")];
  await expect.poll(() => first.actions()).toHaveLength(2);
  await first.decide(
    (await first.actions()).find(({ runId }) => runId === runs[0].id),
    "approve",
  );
  await expect.poll(() => first.unread()).toHaveLength(1);
  await first.post(`/letters/${(await first.unread())[0].id}/read`);
  await first.signal("SIGTERM");
  multiply(world.home.database, runs[0].id, ended, MINUTE);
  multiply(world.home.database, runs[1].id, waiting);
  const intray = await spawnIntray(world);
  // The copies are new to the search index, and indexing them would be measured too.
  const isIndexing = async () => (await intray.get("/runs?q=refunded")).indexing;
  await expect.poll(isIndexing, { timeout: 600_000, interval: 1000 }).toBeFalsy();
  return { ...world, intray };
}

/** The card's own button, aimed at another Action. */
function pressFor(lead, card, { id }) {
  const blocks = JSON.parse(JSON.stringify(card.blocks).replace(/approve:\w+/g, `approve:${id}`));
  return lead.press({ ...card, blocks }, "Approve");
}

test("a click, with 10,000 Actions waiting and 8 runs busy", async () => {
  const { intray, lead, model, shop } = await startFull({ ended: 1, waiting: 10_000 });
  await lead.slash("inbox");
  await lead.press(await lead.sees("Actions waiting"), "Review one by one");
  await expect.poll(() => lead.modal?.buttons).toContain("Approve");
  const card = lead.modal;
  const actions = await intray.actions();
  const look = ({ input, results }) =>
    input.includes("Busy")
      ? results.length < 30
        ? call("shop__status")
        : say("[SILENT]")
      : say("Refunded.");
  model.script(look);
  let isOver = false;
  const busy = Array.from({ length: 8 }, async () => {
    while (!isOver) {
      const { id } = await intray.run("support", "Busy");
      while (!(await intray.show(id)).endedAt) await sleep(100);
    }
  });
  const times = [];
  for (const action of actions.slice(0, 300)) {
    times.push(await timed(() => pressFor(lead, card, action)));
    model.requests.length = 0;
    await sleep(100);
  }
  isOver = true;
  await Promise.all(busy);
  console.log({ clicks: times.length, median: at(times, 0.5), p99: at(times, 0.99), most: at(times, 1) });
  await expect.poll(() => shop.got("refund").length, { timeout: 120_000 }).toBe(301);
});

test("a click, the pending list and a digest, with 10,000 and 100,000 runs stored", async () => {
  const rows = [];
  for (const ended of [10_000, 100_000]) {
    const { intray, lead, shop } = await startFull({ ended, waiting: 100 });
    const samples = { click: [], pending: [], digest: [] };
    const posted = (ask) => async () => {
      const before = lead.messages.length;
      await ask();
      await until(() => lead.messages.length > before);
    };
    for (const action of (await intray.actions()).slice(0, 30)) {
      const works = {
        pending: posted(() => lead.slash("inbox")),
        digest: posted(() => intray.post("/digest")),
        click: () => intray.decide(action, "approve"),
      };
      for (const [name, work] of Object.entries(works)) {
        samples[name].push(await timed(work));
        await sleep(200);
      }
    }
    expect(shop.got("refund")).toHaveLength(31);
    rows.push({
      ended,
      ...Object.fromEntries(Object.entries(samples).map(([name, times]) => [name, at(times, 0.5)])),
    });
    await intray.signal("SIGTERM");
  }
  console.table(rows);
});
