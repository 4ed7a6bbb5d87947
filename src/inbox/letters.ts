// Writing a letter, and marking it read or useful.

import type { Config } from "../config/config.ts";
import { personInCharge } from "../config/duty.ts";
import { clip } from "../lib/text.ts";
import { splitNeedsYou } from "../policy/needs-you.ts";
import { IS_PRIVATE } from "../runs/private-runs.ts";
import { getRun } from "../runs/runs.ts";
import { recordActivity } from "../store/activity.ts";
import { newId } from "../store/numbering.ts";
import { refreshHome, refreshMessage, refreshMessageOfRun, replan } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import { type LetterRow, type RunRow, toJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { acknowledgeRun } from "./acknowledging.ts";
import { replaceEarlierLetters } from "./letter-topics.ts";

/** It goes to whoever is in charge of the run, unless it may hold what only the run's owner may read. */
export async function writeLetter(tx: Tx, config: Config, run: RunRow, links: string[]): Promise<void> {
  const inCharge = personInCharge(config, run);
  const person = inCharge === run.owner || (await isPrivate(tx.db, run.id)) ? run.owner : inCharge;
  const id = await newId(tx, "letters");
  const seq = await recordActivity(tx, "letter.written", { runId: run.id, person, letterId: id });
  const ended = await getRun(tx.db, run.id);
  const topic = await replaceEarlierLetters(tx, ended, id, person);
  await tx.db
    .insertInto("letters")
    .values({
      id,
      seq,
      runId: run.id,
      person,
      writtenTo: person === run.owner ? null : person,
      channel: run.channel,
      urgent: run.urgent,
      links: toJson(links),
      needsYou: ended.status === "done" && splitNeedsYou(ended.text ?? "").needsYou ? 1 : 0,
      topic,
      leftOut: 0,
      carried: 0,
      createdAt: tx.now,
    })
    .execute();
  if (run.urgent) await replan(tx, person, run.channel);
  // Its reader may be unreachable, in which case routing passes the letter on.
  else tx.wake("attention");
  await refreshHome(tx, person);
}

export async function getLetter(db: Db, id: string): Promise<LetterRow> {
  const letter = await db.selectFrom("letters").selectAll().where("id", "=", id).executeTakeFirst();
  if (!letter) throw new Refusal("not_found", phrase("noSuchLetter", clip(id, 40)));
  return letter;
}

export function letterOfRun(db: Db, runId: string): Promise<LetterRow | undefined> {
  return db.selectFrom("letters").selectAll().where("runId", "=", runId).executeTakeFirst();
}

/** Whether what the run says may be for its owner alone. */
export async function isPrivate(db: Db, id: string): Promise<boolean> {
  const runs = db.selectFrom("runs").select("id").where("id", "=", id);
  return !!(await runs.where(IS_PRIVATE).executeTakeFirst());
}

/** A letter that arrived after the choice was shown is never included. */
export type LetterChoice =
  | { id: string }
  /** Those that a digest shows. */
  | { digestId: string }
  /** Those of a list, which showed so many. */
  | { fromSeq: number; toSeq: number; shown: number }
  | { upToSeq: number };

/**
 * Marks letters as read, with those that they replace. That also acknowledges their urgent runs. Returns how many
 * were unread.
 */
export async function markRead(tx: Tx, person: string, choice: LetterChoice): Promise<number> {
  const unread = tx.db.selectFrom("letters").where("person", "=", person).where("readAt", "is", null);
  const chosen = unread.select("id").where((eb) => {
    if ("upToSeq" in choice) return eb("seq", "<=", choice.upToSeq);
    if ("fromSeq" in choice) return eb.between("seq", choice.fromSeq, choice.toSeq);
    return eb.and("digestId" in choice ? { ...choice, leftOut: 0 } : choice);
  });
  // The list was a search, or older letters have been passed on to its reader since.
  if ("shown" in choice && (await chosen.limit(choice.shown + 1).execute()).length > choice.shown)
    throw new Refusal("closed", phrase("listHasChanged"));
  const read = await tx.db
    .updateTable("letters")
    .set({ readAt: tx.now })
    .where("id", "in", chosen.union(unread.select("id").where("replacedBy", "in", chosen)))
    .returning(["id", "runId", "digestId", "urgent"])
    .execute();
  if (read.length === 0) return 0;
  await recordActivity(tx, "letter.read", { person, letterIds: read.map(({ id }) => id) });
  for (const digestId of new Set(read.map((letter) => letter.digestId))) {
    if (digestId) await refreshMessage(tx, digestId);
  }
  for (const { runId, urgent } of read) {
    await refreshMessageOfRun(tx, runId, "answer");
    if (urgent) await acknowledgeRun(tx, runId, person);
  }
  await refreshHome(tx, person);
  return read.length;
}

/** Whoever rates a letter has read it. */
export async function rateLetter(
  tx: Tx,
  { id, person, runId, digestId }: LetterRow,
  useful: boolean,
): Promise<void> {
  await tx.db
    .updateTable("letters")
    .set({ useful: useful ? 1 : 0 })
    .where("id", "=", id)
    .execute();
  await markRead(tx, person, { id });
  if (digestId) await refreshMessage(tx, digestId);
  await refreshMessageOfRun(tx, runId, "answer");
}
