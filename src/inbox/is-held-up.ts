// Which Actions wait for someone other than their run's owner, and keeping the owner's cards true to them.

import { type Expression, type SqlBool, sql } from "kysely";
import { delegatorsOf } from "../runs/delegation.ts";
import { refreshCardsOfOwner } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";

/**
 * For a query of runs: who is shown what holds one up. A rota's run passes to whoever is on duty, as its letter does,
 * unless it is for its owner only.
 */
export const RUN_WATCHER = sql<string>`coalesce((
  select duties.person from "knownTriggers" as known join duties on known.owner = '@' || duties.rota
    where known.name = runs."trigger" and runs."ownerOnly" = 0
), runs.owner)`;

/**
 * For a query that joins Actions to their runs. An owner who is a quiet recipient still has the Action (in a channel, or
 * snoozed), unless it was handed over or needs the approval of others.
 */
export const IS_HELD_UP = sql<SqlBool>`actions.status = 'waiting' and not exists (
  select 1 from recipients as own where own."actionId" = actions.id and own.person = ${RUN_WATCHER}
    and (own.quiet = 0 or (actions."handedTo" is null and actions.needs is null))
)`;

/** Call it while the Actions are still held up: before closing them, and after routing them. */
export async function refreshOwnersOf(
  tx: Tx,
  actionIds: string[] | Expression<{ actionId: string }>,
): Promise<void> {
  const runs = await tx.db
    .selectFrom("actions")
    .innerJoin("runs", "runs.id", "actions.runId")
    .select(["runs.id", RUN_WATCHER.as("owner"), "answersTo"])
    .distinct()
    .where(
      sql<SqlBool>`actions.id in ${Array.isArray(actionIds) ? sql`(${sql.join(actionIds)})` : actionIds}`,
    )
    .where(IS_HELD_UP)
    .execute();
  for (const run of runs)
    for (const { id } of [run, ...(await delegatorsOf(tx.db, run)).map((one) => one.run)])
      await refreshCardsOfOwner(tx, { id, owner: run.owner });
}
