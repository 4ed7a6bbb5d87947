import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { CLIENT_TOKEN } from "../support/clients.ts";
import { connectToGateway, startGateway, textOf } from "../support/gateway.ts";
import { makeHome } from "../support/home.ts";
import { serve } from "../support/intray.ts";
import { spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";

const REFUND = { order: "A-1", amount: 40 };

function copyOf(original) {
  const home = makeHome();
  for (const part of ["config", "mcp", "skills"]) cpSync(original[part], home[part], { recursive: true });
  return home;
}

const replicaOf = (first) => serve({ ...first, home: copyOf(first.home) }, first.clock);

test("one MCP session may reach another replica with each request: a call is made once, and a new one is not lost", async () => {
  const interruptOn = {
    "mcp:shop:refund": { preview: { tool: "mcp:shop:status" } },
    "mcp:shop:label": false,
  };
  const first = await startGateway({ interruptOn });
  const replicas = [first, await replicaOf(first), await replicaOf(first)];
  let requests = 0;
  const mcp = await connectToGateway(() => replicas[requests++ % 3].service().url);

  const held = await Promise.all(replicas.map(() => mcp.hold("shop__refund", REFUND)));
  await expect.poll(() => first.actions()).toHaveLength(1);
  await replicas[2].decide((await first.actions())[0], "approve");
  for (const { answer } of held) expect(textOf(await answer)).toBe("Refunded 40 on A-1");
  expect(first.shop.order()).toEqual(["status", "status", "refund"]);

  for (let made = 0; made < 9; made++)
    expect(textOf(await mcp.call("shop__label", { name: "vip" }))).toBe("Labelled");
  expect(first.shop.got("label")).toHaveLength(9);
});

test("a request is let go when another replica has its cancellation, and its result is still owed", async () => {
  const first = await startGateway();
  const second = await replicaOf(first);
  let reached = first;
  const mcp = await connectToGateway(() => reached.service().url);
  const givingUp = new AbortController();
  await mcp.hold("shop__refund", REFUND, undefined, { signal: givingUp.signal });
  await expect.poll(() => first.actions()).toHaveLength(1);
  reached = second;
  givingUp.abort();
  await mcp.wasLetGo();

  await first.decideFirst("approve");
  expect(textOf(await mcp.call("shop__refund", REFUND))).toContain("Refunded 40 on A-1");
  expect(first.shop.got("refund")).toEqual([REFUND]);
});

test("a replica that was frozen in a call wakes with its answer, and takes back the question of whether it happened", async () => {
  const nightly = {
    owner: "lead",
    token: CLIENT_TOKEN,
    tools: ["mcp:shop:*"],
    interruptOn: { "mcp:shop:refund": false },
  };
  const world = await makeWorld({ config: { clients: { nightly } } });
  const frozen = await spawnIntray(world);
  let reached = frozen;
  const mcp = await connectToGateway(() => reached.url);
  const release = world.shop.hold();
  await mcp.hold("shop__refund", REFUND);
  await expect.poll(() => world.shop.got("refund")).toHaveLength(1);
  mcp.hangUp();
  process.kill(frozen.pid, "SIGSTOP");
  release();

  reached = await spawnIntray({ ...world, home: copyOf(world.home) });
  await expect.poll(() => reached.actions(), { timeout: 90_000 }).toMatchObject([{ kind: "unknown" }]);
  const [{ id }] = await reached.actions();
  process.kill(frozen.pid, "SIGCONT");
  await expect
    .poll(() => reached.get(`/actions/${id}`), { timeout: 25_000 })
    .toMatchObject({ status: "withdrawn", decision: null });
  expect(textOf(await mcp.call("shop__refund", REFUND))).toContain("Refunded 40 on A-1");
  expect(world.shop.got("refund")).toEqual([REFUND]);
});
