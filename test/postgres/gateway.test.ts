import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { connectToGateway, startGateway, textOf } from "../support/gateway.ts";
import { makeHome } from "../support/home.ts";
import { serve } from "../support/intray.ts";

const REFUND = { order: "A-1", amount: 40 };

test("one MCP session may reach another replica with each request: a call is made once, and a new one is not lost", async () => {
  const interruptOn = {
    "mcp:shop:refund": { preview: { tool: "mcp:shop:status" } },
    "mcp:shop:label": false,
  };
  const first = await startGateway({ interruptOn });
  const replicas = [first];
  for (const home of [makeHome(), makeHome()]) {
    for (const part of ["config", "mcp", "skills"]) cpSync(first.home[part], home[part], { recursive: true });
    replicas.push(await serve({ ...first, home }, first.clock));
  }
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
