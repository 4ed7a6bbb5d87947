import { expect, test } from "vitest";
import { calls, say } from "../support/model-server.ts";
import { cli, spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";
import { LARGE_NEEDS_BOSS, refunds } from "./night-batch.ts";

test("the command line shows who holds a run up, nudges them, and withdraws the call", async () => {
  const world = await makeWorld({
    config: { people: { ops: { admin: true }, boss: {} }, rules: [LARGE_NEEDS_BOSS] },
  });
  world.model.script(calls(...refunds([900])), say("It was left out."));
  const intray = await spawnIntray(world);
  const { id, actionIds } = (await cli(world, "run", "support", "--wait", "--json")).json();

  expect((await cli(world, "inbox")).stdout).toMatch(/Waiting for others.*A-1.*With boss since /s);
  expect((await cli(world, "nudge", id)).stdout).toContain("boss");
  expect((await cli(world, "withdraw", actionIds[0])).stdout).toContain("That call will not be made.");
  await expect.poll(async () => (await intray.show(id)).status).toBe("done");
  expect((await cli(world, "show", id)).stdout).toMatch(/1 withdrawn by ops\.\s+It was left out\./);
});
