// Lets one transaction write at a time, and finds out what became of a commit whose answer was lost.
import { setTimeout as sleep } from "node:timers/promises";
import { CompiledQuery, type DatabaseConnection, PostgresDriver, type TransactionSettings } from "kysely";
import pg from "pg";
import { SECOND } from "../../lib/clock.ts";
import { type Connections, isDatabaseAway } from "./connections.ts";

const BEGIN = "begin isolation level read committed; select pg_advisory_xact_lock(1, 1)";
const FIND_TABLE_OF_COMMITS = CompiledQuery.raw(`select 1 where to_regclass('"lastCommits"') is not null`);
/** PgBouncer waits 15 seconds before it tries a server again. */
const KEEPS_ASKING_MS = 25 * SECOND;

export class OneWriterDriver extends PostgresDriver {
  readonly #adapted = new WeakSet<DatabaseConnection>();
  readonly #writing = new WeakSet<DatabaseConnection>();
  #commits = 0;
  #hasTableOfCommits = false;

  constructor(
    private readonly connections: Connections,
    private readonly id: string,
  ) {
    super({ pool: () => connections.findWay().then(() => connections.pool) });
  }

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
    this.#writing.delete(connection);
    if (settings.accessMode === "read only") return super.beginTransaction(connection, settings);
    await connection.executeQuery(CompiledQuery.raw(BEGIN));
    this.#writing.add(connection);
  }

  /**
   * A commit that changes anything also stores its number. If its answer is lost, that row says whether it was made.
   * The server's own transaction ids cannot, since they may be used again after a crash.
   */
  override async commitTransaction(connection: DatabaseConnection): Promise<void> {
    if (!this.#writing.has(connection)) return super.commitTransaction(connection);
    // A command may write to a database that has not been upgraded yet.
    this.#hasTableOfCommits ||= (await connection.executeQuery(FIND_TABLE_OF_COMMITS)).rows.length > 0;
    if (!this.#hasTableOfCommits) return super.commitTransaction(connection);
    const number = ++this.#commits;
    try {
      await connection.executeQuery(
        CompiledQuery.raw(`
          insert into "lastCommits" select ${pg.escapeLiteral(this.id)}, ${number}, now()
          where txid_current_if_assigned() is not null
          on conflict (process) do update set number = excluded.number, at = excluded.at;
          commit`),
      );
    } catch (error) {
      if (!isDatabaseAway(error) || !(await this.#wasCommitted(number))) throw error;
    }
  }

  /** The server rolls back by itself when a connection is lost, and the first error says more than this one would. */
  override async rollbackTransaction(
    connection: Parameters<PostgresDriver["rollbackTransaction"]>[0],
  ): Promise<void> {
    await super.rollbackTransaction(connection).catch(() => {});
  }

  /** False, too, if the database stays away. Taking the write lock waits out a commit that is still being made. */
  async #wasCommitted(number: number): Promise<boolean> {
    const giveUpAt = performance.now() + KEEPS_ASKING_MS;
    do {
      try {
        return await this.connections.briefly(async (client) => {
          await client.query(BEGIN);
          const { rowCount } = await client.query(
            `select from "lastCommits" where process = $1 and number = $2`,
            [this.id, number],
          );
          await client.query("rollback");
          return rowCount === 1;
        });
      } catch (error) {
        if (!isDatabaseAway(error)) return false;
        await sleep(SECOND / 2);
      }
    } while (performance.now() < giveUpAt);
    return false;
  }
}
