// Listing a person's own guidance, removing a piece, and putting it back. A decision adds it (gate/remember.ts).

import { refusalToRemember, whyNotTeachable } from "../gate/remember.ts";
import { clip } from "../lib/text.ts";
import type { Actor } from "../runs/audit.ts";
import {
  addGuidance,
  findGuidance,
  type Guidance,
  presentGuidance,
  removeGuidance,
  whyNoRoom,
} from "../runs/guidance.ts";
import { getRun } from "../runs/runs.ts";
import type { Db } from "../store/store.ts";
import type { ActionRow } from "../store/tables/index.ts";
import { phrase, withGuess } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { OperationDeps } from "./deps.ts";
import { skillsOf } from "./permissions.ts";

/** It includes what was given to a skill that is now broken or gone, so that this can still be removed. */
export async function listGuidance(deps: OperationDeps, actor: Actor, skill?: string): Promise<Guidance[]> {
  const all = await presentGuidance(deps.store.db, actor.person);
  const shown = all.map((piece) => ({ ...piece, text: deps.secrets.mask(piece.text) }));
  if (skill === undefined) return shown;
  const known = [...all.map((piece) => piece.skill), ...skillsOf(deps, actor).map(({ id }) => id)];
  const id = [skill, skill.toLowerCase()].find((name) => known.includes(name));
  if (!id) throw new Refusal("not_found", withGuess(phrase("noSuchSkill", clip(skill, 64)), skill, known));
  return shown.filter((piece) => piece.skill === id);
}

export function forgetGuidance({ store }: OperationDeps, actor: Actor, id: string): Promise<Guidance> {
  return store.write(async (tx) => {
    const piece = await requireOwn(tx.db, actor, id);
    await removeGuidance(tx, piece, actor);
    return { ...piece, text: tx.secrets.mask(piece.text) };
  });
}

export function restoreGuidance({ store }: OperationDeps, actor: Actor, id: string): Promise<Guidance> {
  return store.write(async (tx) => {
    const piece = await requireOwn(tx.db, actor, id);
    const fault = whyNoRoom(await presentGuidance(tx.db, piece.owner, piece.skill), piece.skill, piece.text);
    if (fault) throw new Refusal("invalid", fault);
    await addGuidance(tx, piece, actor);
    return { ...piece, text: tx.secrets.mask(piece.text) };
  });
}

/** Those of the Actions whose decision by this person may become guidance. */
export async function teachableAmong<Action extends ActionRow>(
  { store: { db } }: OperationDeps,
  actor: Actor,
  actions: Action[],
): Promise<Action[]> {
  const teachable: Action[] = [];
  for (const action of actions)
    if (!(await whyNotTeachable(db, await getRun(db, action.runId), action, actor.person)))
      teachable.push(action);
  return teachable;
}

/** Throws CannotRemember unless the message can be kept for each Action, so that none is decided if one would fail. */
export async function requireRoomForGuidance(
  { store: { db }, secrets }: OperationDeps,
  actor: Actor,
  actions: ActionRow[],
  message: string,
): Promise<void> {
  for (const action of actions) {
    const run = await getRun(db, action.runId);
    const refusal = await refusalToRemember({ db, secrets }, run, action, actor, message);
    if (refusal) throw refusal;
  }
}

async function requireOwn(db: Db, { person }: Actor, id: string): Promise<Guidance> {
  const piece = await findGuidance(db, person, id);
  if (!piece) throw new Refusal("not_found", phrase("noSuchGuidance", clip(id, 40)));
  return piece;
}
