// The home's database, opened directly, whether or not the service is running. It may be of an older format, and stays so.
import { existsSync } from "node:fs";
import { readEnvironment } from "../config/env-file.ts";
import { databaseOf, type Home } from "../config/home.ts";
import { systemClock } from "../lib/clock.ts";
import { isPostgres } from "../store/engine.ts";
import { refuseMissingDatabase } from "../store/progress-mark.ts";
import { type Db, Store } from "../store/store.ts";
import { Refusal } from "../words/refusal.ts";

export function locationOf(home: Home): string {
  try {
    return databaseOf(home, readEnvironment(home, process.env));
  } catch {
    // Whoever reads .env for its own sake says what is wrong with it.
    return databaseOf(home, process.env);
  }
}

/** Throws Refusal if the home had one, and it has gone. */
export function hasDatabase(home: Home): boolean {
  refuseMissingDatabase(home, locationOf(home));
  return isPostgres(locationOf(home)) || existsSync(home.database);
}

export async function openStore(home: Home): Promise<Store> {
  refuseMissingDatabase(home, locationOf(home));
  return Store.open(locationOf(home), systemClock);
}

export async function openExisting(home: Home): Promise<Store | undefined> {
  return hasDatabase(home) ? openStore(home) : undefined;
}

/** Throws Refusal if the database is of an older format, unless `read` uses only what every format has. */
export async function readStored<Result>(
  home: Home,
  read: (db: Db) => Promise<Result>,
  { anyFormat = false } = {},
): Promise<Result> {
  const store = await openExisting(home);
  if (!store) throw new Refusal("unavailable", `Nothing has run in ${home.root} yet.`);
  try {
    if (!anyFormat) store.refuseIfOlder();
    return await read(store.db);
  } catch (error) {
    throw store.explained(error);
  } finally {
    await store.close();
  }
}
