import { existsSync } from "node:fs";
import type { Home } from "../config/home.ts";
import { systemClock } from "../lib/clock.ts";
import { type Db, Store } from "../store/store.ts";
import { Refusal } from "../words/refusal.ts";

/** Reads the home's database directly, whether or not the service is running. */
export async function readStored<Result>(home: Home, read: (db: Db) => Promise<Result>): Promise<Result> {
  if (!existsSync(home.database)) throw new Refusal("unavailable", `Nothing has run in ${home.root} yet.`);
  const store = await Store.open(home.database, systemClock);
  return read(store.db).finally(() => store.close());
}
