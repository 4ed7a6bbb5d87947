// Replicas as real processes on the real clock, with a PostgreSQL of their own behind a network that a test can break.
import { cpSync } from "node:fs";
import { onTestFinished } from "vitest";
import { startNetwork, startPgBouncer } from "./database-network.ts";
import { makeHome } from "./home.ts";
import { call } from "./model-server.ts";
import { query, startPostgres } from "./postgres.ts";
import { spawnIntray } from "./process.ts";
import { makeWorld } from "./world.ts";

/** The first replica leads. The rest of the options are `makeWorld`'s. */
export async function spawnReplicas({ count = 1, delayMs = 0, pooled = false, urlEnd = "", ...options }) {
  const cluster = await startPostgres({ durable: false });
  onTestFinished(cluster.stop);
  const world = await makeWorld({ ...options, env: { INTRAY_DATABASE_URL: cluster.url } });
  const network = await startNetwork((pooled ? await startPgBouncer(cluster.url) : cluster).url, { delayMs });
  const env = { ...world.env, INTRAY_DATABASE_URL: network.url + urlEnd };
  const spawnOne = () => {
    const home = makeHome();
    for (const part of ["config", "mcp", "skills"]) cpSync(world.home[part], home[part], { recursive: true });
    return spawnIntray({ ...world, env, home });
  };
  const replicas = [await spawnOne(), ...(await Promise.all(Array.from({ length: count - 1 }, spawnOne)))];
  return { ...world, cluster, network, replicas, stored: (statement) => query(cluster.url, statement) };
}

export async function deliver({ url }, trigger, payload, id) {
  const headers = {
    "X-Trigger-Secret": "secret",
    "Content-Type": "application/json",
    ...(id && { "Idempotency-Key": id }),
  };
  const response = await fetch(`${url}/hooks/${trigger}`, {
    method: "POST",
    headers,
    body: JSON.stringify(payload),
  });
  return { status: response.status, ...(await response.json()) };
}

/** The trigger `orders` starts a run for each item, and `labelEach` makes that run one effect, named after the item. */
export const ORDERS = {
  skills: { support: { interruptOn: { "mcp:shop:label": false } } },
  config: {
    limits: { concurrency: 10 },
    triggers: { orders: { skill: "support", webhook: { secret: "secret" }, each: "input.items" } },
  },
};
export const labelEach = ({ input }) => call("shop__label", { name: input.match(/order-[\w-]+/)[0] });
export const orders = (batch, length) => Array.from({ length }, (_, at) => `order-${batch}-${at}`);
