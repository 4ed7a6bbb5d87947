// Keeping the message of a decision as guidance. This is the only way in which guidance is made, so all of it is
// what a run's owner wrote.

import type { Actor } from "../runs/audit.ts";
import { addGuidance, presentGuidance, whyNoRoom } from "../runs/guidance.ts";
import { skillOfRun } from "../runs/runs.ts";
import { newId } from "../store/numbering.ts";
import type { Db, Tx } from "../store/store.ts";
import type { ActionRow, RunRow } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";

/** The decision has not been made, and could be without `remember`. */
export class CannotRemember extends Refusal {}

/** Undefined if this person's decision on this Action may become guidance. */
export async function whyNotTeachable(
  db: Db,
  run: RunRow,
  { kind }: Pick<ActionRow, "kind">,
  person: string,
): Promise<Phrase | undefined> {
  if (run.source === "client") return phrase("guidanceNeedsSkill", run.skill);
  if (person !== run.owner) return phrase("onlyOwnerGuides", run.owner);
  if (kind !== "approval" && kind !== "question") return phrase("guidanceNeedsCall");
  return (await skillOfRun(db, run)).steps ? phrase("guidanceNeedsModel", run.skill) : undefined;
}

export async function refusalToRemember(
  { db, secrets }: Pick<Tx, "db" | "secrets">,
  run: RunRow,
  action: ActionRow,
  { person }: Actor,
  message = "",
): Promise<CannotRemember | undefined> {
  const text = secrets.mask(message.trim());
  const fault =
    (await whyNotTeachable(db, run, action, person)) ??
    (text
      ? whyNoRoom(await presentGuidance(db, person, run.skill), run.skill, text)
      : phrase("emptyGuidance"));
  const code = person === run.owner ? "invalid" : "forbidden";
  return fault === undefined
    ? undefined
    : new CannotRemember(code, phrase("both", phrase("nothingDecided"), fault));
}

export async function rememberMessage(
  tx: Tx,
  { id: runId, owner, skill }: RunRow,
  action: ActionRow,
  actor: Actor,
  message: string,
): Promise<void> {
  const id = await newId(tx, "guidance");
  const piece = {
    id,
    owner,
    skill,
    text: tx.secrets.mask(message),
    tool: action.tool ?? "",
    createdAt: tx.now,
  };
  await addGuidance(tx, piece, actor, { runId, actionId: action.id });
}
