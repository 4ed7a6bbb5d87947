// Who can be reached, who is away, and what each has set for themselves.

import { sql } from "kysely";
import { audienceOf, type Config } from "../config/config.ts";
import { teamNameIn } from "../config/teams.ts";
import { sha256 } from "../lib/hash.ts";
import type { JsonObject } from "../lib/json.ts";
import { refreshHome, replan } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import { fromJson, type PersonRow, toJson } from "../store/tables/index.ts";
import type { FormerKeyRow } from "../store/tables/people.ts";
import { markAsUntold, rerouteAll } from "./recipients.ts";

/**
 * Updates the stored people from the configuration. Everyone listed counts as reachable again, because the
 * edit may have fixed what kept messages from reaching them.
 */
export async function enrolPeople(tx: Tx, config: Config): Promise<void> {
  const listed = audienceOf(config).map(({ id }) => id);
  await tx.db
    .insertInto("people")
    .values(listed.map((id) => ({ id, digestHandledAt: tx.now, planAt: 0 })))
    .onConflict((row) => row.doNothing())
    .execute();
  await tx.db.deleteFrom("messages").where("person", "not in", listed).where("state", "!=", "sent").execute();
  const isAnyAbsent = (await absentPeople(tx.db)).some(({ id }) => listed.includes(id));
  if ((await routingSettingsChanged(tx, config)) || isAnyAbsent) await notePresent(tx, listed);
  else await replan(tx);
}

/**
 * Whether the settings that decide who is asked, and when, have changed. Worth checking, because rerouting
 * thousands of Actions takes seconds.
 */
async function routingSettingsChanged({ db }: Tx, config: Config): Promise<boolean> {
  const row = { name: "routedUnder", value: routingFingerprint(config) };
  const changed = await db
    .insertInto("counters")
    .values(row)
    .onConflict((same) => same.column("name").doUpdateSet(row).where("counters.value", "!=", row.value))
    .returning("name")
    .execute();
  return changed.length > 0;
}

/** A hand-over leaves it as it is, since that routes the Actions again by itself. */
export function routingFingerprint(config: Config): number {
  const { people, rules, triggers } = config.beforeDuty ?? config;
  const { channels } = config;
  const asking = triggers.map(({ name, owner, approvers, escalateAfter, expireAfter }) => [
    name,
    teamNameIn(owner),
    approvers,
    escalateAfter,
    expireAfter,
  ]);
  const hash = sha256(
    JSON.stringify([people, channels, rules.map(({ text, approvers }) => [text, approvers]), asking]),
  );
  return Number.parseInt(hash.slice(0, 12), 16);
}

/** Everyone who is listed, or once was. */
export function knownPeople(db: Db): Promise<PersonRow[]> {
  return db.selectFrom("people").selectAll().orderBy("id").execute();
}

/** People whom messages do not reach, or who have said that they are away. */
export function peopleOutOfReach(db: Db): Promise<PersonRow[]> {
  return (
    db
      .selectFrom("people")
      .selectAll()
      // A union, so that each half uses its index.
      .where("absence", "is not", null)
      .union(awayPeople(db))
      .execute()
  );
}

export function awayPeople(db: Db) {
  return db.selectFrom("people").selectAll().where("awayUntil", "is not", null);
}

export async function isGone(db: Db, id: string): Promise<boolean> {
  const person = await db.selectFrom("people").select("absence").where("id", "=", id).executeTakeFirst();
  return person?.absence === "gone";
}

export function formerKeys(db: Db): Promise<FormerKeyRow[]> {
  return db.selectFrom("formerKeys").selectAll().orderBy("key").orderBy("note").execute();
}

/** False for a leaver, and for the member who once had a person's chat ID. */
export async function readerHasAccess(db: Db, messageId: string): Promise<boolean> {
  const reader = await db
    .selectFrom("messages")
    .innerJoin("people", "people.id", "person")
    .select("leftAt")
    .where("messages.id", "=", messageId)
    .executeTakeFirst();
  return reader?.leftAt === null;
}

export function absentPeople(db: Db): Promise<PersonRow[]> {
  return db.selectFrom("people").selectAll().where("absence", "is not", null).orderBy("id").execute();
}

export async function noteAbsent(
  tx: Tx,
  ids: string[],
  absence: "gone" | "outage",
  cause: string,
): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("people")
    .set({ absence, absentSince: tx.now, absenceCause: cause })
    .where("id", "in", ids)
    .$if(absence === "outage", (query) => query.where("absence", "is", null))
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0n) await rerouteAll(tx);
}

export async function notePresent(tx: Tx, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const gone = (await absentPeople(tx.db)).flatMap(({ id, absence }) =>
    absence === "gone" && ids.includes(id) ? id : [],
  );
  if (gone.length > 0) await markAsUntold(tx, gone);
  await tx.db
    .updateTable("people")
    .set({ absence: null, absentSince: null, absenceCause: null })
    .where("id", "in", ids)
    .execute();
  await returnPassedOnLetters(tx, ids);
}

export async function goAway(tx: Tx, id: string, awayUntil: number, deputy: string | null): Promise<void> {
  await tx.db.updateTable("people").set({ awayUntil, deputy }).where("id", "=", id).execute();
  await rerouteAll(tx);
}

export async function comeBack(tx: Tx, id: string): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("people")
    .set({ awayUntil: null, deputy: null })
    .where("id", "=", id)
    .where("awayUntil", "is not", null)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) return;
  await markAsUntold(tx, [id]);
  await returnPassedOnLetters(tx, [id]);
}

/** Whom a letter was written to, in a query that joins its run. It may have been passed on since. */
export const ADDRESSEE = sql<string>`coalesce(letters."writtenTo", runs.owner)`;

/**
 * Returns unread letters that were passed on to their first readers, so that an outage or a mistake in the
 * configuration moves nothing for good.
 */
async function returnPassedOnLetters(tx: Tx, ids: string[]): Promise<void> {
  const passedOn = await tx.db
    .selectFrom("letters")
    .innerJoin("runs", "runs.id", "runId")
    .select(["letters.id", ADDRESSEE.as("addressee"), "person"])
    .where("readAt", "is", null)
    .where(ADDRESSEE, "in", ids)
    .where("person", "!=", ADDRESSEE)
    .execute();
  for (const { id, addressee, person } of passedOn) {
    await tx.db
      .updateTable("letters")
      .set({ person: addressee, digestId: null, urgent: 0 })
      .where("id", "=", id)
      .execute();
    for (const either of [addressee, person]) await refreshHome(tx, either);
  }
  await rerouteAll(tx);
}

export async function storedPreferences(db: Db): Promise<Map<string, JsonObject>> {
  return new Map(
    (await knownPeople(db)).map(({ id, preferences }) => [id, preferences ? fromJson(preferences) : {}]),
  );
}

export async function storePreferences(tx: Tx, id: string, preferences: JsonObject): Promise<void> {
  await tx.db
    .updateTable("people")
    .set({ preferences: toJson(preferences) })
    .where("id", "=", id)
    .execute();
  await refreshHome(tx, id);
}
