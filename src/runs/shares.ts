// Whose turn it is in the queue. A share is the runs of one person from one trigger, and what they start themselves is
// one more share. People take turns, and a person's shares take turns at being theirs.
//
// The shares stand in a line, which an index keeps, so finding the next costs the same however many runs are queued.
// A new share joins at the front, and goes to the back when it is served. One that has run out keeps its place until it
// is passed over, so nobody can stay at the front by queueing one run at a time.

import { sql } from "kysely";
import { prepared } from "../store/prepared.ts";
import type { Tx } from "../store/store.ts";
import type { ShareRow } from "../store/tables/runs.ts";

/** The columns that order the line. */
export const LINE = ["shares.lane", "shares.ownerTurn", "shares.shareTurn", "shares.openedBy"] as const;

/**
 * Whether a row of `runs` belongs to a row of `shares`. The index `queuedRunsByShare` has the same expressions. SQLite
 * would not use its expression against a bare text column, hence the second `coalesce`.
 */
export const IS_IN_SHARE = sql<boolean>`runs.urgent = 1 - shares.lane and runs.owner = shares.owner
  and coalesce(runs."trigger", '') = coalesce(shares."trigger", '')`;

/** First come, first served, which leaves a run that has waited for a person its place. A delegate is work under way. */
export const ORDER_IN_SHARE = sql`(runs.source <> 'delegate'), runs.seq`;

const insertShare = prepared((db, { runId }: { runId: string }) =>
  db
    .insertInto("shares")
    .columns(["lane", "owner", "trigger", "ownerTurn", "shareTurn", "openedBy"])
    .expression(
      db
        .selectFrom("runs")
        .where("id", "=", runId)
        .select([
          sql`1 - urgent`.as("lane"),
          "owner",
          sql`coalesce("trigger", '')`.as("trigger"),
          sql`coalesce((
            select "ownerTurn" from shares where shares.owner = runs.owner and lane = 1 - runs.urgent limit 1
          ), 0)`.as("ownerTurn"),
          sql.lit(0).as("shareTurn"),
          "seq",
        ]),
    )
    .onConflict((row) => row.doNothing()),
);

/** Call it whenever a run becomes queued: no worker finds a run whose share is not in the line. */
export async function joinLine(tx: Tx, runId: string): Promise<void> {
  await insertShare(tx.db, { runId });
}

const dropEmptyBefore = prepared((db, { lane, ownerTurn, shareTurn, openedBy }: ShareRow) =>
  db
    .deleteFrom("shares")
    .where(
      sql<boolean>`(${sql.join(LINE.map(sql.ref))}) < (${sql.join([lane, ownerTurn, shareTurn, openedBy])})`,
    )
    // Given `not exists`, PostgreSQL may choose to read the whole queue.
    .where(
      sql<boolean>`(select seq from runs where status = 'queued' and ${IS_IN_SHARE} order by ${ORDER_IN_SHARE} limit 1) is null`,
    ),
);

const sendToBack = prepared((db, { lane, owner, trigger }: ShareRow) => {
  const next = sql<number>`(select max("ownerTurn") + 1 from shares where lane = ${lane})`;
  return db
    .updateTable("shares")
    .set({
      ownerTurn: next,
      shareTurn: sql`case when "trigger" = ${trigger} then ${next} else "shareTurn" end`,
    })
    .where((eb) => eb.and({ lane, owner }));
});

/** The share has been served, so it goes behind its owner's others, and they all go behind everyone else's. */
export async function endTurn(tx: Tx, share: ShareRow): Promise<void> {
  await dropEmptyBefore(tx.db, share);
  await sendToBack(tx.db, share);
}
