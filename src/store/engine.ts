// What differs between SQLite and PostgreSQL. Both let one transaction write at a time, so no query has to know which.
import { type Dialect, type Kysely, SqliteAdapter } from "kysely";
import type { Phrase } from "../words/phrase.ts";
import type { Tables } from "./tables/index.ts";

export type Db = Kysely<Tables>;

/** Who may have new work after a commit. */
export const TOPICS = [
  "queue",
  "attention",
  "outbox",
  "activity",
  "worktrees",
  "config",
  "health",
  "accounts",
  "clients",
  "deliveries",
] as const;
export type Topic = (typeof TOPICS)[number];

export interface Engine {
  /** For messages, with no password. */
  name: string;
  dialect: Dialect;
  /** In words, for an error that is the database's own and no query's. */
  explain(error: unknown): Phrase | undefined;
  /** Throws if it is damaged. */
  verify(): Promise<void>;
  /** After much has been deleted. */
  giveBackSpace(): Promise<void>;
  /** Tells other processes, if the transaction commits. */
  announce?(db: Db, topics: Topic[]): Promise<void>;
  /** Keeps other processes from `work` under the same name. */
  exclusively?<T>(name: string, work: () => Promise<T>): Promise<T>;
}

export function isPostgres(location: string): boolean {
  return /^postgres(ql)?:\/\//.test(location);
}

/** For full-text search, the one thing for which the two have no SQL in common. */
export function kindOf(db: Db): "sqlite" | "postgres" {
  return db.getExecutor().adapter instanceof SqliteAdapter ? "sqlite" : "postgres";
}
