import { randomUUID } from "node:crypto";
import { PostgresDialect, sql } from "kysely";
import { codeOf, messageOf } from "../../lib/errors.ts";
import { phrase } from "../../words/phrase.ts";
import type { Engine } from "../engine.ts";
import { Connections, isDatabaseAway } from "./connections.ts";
import { OneWriterDriver } from "./driver.ts";

export const CHANNEL = "intray";

export interface PostgresEngine extends Engine {
  /** Names this process to the others. */
  id: string;
  connections: Connections;
}

export function postgresEngine(url: string): PostgresEngine {
  const id = `intray-${randomUUID()}`;
  const { host, pathname } = new URL(url);
  const name = `postgres://${host}${pathname}`;
  const connections = new Connections(url, id);
  const dialect = new PostgresDialect({ pool: connections.pool });
  dialect.createDriver = () => new OneWriterDriver(connections, id);

  return {
    id,
    name,
    dialect,
    connections,
    explain: (error) =>
      isDatabaseAway(error)
        ? phrase("databaseDown", name, messageOf(error) || (codeOf(error) ?? ""))
        : undefined,
    // The server checks its own files, and vacuums them.
    verify: async () => {},
    giveBackSpace: async () => {},
    async announce(db, topics) {
      await sql`select pg_notify(${CHANNEL}, ${[id, ...topics].join(" ")})`.execute(db);
    },
    async exclusively(what, work) {
      const client = await connections.open({ holdsLock: true });
      try {
        await client.query("select pg_advisory_lock(2, hashtext($1))", [what]);
        return await work();
      } finally {
        // Hanging up would not free the lock if the connection has gone quiet. A query finds that out.
        await client.query("select pg_advisory_unlock(2, hashtext($1))", [what]).catch(() => {});
        await client.end();
      }
    },
  };
}
