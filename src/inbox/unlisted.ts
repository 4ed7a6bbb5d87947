// The people and channels that the store knows and the configuration no longer lists.

import { type Config, findReader } from "../config/config.ts";
import type { Db } from "../store/store.ts";

const byConfig = new WeakMap<Config, Set<string>>();

/** Worked out once for each configuration, since it takes reading everyone. Add anyone else who turns out to be unlisted. */
export async function unlistedIn(db: Db, config: Config): Promise<Set<string>> {
  const known = byConfig.get(config);
  if (known) return known;
  const everyone = await db.selectFrom("people").select("id").execute();
  const unlisted = new Set(everyone.flatMap(({ id }) => (findReader(config, id) ? [] : id)));
  byConfig.set(config, unlisted);
  return unlisted;
}
