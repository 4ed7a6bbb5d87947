// The one way to write: a transaction that wakes the loops when it commits.
import { EventEmitter } from "node:events";
import { HandleEmptyInListsPlugin, Kysely, replaceWithNoncontingentExpression } from "kysely";
import type { Clock } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import { Secrets } from "../lib/secrets.ts";
import { serially } from "../lib/serially.ts";
import type { Phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type Db, type Engine, isPostgres, type Topic } from "./engine.ts";
import { formatOf, migrate, PRESENT_FORMAT } from "./migrate.ts";
import { SharedCommits } from "./shared-commits.ts";
import { explainSqlite, sqliteEngine } from "./sqlite.ts";
import type { Tables } from "./tables/index.ts";

export type { Db, Topic };

export interface Tx {
  readonly db: Db;
  /** One time for the whole transaction. */
  readonly now: number;
  /** For what is kept for good, or exported. */
  readonly secrets: Secrets;
  /** Takes effect only if the transaction commits. */
  wake(topic: Topic): void;
  /** Takes back a change in memory if this write is not kept, before any other write runs. The latest goes first. */
  onUndo(undoing: () => void): void;
}

/** What a part of the service needs that only reads and writes. */
export type Writer = Pick<Store, "db" | "write">;

export class Store {
  readonly #commits = new EventEmitter().setMaxListeners(0);
  readonly #writes: SharedCommits;
  /** Told of each error that is the database's own. */
  onFault: (cause: Phrase) => void = () => {};

  private constructor(
    /** For reads. Using it inside `write` would wait for ever on SQLite's one connection. */
    readonly db: Db,
    readonly engine: Engine,
    private readonly clock: Clock,
    private readonly secrets: Secrets,
    private format: number,
  ) {
    this.#writes = new SharedCommits(db, engine, clock, (topic) => this.emit(topic));
  }

  /**
   * `location` is a file, or a PostgreSQL URL. A new database gets its tables. An older one is left as it is, since its own
   * version may still be serving it, or be wanted back. Throws Refusal, having changed nothing.
   */
  static async open(
    location: string,
    clock: Clock,
    secrets = new Secrets(),
    { verifies = false } = {},
  ): Promise<Store> {
    let engine: Engine | undefined;
    let db: Db | undefined;
    try {
      engine = isPostgres(location)
        ? (await import("./postgres/engine.ts")).postgresEngine(location)
        : sqliteEngine(location);
      const plugins = isPostgres(location)
        ? [new HandleEmptyInListsPlugin({ strategy: replaceWithNoncontingentExpression })]
        : [];
      db = new Kysely<Tables>({ dialect: engine.dialect, plugins });
      if (verifies) await engine.verify();
      const format = await formatOf(db);
      if (format === 0) await migrate(db);
      return new Store(db, engine, clock, secrets, format || PRESENT_FORMAT);
    } catch (error) {
      await db?.destroy();
      const cause = engine ? engine.explain(error) : explainSqlite(location, error);
      const name = engine?.name ?? (isPostgres(location) ? "INTRAY_DATABASE_URL" : location);
      throw new Refusal("unavailable", cause ?? `Cannot open ${name}: ${messageOf(error)}.`);
    }
  }

  /** Until it is upgraded, only the tables and columns that every format has may be used. */
  get isOlder(): boolean {
    return this.format < PRESENT_FORMAT;
  }

  /** For work that needs the present format, and is no reason to upgrade. */
  refuseIfOlder(): void {
    if (this.isOlder)
      throw new Refusal(
        "unavailable",
        `An older Intray wrote ${this.engine.name}, and this command does not upgrade it. Use that version, or first start this one: intray serve`,
      );
  }

  /** Older versions cannot open it afterwards. Throws Refusal, having changed nothing. */
  async upgrade(): Promise<void> {
    if (!this.isOlder) return;
    await migrate(this.db).catch((error) => {
      const cause = this.engine.explain(error);
      throw new Refusal("unavailable", cause ?? `Cannot upgrade ${this.engine.name}: ${messageOf(error)}.`);
    });
    this.format = PRESENT_FORMAT;
  }

  get isWriting(): boolean {
    return this.#writes.working !== undefined;
  }

  /**
   * All or nothing, and on disk when it resolves. Throws Refusal where the database itself is at fault. It may share its
   * commit with other writes, so `work` must never wait for one.
   */
  async write<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
    try {
      return await this.#writes.add((db, { topics, undoings }) =>
        work({
          db,
          now: this.clock.now(),
          secrets: this.secrets,
          wake: (topic) => topics.add(topic),
          onUndo: (undoing) => undoings.push(undoing),
        }),
      );
    } catch (error) {
      throw this.explained(error);
    }
  }

  explained(error: unknown): unknown {
    const cause = error instanceof Refusal ? undefined : this.engine.explain(error);
    if (cause) this.onFault(cause);
    return cause ? new Refusal("not_ready", cause) : error;
  }

  /** One at a time under this name, in every process. For work that is too slow for a transaction. */
  exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    return serially(name, () => this.engine.exclusively?.(name, work) ?? work());
  }

  async notifyReplicas(topic: Topic): Promise<void> {
    await this.engine.announce?.(this.db, [topic]);
  }

  emit(topic: Topic): void {
    this.#commits.emit(topic);
  }

  /** Returns a function that stops listening. */
  on(topic: Topic, listener: () => void): () => void {
    this.#commits.on(topic, listener);
    return () => this.#commits.off(topic, listener);
  }

  async close(): Promise<void> {
    await this.#writes.working;
    await this.db.destroy();
  }
}
