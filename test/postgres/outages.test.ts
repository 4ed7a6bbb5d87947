// The real program on the real clock, while its database goes away or its connections go quiet.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { call, say } from "../support/model-server.ts";
import { deliver, labelEach, ORDERS, orders, spawnReplicas } from "../support/replicas.ts";

const PATIENTLY = { timeout: 90_000, interval: 250 };
const labelled = (shop) => shop.got("label").map(({ name }) => name);
const readiness = async ({ url }) => (await fetch(`${url}/readyz`)).status;
const statuses = (stored) => stored("select status, count(*) from runs group by status");

test("the database is away for three seconds under 30 runs: health says so, and each run ends with its one effect", async () => {
  const config = { ...ORDERS.config, limits: { concurrency: 30 } };
  const { replicas, model, shop, cluster, stored } = await spawnReplicas({ ...ORDERS, config });
  const [intray] = replicas;
  model.script(labelEach, say("Done."));
  const release = shop.hold();
  await deliver(intray, "orders", { items: orders("a", 30) });
  await expect.poll(() => labelled(shop)).toHaveLength(30);

  await cluster.whileAway(async () => {
    release();
    await expect.poll(() => readiness(intray)).toBe(503);
    expect((await deliver(intray, "orders", { items: ["order-refused"] })).status).toBe(503);
    await sleep(3000);
  });
  await expect.poll(() => readiness(intray)).toBe(200);
  await deliver(intray, "orders", { items: orders("b", 1) });
  await expect.poll(() => statuses(stored), PATIENTLY).toEqual([{ status: "done", count: 31 }]);
  expect(labelled(shop).sort()).toEqual([...orders("a", 30), ...orders("b", 1)].sort());
});

test("open connections go quiet: a press is never lost in silence, health is not green, and it all comes back", async () => {
  // On the real clock it may be night for the person, when a card would wait for the morning.
  const config = { attention: { quiet: false, pingsPerDay: "unlimited", gap: 0 } };
  const { replicas, model, shop, network, lead, slack } = await spawnReplicas({ slack: true, config });
  const [intray] = replicas;
  model.script(call("shop__refund", { order: "A-1", amount: 120 }), say("All refunded."));
  await intray.run("support");
  const card = await lead.sees("Approve? Refund");

  const shown = () => JSON.stringify([lead.messages, lead.ephemerals]);
  network.strand();
  // Slack shows a press as failed if it is not acknowledged in time.
  await lead.press(card, "Approve").catch((error) => expect(error.message).toContain("answered too late"));
  // It is stored only if it happened to get a new connection.
  await expect.poll(() => shown()).toMatch(/is out of reach|The call was made/);
  expect(slack.refusals.splice(0).filter((refusal) => !refusal.includes("late_ack"))).toEqual([]);
  await expect
    .poll(intray.output)
    .toMatch(/stopped answering.*A part is unwell|A part is unwell.*stopped answering/);
  await expect.poll(async () => (await intray.get("/status")).healthy).toBe(true);
  if (shown().includes("is out of reach")) await lead.press(card, "Approve");
  await lead.sees("The call was made.");
  expect(shop.got("refund")).toHaveLength(1);
});

test("a commit that is lost is refused, one whose answer is lost is accepted, and neither repeats an effect", async () => {
  const { replicas, model, shop, network, stored } = await spawnReplicas(ORDERS);
  const [intray] = replicas;
  model.script(labelEach, say("Done."));
  network.loseAtCommit("commit", /insert into "runs"/);
  expect((await deliver(intray, "orders", { items: ["order-lost"] })).status).toBe(503);
  await expect.poll(() => readiness(intray)).toBe(200);

  const losses = network
    .loseAtCommit("answer", /insert into "runs"/)
    .then(() => network.loseAtCommit("answer", /update "calls".*started/s));
  expect((await deliver(intray, "orders", { items: ["order-kept"] })).status).toBe(202);
  await losses;
  await expect.poll(() => statuses(stored), PATIENTLY).toEqual([{ status: "done", count: 1 }]);
  expect(labelled(shop)).toEqual(["order-kept"]);
});

test("three replicas behind PgBouncer, 2 ms away, lose and repeat nothing through a restart, stranding and bursts", async () => {
  const behindPooler = { count: 3, delayMs: 2, pooled: true, urlEnd: "?application_name=x" };
  const { replicas, model, shop, cluster, network, stored } = await spawnReplicas({
    ...ORDERS,
    ...behindPooler,
  });
  model.script(labelEach, say("Done."));
  const leaders = () => replicas.map((each) => each.output().split("This replica now leads").length - 1);
  const sent = [];
  /** As a sender does, who tries again until it is accepted. */
  const burst = (name) =>
    Promise.all(
      replicas.map(async (replica, at) => {
        const items = orders(`${name}${at}`, at === 1 ? 11 : 2);
        sent.push(...items);
        const send = async () => (await deliver(replica, "orders", { items }, name + at)).status;
        await expect.poll(send, PATIENTLY).toBe(202);
      }),
    );
  const workGoesOn = (batch) =>
    expect.poll(() => labelled(shop).join(), PATIENTLY).toContain(`order-${batch}`);

  await burst("a");
  await workGoesOn("a");
  expect(leaders()).toEqual([1, 0, 0]);
  await Promise.all([cluster.restart(), burst("b")]);
  await workGoesOn("b");
  await Promise.all([burst("c"), network.loseAtCommit("commit", /insert into "runs"/).then(network.strand)]);
  // The leader learns of a large delivery to another replica only if its listener has been replaced too.
  await workGoesOn("c1");
  await burst("d");

  await expect.poll(() => statuses(stored), PATIENTLY).toEqual([{ status: "done", count: sent.length }]);
  expect(labelled(shop).sort()).toEqual(sent.sort());
  for (const replica of replicas) await expect.poll(() => readiness(replica)).toBe(200);
}, 360_000);
