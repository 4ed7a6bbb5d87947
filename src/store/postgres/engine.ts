import { randomUUID } from "node:crypto";
import {
  CompiledQuery,
  type DatabaseConnection,
  PostgresDialect,
  PostgresDriver,
  sql,
  type TransactionSettings,
} from "kysely";
import pg from "pg";
import { SECOND } from "../../lib/clock.ts";
import { codeOf, messageOf } from "../../lib/errors.ts";
import { phrase } from "../../words/phrase.ts";
import type { Engine } from "../engine.ts";

export const CHANNEL = "intray";
/** A replica that freezes while it writes holds up the others for this long. */
const LONGEST_PAUSE_MS = 10 * SECOND;
/** Classes 08, 53 and 57P: the connection, a lack of resources, and a shutdown. */
const OUT_OF_REACH = /^(08|53|57P|25P03|25006|E[A-Z_]+$)/;

export interface PostgresEngine extends Engine {
  /** Names this process to the others. */
  id: string;
  /** For the libraries that keep tables of their own, and read them with the driver's own types. */
  newPool(most: number): pg.Pool;
  newClient(): pg.Client;
}

export function postgresEngine(url: string): PostgresEngine {
  const id = `intray-${randomUUID()}`;
  const { host, pathname } = new URL(url);
  const name = `postgres://${host}${pathname}`;
  const settings = {
    connectionString: url,
    application_name: id,
    connectionTimeoutMillis: 10 * SECOND,
    idle_in_transaction_session_timeout: LONGEST_PAUSE_MS,
    keepAlive: true,
  };
  // A connection that breaks says so twice: to its query, and as an event that would otherwise end the process.
  const quiet = <Emitter extends NodeJS.EventEmitter>(emitter: Emitter): Emitter =>
    emitter.on("error", () => {});
  const newPool = (max: number, more = {}): pg.Pool =>
    quiet(new pg.Pool({ ...settings, max, ...more })).on("connect", quiet);
  const newClient = (): pg.Client => quiet(new pg.Client(settings));

  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const config = { pool: newPool(6, { types }) };
  const dialect = new PostgresDialect(config);
  dialect.createDriver = () => new OneWriterDriver(config);

  return {
    id,
    name,
    dialect,
    newPool,
    newClient,
    explain(error) {
      const isLost =
        OUT_OF_REACH.test(codeOf(error) ?? "") ||
        /^(Connection terminated|Client has encountered|timeout exceeded)/.test(messageOf(error));
      return isLost ? phrase("databaseDown", name, messageOf(error) || (codeOf(error) ?? "")) : undefined;
    },
    // The server checks its own files, and vacuums them.
    verify: async () => {},
    giveBackSpace: async () => {},
    async announce(db, topics) {
      await sql`select pg_notify(${CHANNEL}, ${[id, ...topics].join(" ")})`.execute(db);
    },
    async exclusively(what, work) {
      const client = newClient();
      try {
        await client.connect();
        await client.query("select pg_advisory_lock(2, hashtext($1))", [what]);
        return await work();
      } finally {
        await client.end();
      }
    },
  };
}

class OneWriterDriver extends PostgresDriver {
  readonly #adapted = new WeakSet<DatabaseConnection>();

  /** Text in PostgreSQL cannot hold a NUL, which a tool's result may. */
  override async acquireConnection(): Promise<DatabaseConnection> {
    const connection = await super.acquireConnection();
    if (this.#adapted.has(connection)) return connection;
    this.#adapted.add(connection);
    const execute = connection.executeQuery.bind(connection);
    const storable = (value: unknown): unknown =>
      typeof value === "string" ? value.replaceAll("\0", "\ufffd") : value;
    connection.executeQuery = (query) => execute({ ...query, parameters: query.parameters.map(storable) });
    return connection;
  }

  /** Nearly every write numbers an event, and so would wait for that counter in any case. A snapshot waits for nothing. */
  override async beginTransaction(
    connection: DatabaseConnection,
    settings: TransactionSettings,
  ): Promise<void> {
    if (settings.accessMode === "read only") return super.beginTransaction(connection, settings);
    await connection.executeQuery(
      CompiledQuery.raw("begin isolation level read committed; select pg_advisory_xact_lock(1, 1)"),
    );
  }
}
