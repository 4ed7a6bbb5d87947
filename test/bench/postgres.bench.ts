// The figures under "Bursts and outages" in docs/replicas.md.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { call, say } from "../support/model-server.ts";
import { deliver, labelEach, ORDERS, orders, spawnReplicas } from "../support/replicas.ts";

const FAR_AWAY = { count: 3, delayMs: 2, pooled: true };
const PATIENTLY = { timeout: 200_000, interval: 100 };

async function timed(work) {
  const from = performance.now();
  await work();
  return Math.round(performance.now() - from);
}
const summary = (times) => ({
  count: times.length,
  medianMs: times.toSorted((a, b) => a - b)[times.length >> 1],
  longestMs: Math.max(...times),
});

/** The slowest answer to a request that needs no database, which is the longest stall of any replica's event loop. */
function watchForStalls(replicas) {
  let [longestMs, isWatching] = [0, true];
  const watches = replicas.map(async ({ url }) => {
    for (; isWatching; await sleep(50))
      longestMs = Math.max(
        longestMs,
        await timed(() => fetch(`${url}/healthz`).then((answer) => answer.text())),
      );
  });
  return async () => {
    isWatching = false;
    await Promise.all(watches);
    return longestMs;
  };
}

test("clicks while a delivery of 1,000 events is taken in, against clicks before it", async () => {
  const { replicas, model, shop, stored } = await spawnReplicas({ ...ORDERS, ...FAR_AWAY });
  model.script(call("shop__refund", { order: "A-1", amount: 120 }), say("Done."));
  for (let run = 0; run < 21; run++) await replicas[0].post("/runs", { skill: "support" });
  await expect.poll(() => replicas[0].actions(), PATIENTLY).toHaveLength(21);
  const [live, ...actions] = await replicas[0].actions();
  const click = async (times) => {
    const [replica, action] = [replicas[actions.length % 3], actions.pop()];
    times.push(await timed(async () => expect((await replica.decide(action, "reject")).status).toBe(200)));
    await sleep(700);
  };
  const [before, during] = [[], []];
  while (before.length < 5) await click(before);
  const release = shop.hold();
  await replicas[0].decide(live, "approve");
  await expect.poll(() => shop.got("refund")).toHaveLength(1);

  const longestStall = watchForStalls(replicas);
  const isTakenIn = () => stored("select count(*) from runs")[0].count === 1021;
  let answerMs;
  const takingIn = timed(async () => {
    answerMs = await timed(() => deliver(replicas[1], "orders", { items: orders("a", 1000) }));
    do await click(during);
    while (actions.length > 0 && !isTakenIn());
    await expect.poll(isTakenIn, { ...PATIENTLY, interval: 1000 }).toBe(true);
  });
  // The live call is held past the end of a lease, but not until it times out.
  await Promise.race([takingIn, sleep(45_000)]);
  release();
  const takenInMs = await takingIn;
  const ratio = summary(during).medianMs / summary(before).medianMs;
  console.log({
    before: summary(before),
    during: summary(during),
    ratio,
    answerMs,
    takenInMs,
    longestStallMs: await longestStall(),
  });
  await expect
    .poll(() => stored("select count(*) from calls where state = 'done'"), PATIENTLY)
    .toEqual([{ count: 1 }]);
});

test("how soon new work is done after the database restarts, and after its connections are stranded", async () => {
  const { replicas, model, shop, cluster, network } = await spawnReplicas({ ...ORDERS, ...FAR_AWAY });
  model.script(labelEach, say("Done."));
  const workOnEach = (batch) =>
    Promise.all(
      orders(batch, 3).map(async (name, at) => {
        const send = async () => (await deliver(replicas[at], "orders", { items: [name] }, name)).status;
        await expect.poll(send, { ...PATIENTLY, interval: 500 }).toBe(202);
        await expect.poll(() => shop.got("label"), PATIENTLY).toContainEqual({ name });
      }),
    );
  await workOnEach("first");
  const longestStall = watchForStalls(replicas);
  const usualMs = await timed(() => workOnEach("usual"));
  await cluster.restart();
  const afterRestartMs = await timed(() => workOnEach("restart"));
  network.strand();
  const afterStrandingMs = await timed(() => workOnEach("strand"));
  console.log({ usualMs, afterRestartMs, afterStrandingMs, longestStallMs: await longestStall() });
  expect(shop.got("label")).toHaveLength(12);
});
