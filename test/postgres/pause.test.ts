import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { serve, startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";

test("a pause through one replica holds on the other, and each held call is made once after resume", async () => {
  const first = await startIntray({
    skills: { trusted: { interruptOn: { "mcp:shop:refund": false } } },
    config: { triggers: { tick: { skill: "trusted", cron: "5 10 * * *" } } },
  });
  const home = makeHome();
  for (const part of ["config", "mcp", "skills"]) cpSync(first.home[part], home[part], { recursive: true });
  const second = await serve({ ...first, home }, first.clock);
  const { model, shop, clock } = first;
  const statuses = async () => (await first.all()).map(({ status }) => status);
  model.script(call("shop__refund", { order: "A-1", amount: 120 }), say("All refunded."));
  await first.run("support");
  await expect.poll(() => first.actions()).toHaveLength(1);

  await second.request("POST", "/pause", {});
  const [action] = await first.actions();
  await Promise.all([first.decide(action, "approve"), first.run("trusted"), second.run("trusted")]);
  clock.set(clock.now() + 6 * 60_000);
  await expect.poll(statuses).toEqual(["waiting", "waiting", "waiting"]);
  expect([shop.got("refund"), (await first.get("/status")).healthy]).toEqual([[], false]);

  // The first replica leads, so it is its scheduler that has to hear of this.
  await second.post("/resume", {});
  await expect.poll(statuses).toEqual(["done", "done", "done", "done"]);
  expect(shop.got("refund")).toHaveLength(4);
});
