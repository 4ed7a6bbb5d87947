// Saying that someone must be told, in the transaction that gives the cause. The courier does the rest.
import { randomUUID } from "node:crypto";
import { type Expression, type ExpressionBuilder, type SqlBool, sql } from "kysely";
import { nextNumber } from "./numbering.ts";
import type { Db, Tx } from "./store.ts";
import type { MessageKind, MessageRow, Tables } from "./tables/index.ts";

export async function enqueueMessage(
  tx: Tx,
  message: Pick<MessageRow, "person" | "kind"> & Partial<MessageRow>,
): Promise<void> {
  const seq = await nextNumber(tx, "messages");
  await tx.db
    .insertInto("messages")
    .values({
      id: randomUUID(),
      seq,
      state: "unsent",
      changes: 1,
      failures: 0,
      plain: 0,
      notBefore: 0,
      createdAt: tx.now,
      ...message,
    })
    .execute();
  tx.wake("outbox");
}

/** Messages with something to post or to update. */
export function outstandingMessages(db: Db) {
  // A literal, because a bound value would keep the query from using the partial index.
  return db.selectFrom("messages").where(sql<boolean>`changes > 0`);
}

/** Does nothing while an earlier message of that kind is still on its way to that person. */
export async function enqueueOnce(tx: Tx, person: string, kind: MessageKind): Promise<void> {
  const onItsWay = await outstandingMessages(tx.db)
    .select("id")
    .where("person", "=", person)
    .where("kind", "=", kind)
    .where("state", "!=", "sent")
    .executeTakeFirst();
  if (!onItsWay) await enqueueMessage(tx, { person, kind });
}

/** A person has just asked for this, so one that is still unsent counts as new and goes at once. */
export async function enqueueAskedFor(
  tx: Tx,
  person: string,
  kind: "pending" | "asked-digest",
): Promise<void> {
  await enqueueOnce(tx, person, kind);
  await tx.db
    .updateTable("messages")
    .set({ createdAt: tx.now })
    .where("person", "=", person)
    .where("kind", "=", kind)
    .where("state", "=", "unsent")
    .execute();
  await retryMessagesNow(tx, person);
}

async function markChanged(
  tx: Tx,
  which: (eb: ExpressionBuilder<Tables, "messages">) => Expression<SqlBool>,
): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("messages")
    .set((eb) => ({ changes: eb("changes", "+", 1) }))
    .where(which)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0n) tx.wake("outbox");
}

export async function refreshMessage(tx: Tx, id: string): Promise<void> {
  await markChanged(tx, (eb) => eb("id", "=", id));
}

export async function refreshMessageAt(tx: Tx, person: string, ref: string): Promise<void> {
  await markChanged(tx, (eb) => eb.and({ person, ref }));
}

export async function refreshHome(tx: Tx, person: string): Promise<void> {
  await markChanged(tx, (eb) => eb.and({ person, kind: "home" }));
}

export async function refreshMessageOfRun(
  tx: Tx,
  runId: string,
  kind: "acknowledgement" | "answer",
): Promise<void> {
  await markChanged(tx, (eb) => eb.and({ runId, kind }));
}

/** Everyone's, unless a person is named. */
export async function refreshCardsOfAction(tx: Tx, actionId: string, person?: string): Promise<void> {
  const showing = tx.db.selectFrom("messageActions").select("messageId").where("actionId", "=", actionId);
  await markChanged(tx, (eb) => eb("id", "in", showing).and(eb.and({ person })));
}

/** Wherever a run's owner is shown who holds it up. Of their digests and lists, only the latest of each is kept true. */
export async function refreshCardsOfOwner(tx: Tx, run: { id: string; owner: string }): Promise<void> {
  const showing = tx.db
    .selectFrom("actions")
    .innerJoin("messageActions", "actionId", "actions.id")
    .select("messageId")
    .where("runId", "=", run.id);
  const latest = (...kinds: MessageKind[]) =>
    tx.db
      .selectFrom("messages")
      .select("id")
      .where("person", "=", run.owner)
      .where("kind", "in", kinds)
      .where("sentAt", ">=", tx.db.selectFrom("runs").select("createdAt").where("id", "=", run.id))
      .orderBy("seq", "desc")
      .limit(1);
  await refreshHome(tx, run.owner);
  await refreshMessageOfRun(tx, run.id, "acknowledgement");
  for (const ids of [showing, latest("digest", "asked-digest"), latest("pending")])
    await markChanged(tx, (eb) => eb(sql`id`, "in", ids).and("person", "=", run.owner));
}

/** Every card that shows an Action for this call. */
export async function refreshCardsOfCall(
  tx: Tx,
  call: { runId: string; step: number; position: number },
): Promise<void> {
  const showing = tx.db
    .selectFrom("actions")
    .innerJoin("messageActions", "actionId", "actions.id")
    .select("messageId")
    .where("runId", "=", call.runId)
    .where("step", "=", call.step)
    .where("actions.position", "=", call.position);
  await markChanged(tx, (eb) => eb("id", "in", showing));
}

/** Each of a person's cards that follows something which is open, or was at `since`. */
export async function refreshOpenCards(tx: Tx, person: string, since: number): Promise<void> {
  const withActions = tx.db
    .selectFrom("actions")
    .innerJoin("messageActions", "actionId", "actions.id")
    .select("messageId")
    .where((eb) => eb("status", "=", "waiting").or("closedAt", ">=", since));
  const runs = tx.db
    .selectFrom("runs")
    .select("id")
    .where((eb) => eb("endedAt", "is", null).or("endedAt", ">=", since));
  await markChanged(tx, (eb) =>
    eb("person", "=", person)
      .and("state", "!=", "unsent")
      .and(eb.or([eb("kind", "=", "home"), eb("id", "in", withActions), eb("runId", "in", runs)])),
  );
}

/** From now on, the place at `ref` shows this person's pending list. */
export async function keepHomeFresh(
  tx: Tx,
  home: Pick<MessageRow, "person" | "platform" | "ref">,
): Promise<void> {
  await tx.db.deleteFrom("messages").where("person", "=", home.person).where("kind", "=", "home").execute();
  await enqueueMessage(tx, { ...home, kind: "home", state: "sent" });
}

/** Whatever kept messages back may just have been cured: the settings changed, or their person has just written. */
export async function retryMessagesNow(tx: Tx, person?: string): Promise<void> {
  const heldBack = outstandingMessages(tx.db)
    .select("id")
    .where("notBefore", ">", tx.now)
    .where("state", "!=", "unsure")
    .$if(person !== undefined, (query) => query.where("person", "=", person ?? ""));
  await tx.db.updateTable("messages").set({ notBefore: 0 }).where("id", "in", heldBack).execute();
  tx.wake("outbox");
}

/**
 * Something has changed that bears on what these people or channels should be sent, or anyone if none is named. The
 * planner goes by `planAt`, so those who are named come first.
 */
export async function replan(tx: Tx, ...readers: (string | null)[]): Promise<void> {
  const people = tx.db.updateTable("people");
  const named = readers.filter((reader) => reader !== null);
  if (named.length > 0) await people.set({ planAt: 0 }).where("id", "in", named).execute();
  else await people.set({ planAt: 1 }).where("planAt", ">", 1).execute();
  tx.wake("attention");
}
