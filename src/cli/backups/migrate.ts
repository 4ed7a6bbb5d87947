// `intray migrate`: moves a home's SQLite database to PostgreSQL.
import { existsSync } from "node:fs";
import type { Home } from "../../config/home.ts";
import { figure } from "../../lib/text.ts";
import { pauseAfterLostWrites } from "../../lifecycle/restoring.ts";
import { refuseUsedStore } from "../../store/copy.ts";
import { isPostgres } from "../../store/engine.ts";
import { lockHome } from "../../store/home-lock.ts";
import { hasLostWrites } from "../../store/progress-mark.ts";
import { removeDatabase } from "../../store/snapshot.ts";
import { phrase, say } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { locationOf } from "../database.ts";
import { print } from "../output.ts";
import { Changes } from "./changes.ts";
import { copyDatabase, setAside, withStore } from "./databases.ts";

export async function migrate(home: Home): Promise<void> {
  const location = locationOf(home);
  if (!isPostgres(location))
    throw new Refusal("invalid", "Set INTRAY_DATABASE_URL to a new, empty PostgreSQL database.");
  if (!existsSync(home.database)) throw new Refusal("invalid", `There is no ${home.database} to move.`);
  const lock = lockHome(home);
  try {
    // A move that is refused leaves an older database as it was.
    await withStore(location, (target) => target.write((tx) => refuseUsedStore(target, tx)));
    await withStore(home.database, (source) => source.upgrade());
    const rows = await copyDatabase(home.database, location, async (tx) => {
      if (!(await hasLostWrites(home, tx.db))) return;
      await pauseAfterLostWrites(tx);
      print(say(phrase("databaseLostWrites", home.database)));
    });
    // Or starting once without the variable would go on from the old state, and repeat what has been done since.
    const keptAs = setAside(home.database, "migrated", new Changes());
    removeDatabase(home.checkpoints);
    print(`The old database is kept as ${keptAs}.\nMoved ${figure(rows)} rows to PostgreSQL.`);
  } finally {
    lock.release();
  }
}
