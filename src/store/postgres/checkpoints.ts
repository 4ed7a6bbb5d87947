// LangGraph's checkpoints on PostgreSQL, in a schema of their own.

import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import type pg from "pg";
import type { Checkpoints } from "../checkpoints.ts";
import type { Store } from "../store.ts";
import type { PostgresEngine } from "./engine.ts";

/** Resuming needs only a run's latest checkpoint. A node that was cut off runs again, so its writes are not kept either. */
class LatestOnlySaver extends PostgresSaver {
  constructor(private readonly connections: pg.Pool) {
    super(connections, undefined, { schema: "langgraph" });
  }

  override async put(...args: Parameters<PostgresSaver["put"]>): ReturnType<PostgresSaver["put"]> {
    const saved = await super.put(...args);
    const [, { id, channel_versions: versions }] = args;
    await this.connections.query(
      `with others as (delete from langgraph.checkpoints where thread_id = $1 and checkpoint_id != $2)
       delete from langgraph.checkpoint_blobs where thread_id = $1 and version is distinct from $3::jsonb ->> channel`,
      [saved.configurable?.thread_id, id, JSON.stringify(versions)],
    );
    return saved;
  }

  override async putWrites(): Promise<void> {}
}

export async function openPostgresCheckpoints(store: Store, engine: PostgresEngine): Promise<Checkpoints> {
  const { pool } = engine.connections;
  const saver = new LatestOnlySaver(pool);
  await store.exclusively("checkpoints", () => saver.setup());
  return {
    saver,
    async runIds() {
      const { rows } = await pool.query<{ thread_id: string }>(
        "select distinct thread_id from langgraph.checkpoints",
      );
      return rows.map((row) => row.thread_id);
    },
    // The server vacuums its own tables.
    giveBackSpace: async () => {},
    // The pool is the store's.
    close: async () => {},
  };
}
