// The full-text index of runs: a set of terms for each run's `seq`, in FTS5 on SQLite and in a GIN index on PostgreSQL.
//
// All of it can be made again from the runs, so its tables are not among `Tables`, and a copy of the store leaves them out.

import { type Expression, type SqlBool, sql } from "kysely";
import { type Db, kindOf } from "./engine.ts";
import type { Tx } from "./store.ts";

/** How many of the newest runs PostgreSQL reads in order, before it turns to its index. */
const RECENT_RUNS = 1000;

const keyOf = (db: Db) => sql.ref(kindOf(db) === "sqlite" ? "rowid" : "seq");

/** For a change that records no activity for its runs. `which` is a condition on `runs`. */
export async function markForIndexing(tx: Tx, which: Expression<SqlBool>): Promise<void> {
  await sql`insert into "runsToIndex" select seq from runs where ${which} on conflict do nothing`.execute(
    tx.db,
  );
  tx.wake("activity");
}

/** Call it while the runs are still there. */
export async function removeFromIndex({ db }: Tx, ids: string[]): Promise<void> {
  const runs = await db.selectFrom("runs").select("seq").where("id", "in", ids).execute();
  for (const { seq } of runs) await sql`delete from "runIndex" where ${keyOf(db)} = ${seq}`.execute(db);
}

export async function rebuildIndex(tx: Tx): Promise<void> {
  await sql`delete from "runIndex"`.execute(tx.db);
  await markForIndexing(tx, sql`true`);
}

export async function putInIndex({ db }: Tx, seq: number, terms: string[]): Promise<void> {
  const put =
    kindOf(db) === "sqlite"
      ? sql`insert or replace into "runIndex" (rowid, terms) values (${BigInt(seq)}, ${terms.join(" ")})`
      : sql`insert into "runIndex" values (${seq}, string_to_array(${terms.join(" ")}, ' '))
          on conflict (seq) do update set terms = excluded.terms`;
  await put.execute(db);
}

/** The number of the last entry of activity that the index has taken in, and of the last that there is. */
async function placeInActivity(db: Db): Promise<{ indexed: number; last: number }> {
  const rows = await db
    .selectFrom("counters")
    .selectAll()
    .where("name", "in", ["indexedActivity", "activity"])
    .execute();
  const counted = (name: string): number => rows.find((row) => row.name === name)?.value ?? 0;
  return { indexed: counted("indexedActivity"), last: counted("activity") };
}

export async function isIndexBehind(db: Db): Promise<boolean> {
  const { indexed, last } = await placeInActivity(db);
  return indexed < last || (await sql`select seq from "runsToIndex" limit 1`.execute(db)).rows.length > 0;
}

/** The newest runs that are marked, or have had activity since the last call. They stay marked until `markIndexed`. */
export async function nextToIndex({ db }: Tx, most: number): Promise<number[]> {
  const { indexed } = await placeInActivity(db);
  await sql`insert into "runsToIndex" select seq from runs
    where id in (select "runId" from activity where seq > ${indexed}) on conflict do nothing`.execute(db);
  await sql`insert into counters select 'indexedActivity', value from counters where name = 'activity'
    on conflict (name) do update set value = excluded.value`.execute(db);
  const { rows } = await sql<{
    seq: number;
  }>`select seq from "runsToIndex" order by seq desc limit ${sql.lit(most)}`.execute(db);
  return rows.map(({ seq }) => seq);
}

/** In the transaction of `nextToIndex`: every run from `seq` on has been dealt with. */
export async function markIndexed({ db }: Tx, seq: number): Promise<void> {
  await sql`delete from "runsToIndex" where seq >= ${seq}`.execute(db);
}

/** The newest runs below `before` that have all the terms. A term is letters, digits and `§`. */
export async function lookUp(db: Db, terms: string[], before: number, most: number): Promise<number[]> {
  const newest = async (query: Expression<unknown>): Promise<number[]> => {
    const { rows } = await sql<{ seq: number }>`${query} order by seq desc limit ${sql.lit(most)}`.execute(
      db,
    );
    return rows.map(({ seq }) => seq);
  };
  if (kindOf(db) === "sqlite")
    return newest(
      sql`select rowid as seq from "runIndex" where ${hasTerms(db, terms)} and rowid < ${BigInt(before)}`,
    );

  // GIN gives its matches all at once and in no order. That is quick for a rare word, and slow for a common one,
  // which fills the page from the newest runs alone.
  const recent = await newest(sql`select seq from (
    select * from "runIndex" where seq < ${before} order by seq desc limit ${sql.lit(RECENT_RUNS)}
  ) as recent where ${hasTerms(db, terms)}`);
  if (recent.length === most) return recent;
  return newest(sql`with found as materialized (select seq from "runIndex" where ${hasTerms(db, terms)})
    select seq from found where seq < ${before}`);
}

/** For a query that has few rows of `runs` to begin with. */
export function runHasTerms(db: Db, terms: string[]): Expression<SqlBool> {
  return sql`exists (select 1 from "runIndex" where "runIndex".${keyOf(db)} = runs.seq and ${hasTerms(db, terms)})`;
}

function hasTerms(db: Db, terms: string[]): Expression<SqlBool> {
  // The subquery hides the terms from PostgreSQL's planner, which would read the whole table for a common one.
  return kindOf(db) === "sqlite"
    ? sql`"runIndex" match ${terms.map((term) => `"${term}"`).join(" ")}`
    : sql`terms @> (select string_to_array(${terms.join(" ")}, ' '))`;
}
