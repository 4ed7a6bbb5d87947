// The runs table is the queue. A worker may write to a run only while it holds its thread's lease.

import { sql } from "kysely";
import { SECOND } from "../lib/clock.ts";
import { prepared } from "../store/prepared.ts";
import type { Db, Tx } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { unindexed } from "../store/unindexed.ts";
import { endTurn, IS_IN_SHARE, LINE, ORDER_IN_SHARE } from "./shares.ts";
import { addActiveTime, markRunning, requeueRunningIn } from "./state.ts";

export const LEASE_MS = 30 * SECOND;

export interface Lease {
  runId: string;
  threadId: string;
  fence: number;
}

export class LeaseLost extends Error {
  override readonly name = "LeaseLost";
}

function claimable(db: Db) {
  // A follow-up waits for the runs before it, also while they wait for a person. As a `filter`, the test for being open
  // cannot draw PostgreSQL to the index of all open runs, which it takes to be empty when a flood is new.
  const firstOpenOfThread = sql<number>`(
    select min(seq) filter (where "endedAt" is null) from runs as kin where kin."threadId" = runs."threadId"
  )`;
  return db
    .selectFrom("runs")
    .innerJoin("threads", "threads.id", "runs.threadId")
    .where("status", "=", sql.lit("queued"))
    .where("leasedUntil", "is", null)
    .where("runs.seq", "<=", firstOpenOfThread);
}

const nextInLine = prepared((db, { now }: { now: number }) => {
  const firstDue = claimable(db)
    .select("runs.id")
    .where(IS_IN_SHARE)
    // Through the index by time, the database would read every run that is due.
    .where(unindexed("notBefore"), "<=", now)
    .orderBy(ORDER_IN_SHARE)
    .limit(1);
  return db
    .selectFrom("shares")
    .selectAll()
    .select(sql<string>`${firstDue}`.as("runId"))
    .where(firstDue, "is not", null)
    .orderBy(sql.join(LINE.map(sql.ref)))
    .limit(1);
});
const leaseThreadOf = prepared((db, { runId, leasedUntil }: { runId: string; leasedUntil: number }) =>
  db
    .updateTable("threads")
    .set((eb) => ({ fence: eb("fence", "+", 1), leasedUntil }))
    .where("id", "=", db.selectFrom("runs").select("threadId").where("runs.id", "=", runId))
    .returning(["id as threadId", "fence"]),
);

/** Claims the next run that is due and whose thread is free: urgent runs first, and then in turns, as shares.ts says. */
export async function claimRun(tx: Tx): Promise<Lease | undefined> {
  const [next] = await nextInLine(tx.db, { now: tx.now });
  if (!next) return undefined;
  const { runId, ...share } = next;
  const [thread] = await leaseThreadOf(tx.db, { runId, leasedUntil: tx.now + LEASE_MS });
  await markRunning(tx, runId);
  await endTurn(tx, share);
  return thread && { runId, ...thread };
}

/** Runs that start in one commit tend to share their later commits too. */
export async function claimRuns(tx: Tx, most: number): Promise<Lease[]> {
  const leases: Lease[] = [];
  while (leases.length < most) {
    const lease = await claimRun(tx);
    if (!lease) break;
    leases.push(lease);
  }
  return leases;
}

const firstToFallDue = prepared((db) => claimable(db).select("notBefore").orderBy("notBefore").limit(1));

export async function nextDueAt(db: Db): Promise<number | undefined> {
  return (await firstToFallDue(db, {}))[0]?.notBefore;
}

const leasedRun = prepared((db, { runId, fence }: Lease) =>
  db
    .selectFrom("runs")
    .innerJoin("threads", "threads.id", "threadId")
    .selectAll("runs")
    .where("runs.id", "=", runId)
    .where("fence", "=", fence)
    .where("leasedUntil", "is not", null),
);

/**
 * The leased run, or undefined if the lease has been lost. No other transaction can take the lease while this
 * one is open.
 */
export async function runUnderLease(tx: Tx, lease: Lease): Promise<RunRow | undefined> {
  return (await leasedRun(tx.db, lease))[0];
}

/** False if the lease has been lost. */
export async function renewLease(tx: Tx, lease: Lease): Promise<boolean> {
  const { numUpdatedRows } = await tx.db
    .updateTable("threads")
    .set({ leasedUntil: tx.now + LEASE_MS })
    .where("id", "=", lease.threadId)
    .where("fence", "=", lease.fence)
    .where("leasedUntil", "is not", null)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

/** Call it in the transaction that pauses or ends the run. */
export async function releaseLease(tx: Tx, lease: Lease, activeMs: number): Promise<void> {
  await tx.db.updateTable("threads").set({ leasedUntil: null }).where("id", "=", lease.threadId).execute();
  await addActiveTime(tx, lease.runId, activeMs);
  tx.wake("queue");
}

/** Takes back every lease that ends by `time`, and requeues its run. */
export async function reclaimLeases(tx: Tx, time: number): Promise<void> {
  const threads = await tx.db
    .updateTable("threads")
    .set({ leasedUntil: null })
    .where("leasedUntil", "<=", time)
    .returning("id")
    .execute();
  for (const { id } of threads) await requeueRunningIn(tx, id);
}

export async function isAnyLeased(db: Db): Promise<boolean> {
  return !!(await db
    .selectFrom("threads")
    .select("id")
    .where("leasedUntil", "is not", null)
    .limit(1)
    .executeTakeFirst());
}
