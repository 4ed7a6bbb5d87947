import { EventEmitter } from "node:events";
import { Kysely } from "kysely";
import type { Clock } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import { Secrets } from "../lib/secrets.ts";
import { Refusal } from "../words/refusal.ts";
import { migrate } from "./migrate.ts";
import { durableSqlite } from "./sqlite.ts";
import type { Tables } from "./tables.ts";

export type Db = Kysely<Tables>;

/** Who may have new work after a commit. */
export type Topic = "queue" | "attention" | "outbox" | "events" | "worktrees";

export interface Tx {
  readonly db: Db;
  /** One time for the whole transaction. */
  readonly now: number;
  /** For what is kept for good, or exported. */
  readonly secrets: Secrets;
  /** Takes effect only if the transaction commits. */
  wake(topic: Topic): void;
}

export class Store {
  readonly #commits = new EventEmitter().setMaxListeners(0);

  private constructor(
    /** For reads. Using it inside `write` would wait for ever on SQLite's one connection. */
    readonly db: Db,
    private readonly clock: Clock,
    private readonly secrets: Secrets,
  ) {}

  static async open(path: string, clock: Clock, secrets = new Secrets()): Promise<Store> {
    let db: Db | undefined;
    try {
      db = new Kysely<Tables>({ dialect: durableSqlite(path) });
      await migrate(db);
      return new Store(db, clock, secrets);
    } catch (error) {
      await db?.destroy();
      throw new Refusal("unavailable", `Cannot open ${path}: ${messageOf(error)}.`);
    }
  }

  /** All or nothing, and on disk when it resolves. */
  async write<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
    const topics = new Set<Topic>();
    const result = await this.db
      .transaction()
      .execute((db) =>
        work({ db, now: this.clock.now(), secrets: this.secrets, wake: (topic) => topics.add(topic) }),
      );
    for (const topic of topics) this.#commits.emit(topic);
    return result;
  }

  /** Returns a function that stops listening. */
  on(topic: Topic, listener: () => void): () => void {
    this.#commits.on(topic, listener);
    return () => this.#commits.off(topic, listener);
  }

  close(): Promise<void> {
    return this.db.destroy();
  }
}
