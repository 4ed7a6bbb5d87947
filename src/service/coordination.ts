// What depends on how many processes share the database: one on SQLite, or replicas with a leader on PostgreSQL.

import { endEarlierAttempts } from "../clients/gateway/maker.ts";
import type { Log } from "../lib/log.ts";
import type { Pass } from "../lib/loop.ts";
import { reclaimLeases } from "../runs/queue.ts";
import type { Checkpoints } from "../store/checkpoints.ts";
import { openCheckpoints } from "../store/checkpoints.ts";
import type { PostgresEngine } from "../store/postgres/engine.ts";
import type { Store, Writer } from "../store/store.ts";

export interface Coordination {
  checkpoints: Checkpoints;
  /** Whether this process has the duties that only one may have: sending messages, reading mail, keeping time. */
  isLeader(): boolean;
  /** The store to use for the leader's duties. Its `write` throws once another process is leader. */
  leaderStore: Writer;
  start(onLeadChange: () => void): Promise<void>;
  close(): Promise<void>;
}

class NotLeader extends Error {}

/** Wraps a pass so that it is skipped, or cut short, when this process is not the leader. */
export function whileLeader(coordination: Coordination, pass: Pass): Pass {
  return async () => {
    if (!coordination.isLeader()) return undefined;
    return pass().catch((error) => (error instanceof NotLeader ? undefined : Promise.reject(error)));
  };
}

export function openCoordination(store: Store, checkpointsFile: string, log: Log): Promise<Coordination> {
  return "connections" in store.engine
    ? asReplica(store, store.engine as PostgresEngine, log)
    : asOnlyProcess(store, checkpointsFile, log);
}

async function asOnlyProcess(store: Store, checkpointsFile: string, log: Log): Promise<Coordination> {
  // This process holds the home's lock, so any earlier holder of a lease is dead.
  await store.write(async (tx) => {
    await reclaimLeases(tx, Number.MAX_SAFE_INTEGER);
    await endEarlierAttempts(tx);
  });
  const checkpoints = await openCheckpoints(checkpointsFile, log);
  return {
    checkpoints,
    isLeader: () => true,
    leaderStore: store,
    start: async () => {},
    close: () => checkpoints.close(),
  };
}

async function asReplica(store: Store, engine: PostgresEngine, log: Log): Promise<Coordination> {
  const [{ openPostgresCheckpoints }, { Replica }] = await Promise.all([
    import("../store/postgres/checkpoints.ts"),
    import("./replicas/replica.ts"),
  ]);
  const checkpoints = await openPostgresCheckpoints(store, engine);
  const replica = new Replica(engine, store, log);
  return {
    checkpoints,
    isLeader: () => replica.isLeader,
    leaderStore: {
      db: store.db,
      write: (work) =>
        store.write(async (tx) => ((await replica.leads(tx)) ? work(tx) : Promise.reject(new NotLeader()))),
    },
    start: (onLeadChange) => replica.start(onLeadChange),
    async close() {
      await Promise.all([replica.stop(), checkpoints.close()]);
    },
  };
}
