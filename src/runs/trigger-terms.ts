// Remembers each trigger's terms, so that its runs keep them if it is renamed or removed.

import { sql } from "kysely";
import type { FormerTrigger, Trigger, TriggerTerms } from "../config/config.ts";
import { teamNameIn } from "../config/teams.ts";
import { groupsByKey } from "../lib/collections.ts";
import { sha256 } from "../lib/hash.ts";
import { giveWay } from "../lib/slices.ts";
import type { Db, Tx } from "../store/store.ts";
import { type DutyRow, fromJson, type KnownTriggerRow, type RunRow, toJson } from "../store/tables/index.ts";

/** `listed` are the triggers of the file that has just come into force. */
export async function rememberTriggers({ db }: Tx, listed: Trigger[]): Promise<void> {
  const rows = await db.selectFrom("knownTriggers").selectAll().where("isListed", "=", 1).execute();
  const before = new Map(rows.map((row) => [row.name, row]));
  const names = new Set(listed.map(({ name }) => name));
  const present = listed.map(toRow);
  const added = present.filter(({ name }) => !before.has(name));
  const removed = rows.filter(({ name }) => !names.has(name));

  const [addedAlike, removedAlike] = [groupsByKey(added, likenessOf), groupsByKey(removed, likenessOf)];
  for (const gone of removed) {
    await giveWay();
    // It is a new name for the same trigger only where nothing else could be meant.
    const [successor, rival] = addedAlike.get(likenessOf(gone)) ?? [];
    const isRenamed = successor && !rival && removedAlike.get(likenessOf(gone))?.length === 1;
    await db
      .updateTable("knownTriggers")
      .set({ isListed: 0, renamedTo: isRenamed ? successor.name : null })
      .where("name", "=", gone.name)
      .execute();
  }
  for (const row of present) {
    await giveWay();
    const known = before.get(row.name);
    if (
      known &&
      likenessOf(known) === likenessOf(row) &&
      known.terms === row.terms &&
      known.approvers === row.approvers
    )
      continue;
    await db
      .insertInto("knownTriggers")
      .values(row)
      .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
      .execute();
  }
}

/** Were a skill in common enough, a new trigger's approvers could decide what another's runs have left waiting. */
function likenessOf({ skill, owner, sourceHash }: KnownTriggerRow): string {
  return JSON.stringify([skill, owner, sourceHash]);
}

function toRow(trigger: Trigger): KnownTriggerRow {
  const { name, skill, owner, approvers, webhook, mail } = trigger;
  const { escalateAfter, expireAfter, vars, redact, dedupe, cron, deliver, report } = trigger;
  const sourceHash = sha256(
    JSON.stringify([cron ?? trigger.at, webhook?.secret, mail?.host, mail?.user, mail?.folder]),
  );
  const terms = { escalateAfter, expireAfter, vars, redact, dedupe, cron, deliver, report } satisfies Omit<
    TriggerTerms,
    "approvers"
  >;
  return {
    name,
    skill,
    owner,
    sourceHash,
    terms: toJson(terms),
    approvers: toJson(approvers),
    isListed: 1,
    renamedTo: null,
  };
}

export async function formerTriggers(db: Db): Promise<Map<string, FormerTrigger>> {
  const rows = await db.selectFrom("knownTriggers").selectAll().where("isListed", "=", 0).execute();
  return new Map(
    rows.map(({ name, owner, terms, approvers, renamedTo }) => [
      name,
      { terms: { ...fromJson(terms), approvers: fromJson(approvers), rota: teamNameIn(owner) }, renamedTo },
    ]),
  );
}

/** Who is on duty in the rota that owns this trigger, if one does. For work that has the store, and no configuration. */
export async function dutyOfTrigger(db: Db, trigger: string | null): Promise<DutyRow | undefined> {
  if (trigger === null) return undefined;
  return triggersOfRotas(db).selectAll("duties").where("name", "=", trigger).executeTakeFirst();
}

export function triggersOnDutyFor(db: Db, person: string) {
  return triggersOfRotas(db).select("name").where("person", "=", person);
}

export function triggersOfRotas(db: Db) {
  return db
    .selectFrom("knownTriggers")
    .innerJoin("duties", (join) => join.on("owner", "=", sql<string>`'@' || rota`));
}

/** Under whose name a run's work is remembered from one run to the next: its trigger's `@rota`, or else its owner. */
export async function lastingOwnerOf(db: Db, run: Pick<RunRow, "owner" | "trigger">): Promise<string> {
  const duty = await dutyOfTrigger(db, run.trigger);
  return duty ? `@${duty.rota}` : run.owner;
}
