// The figures in docs/replicas.md.
import { cpSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { call, say } from "../support/model-server.ts";
import { makeDatabase, query, startPostgres } from "../support/postgres.ts";
import { spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";

const MODEL_MS = 1000;

test.each([1, 2, 3])(
  "%i replicas, with 8 runs at a time each, and a model that takes a second",
  async (count) => {
    const cluster = await startPostgres();
    onTestFinished(cluster.stop);
    const url = await makeDatabase(cluster.url);
    const world = await makeWorld({ env: { INTRAY_DATABASE_URL: url } });
    const slowly = (turn) => () => sleep(MODEL_MS, turn);
    world.model.script(...Array(3).fill(slowly(call("shop__status"))), slowly(say("Done.")));
    const replicas = [];
    for (const home of Array.from({ length: count }, () => makeHome())) {
      for (const part of ["config", "mcp", "skills"])
        cpSync(world.home[part], home[part], { recursive: true });
      replicas.push(await spawnIntray({ ...world, home }));
    }
    for (let run = 0; run < 120; run++) await replicas[run % count].post("/runs", { skill: "support" });
    const progress = () =>
      query(
        url,
        "select count(*) as done, max(endedAt) - min(createdAt) as ms from runs where status = 'done'",
      )[0];
    await expect.poll(() => progress().done, { timeout: 300_000, interval: 2000 }).toBe(120);
    console.log({ replicas: count, runsPerSecond: 120_000 / progress().ms });
    expect(world.shop.got("status")).toHaveLength(360);
  },
);
