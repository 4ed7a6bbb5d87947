// Which runs may hold what is not for their owner's colleagues.

import { type RawBuilder, sql } from "kysely";
import { RECALL } from "../tools/memory/recall.ts";

/** Whether a run, its thread or their delegates recalled notes. If so, its letter may hold what only its owner or an admin may read. */
export function drawsOnNotes(runId: "runs.id" | "letters.runId"): RawBuilder<boolean> {
  return sql`exists (
    with recursive family (id) as (
      select kin.id from runs as own join runs as kin on kin."threadId" = own."threadId" where own.id = ${sql.ref(runId)}
      union select delegate from calls join family on calls."runId" = family.id where delegate is not null
    )
    select 1 from family join calls on calls."runId" = family.id where tool = ${RECALL.ref}
  )`;
}

/** For a query of `runs`: the run used its owner's own account, read a private chat, or recalled notes. */
export const IS_PRIVATE = sql<boolean>`(runs."ownerOnly" = 1 or ${drawsOnNotes("runs.id")})`;
