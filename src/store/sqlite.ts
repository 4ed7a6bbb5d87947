// The SQLite engine.
import { closeSync, openSync, rmSync, statSync } from "node:fs";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import Database from "better-sqlite3";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type LimitNode,
  SqliteDialect,
  SqliteDriver,
  SqliteQueryCompiler,
  type TransactionSettings,
  ValueNode,
} from "kysely";
import { codeOf } from "../lib/errors.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import type { Engine } from "./engine.ts";

/** Creates the file for its owner alone; SQLite gives its side files the same mode. */
export function openSqlite(path: string): Database.Database {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  // SQLite would take a file that has lost its content for a new database.
  if (size === 0) throw new Database.SqliteError("empty", "SQLITE_NOTADB");
  closeSync(openSync(path, "a", 0o600));
  const database = new Database(path);
  try {
    // Can be chosen only before the first table. Without it, giving space back takes a rewrite of the file.
    if (size === undefined) database.pragma("auto_vacuum = INCREMENTAL");
    database.pragma("journal_mode = WAL");
    // What it takes to undo a savepoint or a statement would otherwise go to a temporary file.
    database.pragma("temp_store = MEMORY");
    return database;
  } catch (error) {
    database.close();
    if (statSync(path).size === 0) rmSync(path);
    throw error;
  }
}

const MAX_STATEMENTS = 1000;
const PAGES_AT_A_TIME = 1000;

export function sqliteEngine(path: string): Engine {
  const file = openSqlite(path);
  return {
    name: path,
    dialect: durable(file),
    // SQLite has codes of its own, so with the file open these are about some other file.
    explain: (error) =>
      /^E(ACCES|PERM)$/.test(codeOf(error) ?? "") ? undefined : explainSqlite(path, error),
    async verify() {
      if (file.pragma("quick_check(1)", { simple: true }) !== "ok")
        throw new Database.SqliteError("malformed", "SQLITE_CORRUPT");
    },
    giveBackSpace: () => shrink(file),
  };
}

export function explainSqlite(path: string, error: unknown): Phrase | undefined {
  const code = codeOf(error) ?? "";
  if (/^(SQLITE_FULL|SQLITE_IOERR|ENOSPC|EDQUOT|EFBIG)/.test(code)) return phrase("diskFull", path);
  if (/^(SQLITE_READONLY|SQLITE_CANTOPEN|EROFS|EACCES|EPERM)/.test(code)) return phrase("notWritable", path);
  return /^SQLITE_(CORRUPT|NOTADB)/.test(code) ? phrase("databaseDamaged", path) : undefined;
}

/** A little at a time, since nothing else can run meanwhile. */
export async function shrink(file: Database.Database): Promise<void> {
  let left = Number(file.pragma("freelist_count", { simple: true }));
  for (; left > 0; left -= PAGES_AT_A_TIME) {
    await yieldToEventLoop();
    if (file.inTransaction) return;
    file.pragma(`incremental_vacuum(${PAGES_AT_A_TIME})`);
    if (left <= PAGES_AT_A_TIME) file.pragma("wal_checkpoint(TRUNCATE)");
  }
}

/** Kysely and LangGraph's saver prepare each statement afresh, which takes longer than running most of them. */
export function reusingStatements(file: Database.Database): Database.Database {
  const prepare = file.prepare.bind(file);
  const statements = new Map<string, Database.Statement>();
  return Object.assign(file, {
    prepare(sql: string): Database.Statement {
      if (statements.size >= MAX_STATEMENTS) statements.clear();
      const statement = statements.get(sql) ?? prepare(sql);
      statements.set(sql, statement);
      return statement;
    },
  });
}

function durable(file: Database.Database): Dialect {
  file.pragma("synchronous = FULL");
  file.pragma("foreign_keys = ON");
  const database = reusingStatements(file);
  const dialect = new SqliteDialect({ database });
  dialect.createDriver = () => new WriteLockingDriver({ database });
  dialect.createQueryCompiler = () => new LiteralLimitCompiler();
  return dialect;
}

/** SQLite plans a statement afresh each time that its limit is bound. */
class LiteralLimitCompiler extends SqliteQueryCompiler {
  protected override visitLimit(node: LimitNode): void {
    const value = ValueNode.is(node.limit) ? node.limit.value : undefined;
    if (Number.isSafeInteger(value)) this.append(`limit ${value}`);
    else super.visitLimit(node);
  }
}

/** The CLI writes from another process, and a transaction that reads first would then fail, not wait. */
class WriteLockingDriver extends SqliteDriver {
  override async beginTransaction(
    connection: DatabaseConnection,
    settings?: TransactionSettings,
  ): Promise<void> {
    await connection.executeQuery(
      CompiledQuery.raw(settings?.accessMode === "read only" ? "begin" : "begin immediate"),
    );
  }

  /** On a full disk SQLite has rolled back by itself, and saying so again would hide the cause. */
  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    await super.rollbackTransaction(connection).catch((error) => {
      if (!/no transaction is active/.test(String(error))) throw error;
    });
  }
}
