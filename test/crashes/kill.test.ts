// The built program, with real signals.
import { expect, test } from "vitest";
import { Graph } from "../../src/agent/graph.ts";
import { openCheckpoints } from "../../src/store/checkpoints.ts";
import { call, calls, say } from "../support/model-server.ts";
import { cli, spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";

const REFUND = { order: "A-1", amount: 120 };

/** Started by a command, so that its card comes at once at any hour of the real clock. */
async function withCard() {
  const world = await makeWorld({
    slack: true,
    config: { attention: { quiet: false, pingsPerDay: "unlimited", gap: 0 } },
  });
  world.model.script(call("shop__refund", REFUND), say("All refunded."));
  const first = await spawnIntray(world);
  await world.lead.slash("support");
  await world.lead.sees("Approve? Refund");
  await expect.poll(async () => (await first.actions())[0].toldAt).not.toBeNull();
  return { ...world, world, first, card: world.lead.messages.at(-1) };
}

async function killAndRestart(world, process) {
  await process.signal("SIGKILL");
  await world.slack?.disconnected();
  return spawnIntray(world);
}

test("killed while an Action waits: the old card still works, for one call", async () => {
  const { world, first, lead, shop, model, card } = await withCard();
  await killAndRestart(world, first);
  await lead.press(card, "Approve");
  await lead.sees("All refunded.");
  await lead.press(card, "Approve");
  await lead.sees("already approved by lead");
  expect(shop.got("refund")).toEqual([REFUND]);
  expect(model.requests).toHaveLength(2);
  expect(lead.messages.filter(({ text }) => text.includes("order: A-1\namount"))).toHaveLength(1);
});

test("killed as Slack gets the acknowledgement of a press: the press is kept", async () => {
  const { world, first, lead, shop, card } = await withCard();
  const reopen = shop.refuseToStart();
  shop.kill();
  await lead.press(card, "Approve");
  await first.signal("SIGKILL");
  reopen();
  const second = await killAndRestart(world, first);
  expect(await second.actions()).toEqual([]);
  await lead.sees("Approved by lead");
});

test("killed during an approved call: no second call, and a person is asked what happened", async () => {
  const { world, first, lead, shop, card } = await withCard();
  const release = shop.hold();
  await lead.press(card, "Approve");
  await expect.poll(() => shop.got("refund")).toHaveLength(1);
  await first.signal("SIGKILL");
  release();
  await killAndRestart(world, first);

  await lead.sees("Did it happen? Refund");
  const question = lead.messages.find(({ summary }) => summary.includes("happen?"));
  expect(question.buttons).toEqual(["It happened", "It did not happen", "Run it again", "Stop", "More"]);
  await lead.press(card, "Approve");
  await lead.sees("already approved by lead");
  await lead.press(question, "It happened");
  await lead.sees("All refunded.");
  expect(shop.got("refund")).toEqual([REFUND]);
});

test("killed in mid-run: the checkpoint names the node and the step, and the run goes on from there", async () => {
  const world = await makeWorld();
  const positionOf = async (id) => {
    const { saver, close } = await openCheckpoints(world.home.checkpoints, console);
    return new Graph(saver).positionOf(id).finally(close);
  };
  const echo = call("shop__echo", { value: 1 });
  world.model.script(echo, echo, { hang: true });
  const first = await spawnIntray(world);
  const { id } = await first.run("support");
  await expect.poll(() => world.model.requests).toHaveLength(3);
  await first.signal("SIGKILL");
  expect(await positionOf(id)).toEqual({ node: "propose", step: 1 });

  world.model.script(echo, echo, call("shop__status"), say("Fine."));
  const release = world.shop.hold();
  const second = await spawnIntray(world);
  await expect.poll(() => world.shop.got("status")).toHaveLength(1);
  await second.signal("SIGKILL");
  release();
  expect(await positionOf(id)).toEqual({ node: "call", step: 2 });

  const third = await spawnIntray(world);
  await expect.poll(async () => (await third.show(id)).text).toBe("Fine.");
  expect([world.shop.order(), world.model.requests.length]).toEqual([
    ["echo", "echo", "status", "status"],
    5,
  ]);
});

test("killed during a read, and with a run still queued: both finish", async () => {
  const world = await makeWorld({ config: { limits: { concurrency: 1 } } });
  world.model.script(call("shop__status"), say("Fine."));
  const first = await spawnIntray(world);
  const release = world.shop.hold();
  await first.run("support");
  await first.run("support");
  await expect.poll(() => world.shop.got("status")).toHaveLength(1);
  await first.signal("SIGKILL");
  release();
  const second = await spawnIntray(world);
  await expect.poll(async () => (await second.all()).map(({ status }) => status)).toEqual(["done", "done"]);
  expect(world.shop.got("status")).toHaveLength(3);
});

test("killed during reads made side by side: each is made again, and the model gets them in order", async () => {
  const world = await makeWorld();
  world.model.script(calls(...[1, 2, 3].map((value) => ["shop__echo", { value }])), say("Fine."));
  const first = await spawnIntray(world);
  const release = world.shop.hold();
  const { id } = await first.run("support");
  await expect.poll(() => world.shop.got("echo")).toHaveLength(3);
  await first.signal("SIGKILL");
  release();
  const second = await spawnIntray(world);
  await expect.poll(async () => (await second.show(id)).text).toBe("Fine.");
  expect(world.model.results).toEqual(["1", "2", "3"]);
  expect(world.shop.got("echo")).toHaveLength(6);
});

test("killed with a card still unsent: it is sent after the restart", async () => {
  const world = await makeWorld({ slack: true });
  world.model.script(call("shop__refund", REFUND));
  const first = await spawnIntray(world);
  const recover = world.slack.fail("chat.postMessage", { hang: true, times: 99 });
  await world.lead.slash("support");
  await expect.poll(() => first.actions()).toHaveLength(1);
  await first.signal("SIGKILL");
  recover();
  await killAndRestart(world, first);
  await world.lead.sees("Approve? Refund");
  expect(world.lead.messages.map(({ summary }) => summary)).toEqual([
    "support has started",
    "Approve? Refund: order A-1, amount 120",
  ]);
});

test.each(["SIGTERM", "SIGINT"])(
  "%s lets a call under way finish, and the run goes on after the restart",
  async (signal) => {
    const { world, first, lead, shop, card } = await withCard();
    const release = shop.hold();
    await lead.press(card, "Approve");
    await expect.poll(() => shop.got("refund")).toHaveLength(1);
    const exit = first.signal(signal);
    await expect.poll(async () => (await fetch(`${first.url}/readyz`)).status).toBe(503);
    release();
    expect(await exit).toBe(0);

    const second = await spawnIntray(world);
    await lead.sees("All refunded.");
    expect(await second.actions()).toEqual([]);
    expect(shop.got("refund")).toEqual([REFUND]);
  },
);

test("a second process on one home is refused by name, and a dead one leaves no lock", async () => {
  const world = await makeWorld();
  const first = await spawnIntray(world);
  expect(await cli(world, "serve")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(
      `already serving ${world.home.root} (process ${first.pid}, at ${first.url})`,
    ),
  });
  await first.signal("SIGKILL");
  expect((await cli(world, "inbox")).stderr).toContain("Intray is not running");
  expect(await (await spawnIntray(world)).all()).toEqual([]);
});
