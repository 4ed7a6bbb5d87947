// Copying a home's database to another, and putting one aside.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { systemClock } from "../../lib/clock.ts";
import { reclaimLeases } from "../../runs/queue.ts";
import { copyStore } from "../../store/copy.ts";
import { SIDE_FILES } from "../../store/snapshot.ts";
import { Store, type Tx } from "../../store/store.ts";
import type { Changes } from "./changes.ts";
import { raw } from "./disk.ts";

export async function withStore<Result>(
  location: string,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const store = await Store.open(location, systemClock, undefined, { verifies: true });
  return work(store).finally(() => store.close());
}

/** All or nothing, with whatever `then` does. Returns the number of rows. Throws Refusal if `from` is of an older format. */
export function copyDatabase(from: string, to: string, then?: (tx: Tx) => Promise<void>): Promise<number> {
  return withStore(from, (source) => {
    source.refuseIfOlder();
    return withStore(to, (target) =>
      copyStore(source, target, async (tx) => {
        await reclaimLeases(tx, Number.MAX_SAFE_INTEGER);
        await then?.(tx);
      }),
    );
  });
}

/** Returns its new name, if there was one. A log that has outlived its database goes too, or it would damage the next. */
export function setAside(database: string, why: string, changes: Changes): string | undefined {
  const aside = `${database}.${why}-${new Date().toISOString().replace(/[:.]/g, "-")}`;
  for (const suffix of SIDE_FILES)
    if (existsSync(database + suffix)) changes.move(raw(database + suffix), raw(aside + suffix));
  return existsSync(aside) ? basename(aside) : undefined;
}
