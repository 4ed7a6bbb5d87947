// Who can be reached. What waits for someone who cannot goes to an admin, and goes back if they return,
// so that neither an outage nor a slip in the file moves anything for good.
import { audienceOf, type Config, isChannel } from "../config/config.ts";
import { type Directory, isReachable, standIn } from "../policy/addressing.ts";
import { refreshHome } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import type { PersonRow } from "../store/tables.ts";
import { addressActions, noteHandedOver, readdressAll } from "./recipients.ts";

/** Brings the store in line with the file, whose saving may also have cured whatever kept someone out of reach. */
export async function enrolPeople(tx: Tx, config: Config): Promise<void> {
  const listed = audienceOf(config).map(({ id }) => id);
  await tx.db
    .insertInto("people")
    .values(listed.map((id) => ({ id, digestHandledAt: tx.now })))
    .onConflict((row) => row.column("id").doUpdateSet(PRESENT))
    .execute();
  await tx.db
    .deleteFrom("messages")
    .where("person", "not in", listed)
    .where((eb) => eb("state", "!=", "sent").or("kind", "=", "home"))
    .execute();
  await giveBack(tx, listed);
  await passOn(tx, config);
}

const PRESENT = { absence: null, absentSince: null, absenceCause: null };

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
  if (numUpdatedRows > 0n) await readdressAll(tx);
}

export async function notePresent(tx: Tx, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await tx.db.updateTable("people").set(PRESENT).where("id", "in", ids).execute();
  await giveBack(tx, ids);
}

async function giveBack(tx: Tx, ids: string[]): Promise<void> {
  const away = await tx.db
    .selectFrom("letters")
    .innerJoin("runs", "runs.id", "runId")
    .select(["letters.id", "owner", "person"])
    .where("readAt", "is", null)
    .where("owner", "in", ids)
    .whereRef("owner", "!=", "person")
    .execute();
  for (const { id, owner, person } of away) {
    await tx.db.updateTable("letters").set({ person: owner, digestId: null }).where("id", "=", id).execute();
    for (const either of [owner, person]) await refreshHome(tx, either);
  }
  await readdressAll(tx);
}

/** Puts whatever is new in the right hands. Comes before any planning. */
export async function passOn(tx: Tx, config: Config): Promise<void> {
  const known = await tx.db.selectFrom("people").select(["id", "absence"]).execute();
  const directory: Directory = {
    config,
    absent: new Set(known.flatMap(({ id, absence }) => (absence ? id : []))),
  };
  await addressActions(tx, directory);

  const admin = standIn(directory);
  for (const { id } of known.filter((person) => !isReachable(directory, person.id))) {
    if (isChannel(id)) {
      await tx.db
        .updateTable("letters")
        .set({ channel: null })
        .where("channel", "=", id)
        .where("digestId", "is", null)
        .execute();
    } else if (admin) await handOver(tx, id, admin);
  }
}

async function handOver(tx: Tx, from: string, to: string): Promise<void> {
  await tx.db
    .updateTable("notices")
    .set({ person: to })
    .where("digestId", "is", null)
    .where("person", "=", from)
    .execute();
  const { numUpdatedRows } = await tx.db
    .updateTable("letters")
    .set({ person: to, digestId: null })
    .where("person", "=", from)
    .where("readAt", "is", null)
    .where("channel", "is", null)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) return;
  await refreshHome(tx, to);
  await noteHandedOver(tx, from, to);
}
