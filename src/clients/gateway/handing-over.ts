// Keeps track of whether a result has reached its client. Until it has, the same call joins the first (joining.ts).
//
// MCP has no receipt. So a result counts as handed over once the whole answer has left on a connection that was still
// open, for a request that the client had not cancelled. That is recorded afterwards: a crash in between leaves the
// result owed, and so can have it told twice, but never has the call made twice.

import { MINUTE, SECOND } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import { outlastOutage } from "../../store/outlast-outage.ts";
import type { Db, Tx } from "../../store/store.ts";
import type { AskRow, GatewayRequestRow } from "../../store/tables/index.ts";
import { amendAsk } from "../asks.ts";
import { readUntil } from "../standing.ts";
import type { Exchange, ToolRequest } from "./exchange.ts";

/** An answer that has not left by then is taken to be lost. */
const ANSWERING_MS = 2 * SECOND;
/** A cancellation that comes this soon after the answer may have crossed it on the way. */
const CROSSING_MS = 5 * SECOND;
/** Longer than any request is held. */
const KEPT_MS = 2 * MINUTE;

type Request = Pick<GatewayRequestRow, "client" | "key">;

/** Call it just before the request `key` is answered with the ask's result. */
export async function handOver({ deps, wasSent }: Exchange, ask: AskRow, key: string): Promise<void> {
  const request = { client: ask.client, key };
  const isWanted = await deps.store.write(async (tx) => {
    if ((await takeRequest(tx, request))?.state === "cancelled") return false;
    await putRequest(tx, { ...request, state: "answering", askId: ask.id });
    return true;
  });
  if (!isWanted) return;
  const finish = async (tx: Tx, isSent: boolean): Promise<void> => {
    tx.wake("clients");
    const { state, askId } = (await takeRequest(tx, request)) ?? {};
    if (!isSent || state !== "answering" || askId !== ask.id) return;
    await putRequest(tx, { ...request, state: "answered", askId });
    await amendAsk(tx, ask, { isOwed: 0 });
  };
  wasSent
    .then((isSent) => deps.store.write((tx) => finish(tx, isSent)))
    .catch((error) =>
      deps.log.warn({ ask: ask.id, cause: messageOf(error) }, "A result is still counted as owed"),
    );
}

/** A client can get its answer and call again, on any replica, before the hand-over is recorded. */
export async function awaitHandOver({ deps, signal }: Exchange, ask: AskRow): Promise<void> {
  const answeringSince = async (db: Db): Promise<number | undefined> => {
    const request = await db
      .selectFrom("gatewayRequests")
      .select("at")
      .where((eb) => eb.and({ client: ask.client, askId: ask.id, state: "answering" }))
      .orderBy("at", "desc")
      .executeTakeFirst();
    return request?.at;
  };
  const since = await answeringSince(deps.store.db);
  if (since === undefined) return;
  const ms = Math.min(since + ANSWERING_MS - deps.clock.now(), ANSWERING_MS);
  await readUntil(
    deps,
    () => answeringSince(deps.store.db),
    (at) => at === undefined,
    { ms, signal },
  );
}

/**
 * The client has stopped listening for the request's answer, though it may keep the connection open. The call itself
 * stands. Some clients cancel every request after its answer, so a late cancellation counts only if it is a timeout.
 */
export function noteCancelled({ deps, client }: Exchange, key: string, reason = ""): Promise<void> {
  const request = { client: client.name, key };
  const heardAt = deps.clock.now();
  const note = async (tx: Tx): Promise<void> => {
    const earlier = await takeRequest(tx, request);
    tx.wake("clients");
    if (earlier?.state !== "answered") return putRequest(tx, { ...request, state: "cancelled", askId: null });
    if (earlier.askId && earlier.at >= heardAt - CROSSING_MS && /timed? ?out/i.test(reason))
      await amendAsk(tx, { id: earlier.askId }, { isOwed: 1 });
  };
  // No client sends a cancellation twice.
  return outlastOutage(deps.clock, () => deps.store.write(note));
}

/** Whether nobody waits for the request's answer any more. */
export async function isGivenUp(
  db: Db,
  { client, signal }: Exchange,
  { key, isKeyItsOwn }: ToolRequest,
): Promise<boolean> {
  if (signal.aborted || !isKeyItsOwn) return signal.aborted;
  const cancellation = await db
    .selectFrom("gatewayRequests")
    .select("at")
    .where((eb) => eb.and({ client: client.name, key, state: "cancelled" }))
    .executeTakeFirst();
  return !!cancellation;
}

/** Removes what is known of the request and returns it. It clears away old requests too. */
async function takeRequest({ db, now }: Tx, request: Request): Promise<GatewayRequestRow | undefined> {
  await db
    .deleteFrom("gatewayRequests")
    .where("at", "<", now - KEPT_MS)
    .execute();
  return db
    .deleteFrom("gatewayRequests")
    .where((eb) => eb.and(request))
    .returningAll()
    .executeTakeFirst();
}

async function putRequest({ db, now }: Tx, request: Omit<GatewayRequestRow, "at">): Promise<void> {
  await db
    .insertInto("gatewayRequests")
    .values({ ...request, at: now })
    .execute();
}
