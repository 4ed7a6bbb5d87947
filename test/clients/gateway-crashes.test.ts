// The real process, killed with kill -9 while a client waits.
import { expect, test } from "vitest";
import { CLIENT_TOKEN } from "../support/clients.ts";
import { CAN_FILL_DISK, fillDisk } from "../support/full-disk.ts";
import { connectToGateway, textOf } from "../support/gateway.ts";
import { spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";

const REFUND = { order: "A-1", amount: 40 };

async function startKillable() {
  const clients = { nightly: { owner: "lead", token: CLIENT_TOKEN, tools: ["mcp:shop:*"] } };
  const world = await makeWorld({ config: { clients } });
  let intray = await spawnIntray(world);
  return {
    shop: world.shop,
    mcp: await connectToGateway(() => intray.url),
    actions: () => intray.actions(),
    fillDisk: () => fillDisk(intray.pid),
    calls: async () => (await intray.show((await intray.get("/runs")).items[0].id)).calls,
    async decide(kind, type) {
      // On PostgreSQL, a dead process's call is only given up after 30 seconds.
      await expect.poll(() => intray.actions(), { timeout: 60_000 }).toMatchObject([{ kind }]);
      if (type) await intray.decide((await intray.actions())[0], type);
    },
    async killAndRestart() {
      await intray.signal("SIGKILL");
      intray = await spawnIntray(world);
    },
  };
}

test("a call outlives kills before its approval and after it, in the same MCP session, and is made once", async () => {
  const { mcp, shop, ...intray } = await startKillable();
  await mcp.hold("shop__refund", REFUND);
  await intray.decide("approval");
  await intray.killAndRestart();
  await mcp.hold("shop__refund", REFUND, { callId: "call-1" });
  mcp.hangUp();
  await intray.decide("approval", "approve");
  await expect.poll(intray.calls).toMatchObject([{ state: "done" }]);

  await intray.killAndRestart();
  for (const meta of [undefined, { callId: "call-1" }])
    expect(textOf(await mcp.call("shop__refund", REFUND, meta))).toContain("Refunded 40 on A-1");
  expect([shop.got("refund"), await intray.actions()]).toEqual([[REFUND], []]);
});

test("a kill during a call makes it an unknown outcome, which only a person can have made again", async () => {
  const { mcp, shop, ...intray } = await startKillable();
  const release = shop.hold();
  await mcp.hold("shop__refund", REFUND);
  await intray.decide("approval", "approve");
  await expect.poll(() => shop.got("refund")).toHaveLength(1);
  await intray.killAndRestart();
  release();
  await intray.decide("unknown");
  const told = await mcp.call("shop__refund", REFUND);
  expect([told.isError, textOf(told)]).toEqual([true, expect.stringContaining("The outcome is unknown")]);
  expect(shop.got("refund")).toHaveLength(1);

  await intray.decide("unknown", "rerun");
  expect(textOf(await mcp.call("shop__refund", REFUND))).toContain("Refunded 40 on A-1");
  expect(shop.got("refund")).toHaveLength(2);
});

test.skipIf(!CAN_FILL_DISK)(
  "a request that is cancelled while the disk is full is still owed its result",
  async () => {
    const { mcp, shop, ...intray } = await startKillable();
    const givingUp = new AbortController();
    await mcp.hold("shop__refund", REFUND, undefined, { signal: givingUp.signal });
    await intray.decide("approval");
    const makeRoom = intray.fillDisk();
    givingUp.abort();
    await mcp.wasLetGo();
    makeRoom();
    await intray.decide("approval", "approve");
    await expect.poll(intray.calls).toMatchObject([{ state: "done" }]);

    expect(textOf(await mcp.call("shop__refund", REFUND))).toContain("nothing was done a second time");
    expect([shop.got("refund"), await intray.actions()]).toEqual([[REFUND], []]);
  },
);
