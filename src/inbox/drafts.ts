// Keeps what a person typed until they say what it is for. The text is too long to carry in a button.

import { DAY } from "../lib/clock.ts";
import type { Origin } from "../runs/enclosed.ts";
import { checkInput } from "../runs/start.ts";
import { newId } from "../store/numbering.ts";
import type { Db, Tx } from "../store/store.ts";
import { fromJson, toJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";

const KEPT_MS = 30 * DAY;

export interface Draft {
  id: string;
  text: string;
  origin: Origin;
}

export async function keepDraft(tx: Tx, person: string, text: string, origin: Origin = {}): Promise<Draft> {
  checkInput(text);
  const id = await newId(tx, "drafts");
  const enclosed = origin.enclosed && toJson(origin.enclosed);
  await tx.db
    .insertInto("drafts")
    .values({ id, person, text, enclosed, askedIn: origin.askedIn, createdAt: tx.now })
    .execute();
  return { id, text, origin };
}

export async function deleteOldDrafts({ db, now }: Tx): Promise<void> {
  await db
    .deleteFrom("drafts")
    .where("createdAt", "<", now - KEPT_MS)
    .execute();
}

export async function getDraft(db: Db, person: string, id: string): Promise<Draft> {
  const draft = await db
    .selectFrom("drafts")
    .select(["text", "enclosed", "askedIn"])
    .where("id", "=", id)
    .where("person", "=", person)
    .executeTakeFirst();
  if (!draft) throw new Refusal("not_found", phrase("draftGone"));
  const enclosed = draft.enclosed ? fromJson(draft.enclosed) : undefined;
  return { id, text: draft.text, origin: { askedIn: draft.askedIn ?? undefined, enclosed } };
}
