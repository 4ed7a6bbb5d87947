import { closeSync, openSync } from "node:fs";
import Database from "better-sqlite3";
import { CompiledQuery, type DatabaseConnection, type Dialect, SqliteDialect, SqliteDriver } from "kysely";

/** Creates the file for its owner alone; SQLite gives its side files the same mode. */
export function openSqlite(path: string): Database.Database {
  closeSync(openSync(path, "a", 0o600));
  const database = new Database(path);
  try {
    // Can be chosen only before the first table. Without it, giving space back takes a rewrite of the file.
    database.pragma("auto_vacuum = INCREMENTAL");
    database.pragma("journal_mode = WAL");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

const MOST_STATEMENTS = 1000;

export function durableSqlite(path: string): Dialect {
  const file = openSqlite(path);
  file.pragma("synchronous = FULL");
  file.pragma("foreign_keys = ON");
  // Kysely would prepare each statement afresh, which takes longer than running most of them.
  const statements = new Map<string, Database.Statement>();
  const database = {
    close: () => file.close(),
    prepare(sql: string): Database.Statement {
      if (statements.size >= MOST_STATEMENTS) statements.clear();
      const statement = statements.get(sql) ?? file.prepare(sql);
      statements.set(sql, statement);
      return statement;
    },
  };
  const dialect = new SqliteDialect({ database });
  dialect.createDriver = () => new WriteLockingDriver({ database });
  return dialect;
}

/** The CLI writes from another process, and a transaction that reads first would then fail, not wait. */
class WriteLockingDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw("begin immediate"));
  }
}
