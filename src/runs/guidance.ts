// Guidance: the standing instructions that a person has given a skill, and which of them a run was given.

import { recordActivity } from "../store/activity.ts";
import type { Db, Tx } from "../store/store.ts";
import type { GuidanceRow, RunRow } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { type Actor, audit } from "./audit.ts";

/** For one skill and owner. All of it goes into every request to the model. */
export const GUIDANCE_LIMITS = { pieces: 20, characters: 500 };

export type Guidance = Pick<GuidanceRow, "id" | "owner" | "skill" | "text" | "tool" | "createdAt">;

function guidanceOf(db: Db, owner: string) {
  return (
    db
      .selectFrom("guidance")
      .select(["id", "owner", "skill", "text", "tool", "createdAt"])
      .where("owner", "=", owner)
      .orderBy("skill")
      // A piece that is put back returns to its place.
      .orderBy(({ selectFrom }) =>
        selectFrom("guidance as first")
          .select(({ fn }) => fn.min("first.seq").as("seq"))
          .whereRef("first.owner", "=", "guidance.owner")
          .whereRef("first.id", "=", "guidance.id"),
      )
  );
}

/** What a run that started now would be given, oldest first. Without `skill`, that of all the owner's skills. */
export function presentGuidance(db: Db, owner: string, skill?: string): Promise<Guidance[]> {
  const all = guidanceOf(db, owner).where("removedSeq", "is", null);
  return (skill === undefined ? all : all.where("skill", "=", skill)).execute();
}

/** What was in force when the run was queued, whatever has been added or removed since. */
export function guidanceOfRun(
  db: Db,
  { owner, skill, seq }: Pick<RunRow, "owner" | "skill" | "seq">,
): Promise<Guidance[]> {
  return guidanceOf(db, owner)
    .where("skill", "=", skill)
    .where("seq", "<", seq)
    .where((eb) => eb("removedSeq", "is", null).or("removedSeq", ">", seq))
    .execute();
}

/** Whether or not it has been removed. */
export function findGuidance(db: Db, owner: string, id: string): Promise<Guidance | undefined> {
  return guidanceOf(db, owner).where("id", "=", id).executeTakeFirst();
}

/** Why this text cannot join what a skill has. Words that are there already take no room. */
export function whyNoRoom(present: Guidance[], skill: string, text: string): Phrase | undefined {
  const { pieces, characters } = GUIDANCE_LIMITS;
  const { length } = [...text];
  if (length > characters) return phrase("guidanceTooLong", characters, length);
  const isFull = present.length >= pieces && !present.some((piece) => piece.text === text);
  return isFull ? phrase("guidanceFull", skill, pieces) : undefined;
}

/** Does nothing if the skill has these words already. The caller has asked `whyNoRoom`. */
export async function addGuidance(
  tx: Tx,
  piece: Guidance,
  actor: Actor,
  from?: { runId: string; actionId: string },
): Promise<void> {
  const { id, owner, skill, text } = piece;
  if ((await presentGuidance(tx.db, owner, skill)).some((other) => other.text === text)) return;
  const seq = await recordActivity(tx, "guidance.added", { person: owner, skill, guidanceId: id });
  await tx.db
    .insertInto("guidance")
    .values({ ...piece, seq, removedSeq: null })
    .execute();
  await audit(tx, "guidance", { ...about(piece, actor), ...from, detail: `Added ${id}: ${text}` });
}

/** Does nothing if it has been removed already. */
export async function removeGuidance(tx: Tx, piece: Guidance, actor: Actor): Promise<void> {
  const { id, owner, skill, text } = piece;
  if (!(await presentGuidance(tx.db, owner, skill)).some((other) => other.id === id)) return;
  const removedSeq = await recordActivity(tx, "guidance.removed", { person: owner, skill, guidanceId: id });
  await tx.db
    .updateTable("guidance")
    .set({ removedSeq })
    .where((eb) => eb.and({ owner, id }))
    .where("removedSeq", "is", null)
    .execute();
  await audit(tx, "guidance", { ...about(piece, actor), detail: `Removed ${id}: ${text}` });
}

function about({ owner, skill }: Guidance, { person, via }: Actor) {
  return { onBehalfOf: owner, skill, by: person, via };
}
