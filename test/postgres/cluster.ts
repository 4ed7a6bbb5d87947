import { startPostgres } from "../support/postgres.ts";

export async function setup() {
  const cluster = await startPostgres({ durable: false });
  process.env.TEST_CLUSTER_URL = cluster.url;
  return cluster.stop;
}
