// Every connection that this process has to PostgreSQL.
//
// After a failover or a change to a firewall, open connections can go quiet with no error, while new ones work.
// A time limit on queries would also cut off a migration, or a wait for a lock. So instead:
//
// 1. Each session holds an advisory lock that names this process and the session. No URL or pooler can change it.
// 2. When a query has had no answer for a while, a new connection asks the server whether that session is at work.
// 3. If it is not, the connection is dropped, and so are the others that have been silent since.
// 4. The server has not noticed, so the next new connection ends those sessions, which frees their locks.

import { EventEmitter } from "node:events";
import type { Socket } from "node:net";
import pg from "pg";
import { SECOND } from "../../lib/clock.ts";
import { codeOf, messageOf } from "../../lib/errors.ts";
import { waysToConnect } from "./address.ts";

const QUIET_MS = 3 * SECOND;
const CONNECT_MS = 10 * SECOND;
/** With its listener a replica holds five connections, so three fit PgBouncer's default of 20 with some to spare. */
const POOL_SIZE = 4;
const TOO_MANY_CONNECTIONS = "53300";

/**
 * For when this process cannot end its own sessions, because it is frozen or its machine is gone.
 * These are not sent as startup parameters, which PgBouncer refuses.
 */
const SESSION_SETTINGS = `
  set idle_in_transaction_session_timeout = '10s';
  set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 3; set tcp_keepalives_count = 3;
  set tcp_user_timeout = '20s';`;

/** SQL for the locks that name a process's sessions, whose numbers are in `objid`. `id` is SQL too. */
export const sessionsOf = (id: string): string =>
  `pg_locks where locktype = 'advisory' and classid = hashtext(${id})::oid and objsubid = 2`;

/** By their codes they cannot be told from the errors of a file, or of a webhook's sender that hangs up. */
const socketErrors = new WeakSet<Error>();

class Client extends pg.Client {
  constructor(way: pg.ClientConfig | undefined) {
    super(way);
    this.connection.on("error", (error: Error) => socketErrors.add(error));
  }
}

interface Session {
  number: number;
  heardAt: number;
  /** Dropping it on a guess would let another process into work that is still under way. */
  holdsLock: boolean;
}

/** Emits `fault`, with an error, when a connection goes quiet or cannot be made. */
export class Connections extends EventEmitter<{ fault: [unknown] }> {
  readonly pool: pg.Pool;
  readonly #ways: pg.ClientConfig[];
  /** The pool cannot try one way after another, so it uses the way that last worked for `open`. */
  #way: pg.ClientConfig | undefined;
  readonly #sessions = new Map<pg.Client, Session>();
  /** The numbers of dropped sessions that the server may still have. */
  readonly #stranded = new Set<number>();
  readonly #quotedId: string;
  #count = 0;

  constructor(url: string, id: string) {
    super();
    this.#quotedId = pg.escapeLiteral(id);
    const types = new pg.TypeOverrides();
    for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
    const common = { types, connectionTimeoutMillis: CONNECT_MS, keepAlive: true };
    this.#ways = waysToConnect(url).map((way) => ({ ...way, ...common }));
    const currentWay = () => this.#way ?? this.#ways[0];
    this.pool = new pg.Pool({
      max: POOL_SIZE,
      connectionTimeoutMillis: CONNECT_MS,
      Client: class extends Client {
        constructor() {
          super(currentWay());
        }
      },
      onConnect: (client) => this.#adopt(client as pg.Client),
    }).on("error", ignore);
  }

  /** Call it before the pool is used. */
  async findWay(): Promise<void> {
    if (this.#ways.length > 1) await this.briefly(async () => {});
  }

  /** A connection outside the pool. The caller ends it. */
  async open({ holdsLock = false } = {}): Promise<pg.Client> {
    try {
      const client = await this.#connect();
      await this.#adopt(client, holdsLock);
      return client;
    } catch (error) {
      this.emit("fault", error);
      throw error;
    }
  }

  async briefly<T>(work: (client: pg.Client) => Promise<T>): Promise<T> {
    const client = await this.open();
    return work(client).finally(() => void client.end());
  }

  async #connect(): Promise<pg.Client> {
    let failure: unknown;
    for (const way of this.#ways) {
      const client = new Client(way);
      try {
        await client.connect();
        this.#way = way;
        return client;
      } catch (error) {
        socketOf(client).destroy();
        // A server that is away says nothing about which way it wants.
        if (/^(57P|53|ECONN|EHOST|ENET)/.test(codeOf(error) ?? "") || messageOf(error) === "timeout expired")
          throw error;
        if (!failure || /does not support SSL/.test(messageOf(failure))) failure = error;
      }
    }
    throw failure;
  }

  async #adopt(client: pg.Client, holdsLock = false): Promise<void> {
    const session = { number: ++this.#count, heardAt: performance.now(), holdsLock };
    const socket = socketOf(client);
    // A connection that breaks says so twice: to its query, and as an event that would otherwise end the process.
    client.on("error", ignore).on("end", () => this.#sessions.delete(client));
    socket.on("data", () => (session.heardAt = performance.now()));
    this.#sessions.set(client, session);

    // A pooler lets a client in at once, and holds its first query for as long as it has no server for it.
    const giveUp = setTimeout(() => this.#drop(client), CONNECT_MS);
    const stranded = [...this.#stranded];
    try {
      await client.query(`${SESSION_SETTINGS}
        select pg_advisory_lock(hashtext(${this.#quotedId}), ${session.number});
        select pg_terminate_backend(pid) from ${sessionsOf(this.#quotedId)} and objid = any('{${stranded}}')`);
    } catch (error) {
      socket.destroy();
      throw error;
    } finally {
      clearTimeout(giveUp);
    }
    for (const number of stranded) this.#stranded.delete(number);
    socket.setTimeout(QUIET_MS).on("timeout", () => void this.#checkOn(client, session));
  }

  async #checkOn(client: pg.Client, { heardAt, number }: Session): Promise<void> {
    const socket = socketOf(client);
    if (socket.writableEnded) return this.#drop(client);
    if (!awaitsAnswer(client)) return;
    const checkedAt = performance.now();
    const isUnchanged = (): boolean => this.#sessions.get(client)?.heardAt === heardAt;
    await this.briefly(async (asker) => {
      // A check on the asker would need an asker of its own.
      socketOf(asker)
        .removeAllListeners("timeout")
        .on("timeout", () => this.#drop(asker));
      if ((await this.#isAtWork(asker, number)) || !isUnchanged()) return;
      await asker.query(
        `select pg_terminate_backend(pid) from ${sessionsOf(this.#quotedId)} and objid = any($1)`,
        [this.#dropAllQuietSince(checkedAt, client, asker)],
      );
    }).catch((error) => {
      // A server that has no room for the asker is up, and may well be at work. It is asked again.
      if (codeOf(error) !== TOO_MANY_CONNECTIONS && isUnchanged()) this.#dropAllQuietSince(checkedAt, client);
    });
    if (!socket.destroyed) socket.setTimeout(QUIET_MS);
  }

  /** An answer that was given within the last second may still be on its way. */
  async #isAtWork(asker: pg.Client, number: number): Promise<boolean> {
    const { rowCount } = await asker.query(
      `select from pg_stat_activity where pid in (select pid from ${sessionsOf(this.#quotedId)} and objid = $1)
       and (wait_event_type is distinct from 'Client' or state_change > now() - interval '1 second')`,
      [number],
    );
    return rowCount === 1;
  }

  /** Finding each of the others out in turn would take seconds apiece. Returns the numbers of all stranded sessions. */
  #dropAllQuietSince(time: number, culprit: pg.Client, asker?: pg.Client): number[] {
    for (const [client, { heardAt, holdsLock }] of this.#sessions)
      if (client === culprit || (client !== asker && !holdsLock && heardAt < time)) this.#drop(client);
    this.emit("fault", noAnswer());
    return [...this.#stranded];
  }

  #drop(client: pg.Client): void {
    const session = this.#sessions.get(client);
    if (session) this.#stranded.add(session.number);
    this.#sessions.delete(client);
    socketOf(client).destroy(noAnswer());
  }
}

function noAnswer(): Error {
  const error = Object.assign(new Error("it has stopped answering"), { code: "ETIMEDOUT" });
  socketErrors.add(error);
  return error;
}

const ignore = (): void => {};
const socketOf = (client: pg.Client): Socket => client.connection.stream as Socket;
const awaitsAnswer = (client: pg.Client): boolean => "readyForQuery" in client && !client.readyForQuery;

/** Whether the error is the connection's or the server's, and not the query's or any other part's of the program. */
export function isDatabaseAway(error: unknown): boolean {
  if (error instanceof Error && socketErrors.has(error)) return true;
  // Classes 08, 53 and 57P: the connection, a lack of resources, and a shutdown.
  if (error instanceof pg.DatabaseError) return /^(08|53|57P|25P03|25006)/.test(error.code ?? "");
  return /^(Connection terminated|Client (has encountered|was closed)|timeout ex)/.test(messageOf(error));
}
