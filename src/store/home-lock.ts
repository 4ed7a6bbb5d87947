// Keeps a home to one process, and tells the CLI where that listens.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { codeOf } from "../lib/errors.ts";
import { Refusal } from "../words/refusal.ts";
import { type LockPaths, readHolder } from "./lock-holder.ts";
import { explainSqlite } from "./sqlite.ts";

export interface HomeLock {
  /** Tells the CLI where the service listens. */
  announce(url: string): void;
  release(): void;
}

/** An exclusive SQLite lock is the operating system's, so even `kill -9` leaves no stale one behind. */
export function lockHome(home: LockPaths): HomeLock {
  try {
    return takeLock(home);
  } catch (error) {
    const cause = explainSqlite(home.root, error);
    throw cause ? new Refusal("unavailable", cause) : error;
  }
}

function takeLock(home: LockPaths): HomeLock {
  if (!existsSync(home.lock)) writeFileSync(home.lock, "", { mode: 0o600 });
  // Long enough to outlast a command that is only looking.
  const lock = new Database(home.lock, { timeout: 250 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("begin exclusive");
  } catch (error) {
    lock.close();
    if (codeOf(error) !== "SQLITE_BUSY") throw error;
    const holder = readHolder(home);
    const name = holder
      ? `process ${holder.pid}${holder.url ? `, at ${holder.url}` : ""}`
      : "another process";
    throw new Refusal(
      "unavailable",
      `Intray is already serving ${home.root} (${name}). Stop it, or use another home with --home.`,
    );
  }
  const describe = (url?: string): void =>
    writeFileSync(home.service, JSON.stringify({ pid: process.pid, url }), { mode: 0o600 });
  describe();
  return {
    announce: describe,
    release() {
      rmSync(home.service, { force: true });
      lock.close();
    },
  };
}
