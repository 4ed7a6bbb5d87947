// Gives each stored person the key that intray.yaml has for them, so that everywhere else a key means one person.

import { sql } from "kysely";
import { giveWay } from "../lib/slices.ts";
import { audit } from "../runs/audit.ts";
import { moveMemberSchedules } from "../runs/member-schedules.ts";
import { moveWatches } from "../runs/watches.ts";
import { refreshOpenCards } from "../store/outbox.ts";
import { moveToKey } from "../store/person-keys.ts";
import { markForIndexing } from "../store/run-index.ts";
import type { Tx } from "../store/store.ts";
import { EVERYWHERE, type FormerKeyRow, type PersonRow } from "../store/tables/people.ts";
import { notesNaming } from "../tools/memory/folder.ts";

export interface Roster {
  /** The keys in the file. */
  keys: string[];
  known: PersonRow[];
  /** Who each key in the file is, unless they are new. */
  matches: Map<string, PersonRow>;
  /** Whom each key that is or was in use meant before this file. */
  meanings: Map<string, string>;
}

/** Returns the new key of each person who has one, by their old key. */
export async function renamePeople(tx: Tx, memory: string, roster: Roster): Promise<Map<string, string>> {
  const { keys, known, matches, meanings } = roster;
  for (const key of keys) {
    const earlier = meanings.get(key);
    if (earlier !== undefined && earlier !== matches.get(key)?.id) await keepNotes(tx, memory, key, earlier);
  }

  const moves = new Map([...matches].flatMap(([key, { id }]) => (id === key ? [] : [[id, key] as const])));
  for (const [from, to] of moves) {
    await giveWay();
    await audit(tx, "access", { detail: `${from} is now called ${to}.` });
    await addFormerKey(tx, { key: from, note: EVERYWHERE, person: from });
  }
  const listed = new Set(keys);
  for (const { id, leftAt } of known) {
    if (!listed.has(id) || matches.get(id)?.id === id || moves.has(id)) continue;
    const setAside = keyForLeaver(id, leftAt || tx.now, known);
    moves.set(id, setAside);
    await audit(tx, "access", { detail: `${id} is now another person. The earlier one is ${setAside}.` });
  }
  await tx.db.deleteFrom("formerKeys").where("note", "=", EVERYWHERE).where("key", "in", keys).execute();

  // In two steps, since one person may take the key that another gives up.
  for (const from of moves.keys()) await move(tx, from, `${from} (moving)`);
  for (const [from, to] of moves) await move(tx, `${from} (moving)`, to);
  // One of these may be on its way, drawn for the old key.
  for (const to of moves.values()) await refreshOpenCards(tx, to, tx.now);
  return moves;
}

async function move(tx: Tx, from: string, to: string): Promise<void> {
  await giveWay();
  await moveWatches(tx, from, to);
  await moveMemberSchedules(tx, from, to);
  await moveToKey(tx, from, to);
  await markForIndexing(
    tx,
    sql`owner = ${to} or id in (select "runId" from actions where "decidedBy" = ${to})`,
  );
}

/** No key in the file can hold a space. */
function keyForLeaver(id: string, leftAt: number, known: PersonRow[]): string {
  const day = new Date(leftAt).toISOString().slice(0, 10);
  for (let count = 1; ; count++) {
    const key = `${id} (left ${day}${count > 1 ? ` #${count}` : ""})`;
    if (!known.some((other) => other.id === key)) return key;
  }
}

/** The key is passing to someone else. The notes that name it so far were written for the person who had it. */
async function keepNotes(tx: Tx, memory: string, key: string, person: string): Promise<void> {
  for (const note of notesNaming(memory, key)) await addFormerKey(tx, { key, note, person });
}

async function addFormerKey({ db }: Tx, row: FormerKeyRow): Promise<void> {
  await db
    .insertInto("formerKeys")
    .values(row)
    .onConflict((same) => same.doNothing())
    .execute();
}
