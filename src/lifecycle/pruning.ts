// Clears out old data, once a day.
//
// 1. Do nothing if the clock may have jumped recently.
// 2. Delete old silent runs that nothing else refers to.
// 3. Clear the results, model text, enclosures and files of other old runs, and delete old drafts.
// 4. Delete the checkpoints of runs that cannot resume, and give free space back to the disk.
//
// Letters, decisions and the audit log are kept for good. A thread is left alone while any of it is open,
// parked, waiting or unread.

import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { sql } from "kysely";
import type { CurrentConfig } from "../config/config.ts";
import { deleteOldDrafts } from "../inbox/drafts.ts";
import { type Clock, DAY } from "../lib/clock.ts";
import { deleteRuns, markPruned } from "../runs/amend.ts";
import { clearResultsAndReasons } from "../runs/ledger.ts";
import type { Checkpoints } from "../store/checkpoints.ts";
import type { Db, Store, Tx } from "../store/store.ts";
import type { Ending } from "../store/tables/index.ts";

const RUNS_AT_A_TIME = 100;
/** Keeps one pass short. The next pass follows at once and does the rest. */
const MAX_BATCHES = 20;
const LONGEST_GAP_MS = 14 * DAY;
const SETTLING_MS = 7 * DAY;
const ENDINGS: Ending[] = ["done", "silent", "failed", "expired", "cancelled"];

interface Deps {
  store: Store;
  config: CurrentConfig;
  clock: Clock;
}

export async function prune({ store, config, clock }: Deps, checkpoints: Checkpoints): Promise<number> {
  const today = clock.now();
  if (!(await store.write(isClockSteady))) return today + DAY;
  const { silent, transcripts } = config().retention;
  let batches = 0;
  const pruneSome = async (tx: Tx): Promise<boolean> =>
    (await deleteSilent(tx, today - silent)) || clearTranscripts(tx, today - transcripts);
  while (await store.write(pruneSome)) {
    if (++batches === MAX_BATCHES) return clock.now();
    await yieldToEventLoop();
  }
  await store.write(deleteOldDrafts);
  // A run that ended while waiting had no worker to delete its checkpoints.
  const stored = await checkpoints.runIds();
  const open = await store.db
    .selectFrom("runs")
    .select("id")
    .where("status", "in", ["queued", "running", "waiting", "parked"])
    .execute();
  const openIds = new Set(open.map(({ id }) => id));
  for (const id of stored) if (!openIds.has(id)) await checkpoints.saver.deleteThread(id);
  await store.engine.giveBackSpace();
  await checkpoints.giveBackSpace();
  return clock.now() + DAY;
}

/**
 * False for a week after a long gap between two passes. Otherwise a clock that jumped years ahead would make
 * everything look old.
 */
async function isClockSteady({ db, now }: Tx): Promise<boolean> {
  const rows = await db
    .selectFrom("counters")
    .selectAll()
    .where("name", "in", ["prunedAt", "steadyAt"])
    .execute();
  const [prunedAt = now, before = now] = ["prunedAt", "steadyAt"].map(
    (name) => rows.find((row) => row.name === name)?.value,
  );
  const steadyAt = Math.abs(now - prunedAt) > LONGEST_GAP_MS ? now + SETTLING_MS : before;
  for (const [name, value] of Object.entries({ prunedAt: now, steadyAt }))
    await db
      .insertInto("counters")
      .values({ name, value })
      .onConflict((row) => row.column("name").doUpdateSet({ value }))
      .execute();
  return steadyAt <= now;
}

/**
 * A batch of unpruned runs whose whole thread ended before `time`, and has nothing parked, waiting or unread.
 */
function endedBefore(db: Db, time: number, statuses: Ending[]) {
  return db
    .selectFrom("runs")
    .select("runs.id")
    .where(sql<boolean>`runs.pruned = 0`)
    .where("runs.status", "in", statuses)
    .where("runs.endedAt", "<", time)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("runs as other")
            .leftJoin("actions", (join) =>
              join.onRef("actions.runId", "=", "other.id").on("actions.status", "=", "waiting"),
            )
            .leftJoin("letters", (join) =>
              join.onRef("letters.runId", "=", "other.id").on("readAt", "is", null),
            )
            .select("other.id")
            .whereRef("other.threadId", "=", "runs.threadId")
            .where((eb) =>
              eb.or([
                eb("other.endedAt", "is", null),
                eb("other.endedAt", ">=", time),
                eb("other.status", "=", "parked"),
                eb("actions.id", "is not", null),
                eb("letters.id", "is not", null),
              ]),
            ),
        ),
      ),
    )
    .limit(RUNS_AT_A_TIME);
}

/**
 * Deletes a batch of silent runs, but only those that asked and answered nobody, and that no cooldown or
 * other run depends on.
 */
async function deleteSilent(tx: Tx, before: number): Promise<boolean> {
  const rows = await endedBefore(tx.db, before, ["silent"])
    .where("answersTo", "=", "digest")
    .where((eb) => eb("startedVia", "is", null).or("startedVia", "=", "api"))
    .where(({ not, exists, or, selectFrom }) =>
      not(
        or([
          exists(
            selectFrom("runs as other")
              .select("other.id")
              .whereRef("other.threadId", "=", "runs.threadId")
              .whereRef("other.id", "!=", "runs.id"),
          ),
          exists(selectFrom("actions").select("runId").whereRef("runId", "=", "runs.id")),
          exists(selectFrom("letters").select("runId").whereRef("runId", "=", "runs.id")),
          exists(
            selectFrom("incidents")
              .select("runId")
              .whereRef("runId", "=", "runs.id")
              .where("coolsAt", ">", before),
          ),
        ]),
      ),
    )
    .execute();
  const ids = rows.map(({ id }) => id);
  if (ids.length === 0) return false;
  await deleteRuns(tx, ids);
  return true;
}

/**
 * Clears a batch of transcripts. Each call's tool, arguments and approver stay, as do the sources, because
 * they are a letter's evidence.
 */
async function clearTranscripts(tx: Tx, before: number): Promise<boolean> {
  const { db } = tx;
  const ids = (await endedBefore(db, before, ENDINGS).execute()).map(({ id }) => id);
  if (ids.length === 0) return false;
  await clearResultsAndReasons(tx, ids);
  for (const table of ["fileDeliveries", "attachments", "images"] as const)
    await db.deleteFrom(table).where("runId", "in", ids).execute();
  await markPruned(tx, ids);
  return true;
}
