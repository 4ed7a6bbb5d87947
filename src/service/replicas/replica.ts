// One of several processes that share a database. It listens for the others' commits, and takes part in
// choosing the leader.

import { sql } from "kysely";
import type pg from "pg";
import { SECOND, systemClock } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import type { Log } from "../../lib/log.ts";
import { Loop } from "../../lib/loop.ts";
import { TOPICS, type Topic } from "../../store/engine.ts";
import { sessionsOf } from "../../store/postgres/connections.ts";
import { CHANNEL, type PostgresEngine } from "../../store/postgres/engine.ts";
import type { Store, Tx } from "../../store/store.ts";

/** How long a leader stays leader without renewing. */
const TERM_MS = 30 * SECOND;
const TICK_MS = 2 * SECOND;
/** By the database's clock, which is the one that all replicas share. */
const NOW = sql<number>`(extract(epoch from clock_timestamp()) * 1000)::bigint`;

export class Replica {
  isLeader = false;
  #listener: pg.Client | undefined;
  #hasListened = false;
  #fault: string | undefined;
  #onLeadChange = (): void => {};
  readonly #loop: Loop;

  constructor(
    private readonly engine: PostgresEngine,
    private readonly store: Store,
    private readonly log: Log,
  ) {
    this.#loop = new Loop("replica", () => this.#tick(), { clock: systemClock, log });
    // So that health knows of it even while every write is still waiting.
    engine.connections.on("fault", (error) => store.explained(error));
  }

  async start(onLeadChange: () => void): Promise<void> {
    await this.#tick();
    this.#onLeadChange = onLeadChange;
    this.#loop.start();
  }

  async stop(): Promise<void> {
    await this.#loop.stop();
    // Or a restore would take the database to be served until the term ends, as it does if this fails.
    if (this.isLeader && !this.#fault)
      await this.store
        .write(({ db }) => db.deleteFrom("leader").where("id", "=", this.engine.id).execute())
        .catch(() => {});
    await this.#listener?.end();
  }

  /**
   * Renews this replica's term, and returns whether it is still the leader. Each of the leader's transactions
   * checks this, because a frozen process may not know that it has been replaced.
   */
  async leads({ db }: Tx): Promise<boolean> {
    const renewed = await db
      .updateTable("leader")
      .set({ until: sql`${NOW} + ${TERM_MS}` })
      .where("id", "=", this.engine.id)
      .executeTakeFirstOrThrow();
    return renewed.numUpdatedRows > 0n;
  }

  async #tick(): Promise<number> {
    const wasLeader = this.isLeader;
    try {
      await this.#listen();
      this.isLeader = await this.store.write(async (tx) => (await this.leads(tx)) || this.#takeOver(tx));
      this.#fault = undefined;
    } catch (error) {
      const cause = messageOf(error);
      if (cause !== this.#fault) this.log.warn({ cause }, "The database is out of reach");
      this.#fault = cause;
    }
    if (this.isLeader !== wasLeader) {
      this.log.info(this.isLeader ? "This replica now leads" : "This replica no longer leads");
      this.#onLeadChange();
    }
    // A replica that dies sends no notification, so check the queue for its runs on every tick.
    this.store.emit("queue");
    return systemClock.now() + TICK_MS;
  }

  /**
   * Becomes leader if there is none. A dead leader is replaced at once, and a frozen leader when its term
   * ends.
   */
  async #takeOver({ db }: Tx): Promise<boolean> {
    await db
      .deleteFrom("leader")
      .where(sql<boolean>`until < ${NOW} or not exists (select from ${sql.raw(sessionsOf("leader.id"))})`)
      .execute();
    if (await db.selectFrom("leader").select("id").executeTakeFirst()) return false;
    await db
      .insertInto("leader")
      .values({ id: this.engine.id, until: sql`${NOW} + ${TERM_MS}` })
      .execute();
    // Each process that has written leaves a row.
    await sql`delete from "lastCommits" where at < now() - interval '1 day'`.execute(db);
    return true;
  }

  async #listen(): Promise<void> {
    // A listener that has gone quiet looks just like one with nothing to hear, until it is asked something.
    if (await this.#listener?.query("select").catch(() => {})) return;
    void this.#listener?.end();
    this.#listener = undefined;
    const client = await this.engine.connections.open();
    client.on("notification", ({ payload = "" }) => {
      const [from, ...topics] = payload.split(" ");
      if (from !== this.engine.id) for (const topic of topics) this.store.emit(topic as Topic);
    });
    await client.query(`listen ${CHANNEL}`).catch((error) => client.end().then(() => Promise.reject(error)));
    this.#listener = client;
    // After reconnecting, wake everything, since notifications may have been missed.
    if (this.#hasListened) for (const topic of TOPICS) this.store.emit(topic);
    this.#hasListened = true;
  }
}
