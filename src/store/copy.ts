// Copies one store to another, of either kind, as it was at one moment.

import { sql } from "kysely";
import { Refusal } from "../words/refusal.ts";
import { rebuildIndex } from "./run-index.ts";
import type { Db, Store, Tx } from "./store.ts";
import { TABLES } from "./table-keys.ts";
import type { Tables } from "./tables/index.ts";

/** Few at a time where a row can be megabytes. */
const rowsAtATime = (table: string): number =>
  ["attachments", "images", "worktrees"].includes(table) ? 5 : 200;

type Row = Record<string, unknown>;

/** All or nothing, with whatever `then` does. Throws Refusal if anything has run in the target. Returns the number of rows. */
export function copyStore(from: Store, to: Store, then?: (tx: Tx) => Promise<void>): Promise<number> {
  const snapshot = from.db.transaction().setIsolationLevel("repeatable read").setAccessMode("read only");
  return snapshot.execute((source) =>
    to.write(async (tx) => {
      await refuseUsedStore(to, tx);
      for (const table of Object.keys(TABLES).toReversed())
        await sql`delete from ${sql.table(table)}`.execute(tx.db);
      let count = 0;
      for (const [table, key] of Object.entries(TABLES)) {
        for await (const rows of pagesOf(source, table, key)) {
          await tx.db
            .insertInto(table as "handledKeys")
            .values(rows as Tables["handledKeys"][])
            .execute();
          count += rows.length;
        }
      }
      await rebuildIndex(tx);
      await then?.(tx);
      return count;
    }),
  );
}

export async function refuseUsedStore({ engine, isOlder }: Store, tx: Tx): Promise<void> {
  if (isOlder)
    throw new Refusal(
      "invalid",
      `${engine.name} has an older Intray's tables. Give it a new, empty database.`,
    );
  if (await tx.db.selectFrom("activity").select("seq").limit(1).executeTakeFirst())
    throw new Refusal("invalid", `${engine.name} is in use already. Give it a new, empty database.`);
  if (await tx.db.selectFrom("leader").select("id").where("until", ">", tx.now).executeTakeFirst())
    throw new Refusal(
      "invalid",
      `A replica is serving ${engine.name}. Stop every replica, wait 30 seconds, and try again.`,
    );
}

async function* pagesOf(db: Db, table: string, key: string[]): AsyncGenerator<Row[]> {
  const size = rowsAtATime(table);
  if (key.length === 0) {
    const { rows } = await sql<Row>`select * from ${sql.table(table)}`.execute(db);
    for (let at = 0; at < rows.length; at += size) yield rows.slice(at, at + size);
    return;
  }
  const columns = sql.join(key.map((name) => sql.ref(name)));
  for (let last: Row | undefined; ; ) {
    const after = last ? sql`where (${columns}) > (${sql.join(key.map((name) => last?.[name]))})` : sql``;
    const { rows }: { rows: Row[] } =
      await sql<Row>`select * from ${sql.table(table)} ${after} order by ${columns} limit ${size}`.execute(
        db,
      );
    if (rows.length === 0) return;
    yield rows;
    last = rows.at(-1);
  }
}
