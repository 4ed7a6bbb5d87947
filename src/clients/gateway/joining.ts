// Tells a call that is sent again from a new one. Agents give up on slow calls and repeat them, and only some say so.

import { sql } from "kysely";
import { isPlainRead } from "../../gate/paused.ts";
import { SECOND } from "../../lib/clock.ts";
import type { Db, Tx } from "../../store/store.ts";
import type { AskRow } from "../../store/tables/index.ts";
import { Refusal } from "../../words/refusal.ts";
import { openAsks } from "../asks.ts";

/** How long a call waits for its result. Many MCP clients give up after 60 seconds. */
export const HOLD_MS = 45 * SECOND;

export interface Sameness {
  client: string;
  requestHash: string;
  callId: string | undefined;
}

/** The ask that this call is a repeat of, if it is one. Throws Refusal if its call id was another call's. */
export async function findFirst(db: Db, now: number, call: Sameness): Promise<AskRow | undefined> {
  return (
    (await findByCallId(db, call)) ?? (await findUnfinished(db, now, call)) ?? (await findOwed(db, call))
  );
}

/** Also for a call that has joined another, since its client may send it yet again. */
export async function rememberCallId(tx: Tx, { id, client, runId }: AskRow, callId: string): Promise<void> {
  await tx.db
    .insertInto("askCallIds")
    .values({ client, callId, askId: id, runId })
    .onConflict((conflict) => conflict.columns(["client", "callId"]).doUpdateSet({ askId: id, runId }))
    .execute();
}

async function findByCallId(db: Db, { client, callId, requestHash }: Sameness): Promise<AskRow | undefined> {
  if (callId === undefined) return undefined;
  const ask = await db
    .selectFrom("askCallIds")
    .innerJoin("asks", "asks.id", "askId")
    .selectAll("asks")
    .where("askCallIds.client", "=", client)
    .where("callId", "=", callId)
    .executeTakeFirst();
  if (ask && ask.requestHash !== requestHash)
    throw new Refusal(
      "closed",
      "Nothing was sent. This call's id was used for another call. Give each its own.",
    );
  return ask;
}

/**
 * A plain read that has been sent may have looked before something changed, so it is made again. The exception is one
 * so slow that it was answered with "pending": a client that repeats it would otherwise never get a result.
 */
async function findUnfinished(
  db: Db,
  now: number,
  { client, requestHash }: Sameness,
): Promise<AskRow | undefined> {
  const open = await openAsks(db)
    .selectAll("asks")
    .select(["calls.tool", "risk", "effect", "state", "calls.startedAt"])
    .where("asks.client", "=", client)
    .where((eb) => eb.and({ requestHash, madeBy: "intray" }))
    .execute();
  return open.find(
    (call) => !isPlainRead(call) || call.state !== "started" || (call.startedAt ?? now) <= now - HOLD_MS,
  );
}

export function findOwed(db: Db, { client, requestHash }: Sameness): Promise<AskRow | undefined> {
  return (
    db
      .selectFrom("asks")
      .selectAll()
      .where((eb) => eb.and({ client, requestHash }))
      // A literal, because a bound value would keep the query from using the partial index.
      .where("isOwed", "=", sql.lit(1))
      .executeTakeFirst()
  );
}
