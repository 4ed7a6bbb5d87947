// What the database that a restore replaces knows, and the backup does not.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readEnvironment } from "../../config/env-file.ts";
import type { Home } from "../../config/home.ts";
import { messageOf } from "../../lib/errors.ts";
import { isPostgres } from "../../store/engine.ts";
import { copyDatabaseFiles, inAnyFormat, removeDatabase } from "../../store/snapshot.ts";
import type { Db, Tx } from "../../store/store.ts";
import type { Tables } from "../../store/tables/index.ts";
import type { BackupInfo } from "./info.ts";
import { draftFolderOf } from "./layout.ts";

export interface OldDatabase {
  /** The ids of the webhook deliveries and chat commands that it has handled. */
  handled: Tables["handledKeys"][];
  openRuns: string[];
  wasUsed: boolean;
}

const ROWS_AT_A_TIME = 200;

/** The first of the places where it may be that has been used. `fault` says why one could not be read. */
export async function readOldDatabase(
  home: Home,
  backup: Home,
  info: BackupInfo,
  target: string,
): Promise<{ old?: OldDatabase; fault?: string }> {
  let fault: string | undefined;
  for (const location of new Set(placesOf(home, backup, info, target))) {
    // SQLite would fold the log into the file, which may be wanted as it is.
    const copy = join(draftFolderOf(home), "old.db");
    try {
      if (!isPostgres(location)) copyDatabaseFiles(location, copy);
      const old = await inAnyFormat(isPostgres(location) ? location : copy, read);
      if (old.wasUsed) return { old };
    } catch (error) {
      fault ??= messageOf(error);
    } finally {
      removeDatabase(copy);
    }
  }
  return { fault };
}

function placesOf(home: Home, backup: Home, { database }: BackupInfo, target: string): string[] {
  const file = existsSync(home.database) ? [home.database] : [];
  if (!isPostgres(target)) return file;
  // The new database is most often on the server of the old, whose login then does for both.
  const beside = new URL(target);
  const source = database ? new URL(database) : undefined;
  if (source?.host === beside.host) beside.pathname = source.pathname;
  const named = [home, backup].flatMap((each) => readEnvironment(each, {}).INTRAY_DATABASE_URL ?? []);
  const urls = [...named, beside.href].filter((url) => isPostgres(url) && URL.canParse(url));
  return [...urls.filter((url) => new URL(url).href !== new URL(target).href), ...file];
}

async function read(db: Db): Promise<OldDatabase> {
  const handled = await db.selectFrom("handledKeys").select(["key", "at"]).execute();
  const open = await db.selectFrom("runs").select("id").where("endedAt", "is", null).execute();
  const anyRun = await db.selectFrom("runs").select("id").limit(1).executeTakeFirst();
  return { handled, openRuns: open.map(({ id }) => id), wasUsed: handled.length > 0 || !!anyRun };
}

/** Keeps a delivery that was handled after the backup from being handled again. Returns what the backup lacks. */
export async function carryOver(
  { db }: Tx,
  { handled, openRuns }: OldDatabase,
): Promise<{ deliveries: number; lostRuns: string[] }> {
  let deliveries = 0;
  for (let at = 0; at < handled.length; at += ROWS_AT_A_TIME) {
    const added = await db
      .insertInto("handledKeys")
      .values(handled.slice(at, at + ROWS_AT_A_TIME))
      .onConflict((row) => row.doNothing())
      .returning("key")
      .execute();
    deliveries += added.length;
  }
  const lostRuns: string[] = [];
  for (const id of openRuns)
    if (!(await db.selectFrom("runs").select("id").where("id", "=", id).executeTakeFirst()))
      lostRuns.push(id);
  return { deliveries, lostRuns };
}
