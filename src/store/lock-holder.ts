// Which process holds the lock of home-lock.ts, and where it listens.
import { existsSync, readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { codeOf } from "../lib/errors.ts";
import { isObject, tryParseJson } from "../lib/json.ts";

export interface Holder {
  pid: number;
  url?: string;
}

export interface LockPaths {
  root: string;
  lock: string;
  service: string;
}

/** The service on this home, if one is alive. After a crash its port may belong to a stranger. */
export function liveHolder(home: LockPaths): Holder | undefined {
  if (!existsSync(home.lock)) return undefined;
  const lock = new Database(home.lock, { timeout: 0, readonly: true });
  try {
    lock.pragma("user_version");
    return undefined;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") return readHolder(home);
    throw error;
  } finally {
    lock.close();
  }
}

/** Checked by hand: loading zod would take longer than the rest of a short command. */
export function readHolder(home: LockPaths): Holder | undefined {
  if (!existsSync(home.service)) return undefined;
  const holder = tryParseJson(readFileSync(home.service, "utf8"));
  if (!isObject(holder) || typeof holder.pid !== "number") return undefined;
  return { pid: holder.pid, url: typeof holder.url === "string" ? holder.url : undefined };
}
