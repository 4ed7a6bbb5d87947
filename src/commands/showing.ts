import { actionButtons, fullActionCard } from "../cards/action.ts";
import type { Reply, Surface } from "../cards/adapter.ts";
import type { Button, Card } from "../cards/card.ts";
import { EditForm } from "../cards/edit-form.ts";
import { button, type Intent } from "../cards/intent.ts";
import { fullLetterCard, letterButtons } from "../cards/letter.ts";
import { maskArgs } from "../cards/mask.ts";
import { pageOf } from "../cards/pages.ts";
import { trustCard } from "../cards/trust.ts";
import { sendAttachments } from "../inbox/attachments.ts";
import { requireDecider, requireOpen } from "../inbox/decisions.ts";
import { type ActionView, getActionView, getRunView } from "../inbox/views.ts";
import { Refusal } from "../words/refusal.ts";
import { skillToContinue } from "./conversation.ts";
import { readLetter } from "./operations.ts";
import { trustLines } from "./trust.ts";
import type { Visit } from "./visit.ts";

/** A page of an Action (`show`) or of a letter (`open`). */
export async function showInFull(visit: Visit, intent: Intent, surface: Surface): Promise<Reply> {
  const { deps, person, adapter, words } = visit;
  const { verb, subject } = intent;
  const page = (card: Card, buttons: Button[]): Reply => ({
    kind: "card",
    card: pageOf(card, intent, adapter, words, buttons, surface),
    subject,
  });
  if (verb === "show") {
    const action = maskArgs(await ownAction(visit, subject), deps.secrets);
    return page(fullActionCard(action, words), actionButtons(action, words));
  }
  const view = await getRunView(deps.store.db, (await readLetter(deps, person.id, subject)).runId);
  const letter = fullLetterCard(view, words, deps.secrets);
  if (view.attachments.length > 0 && adapter.files) {
    const parcel = { runId: view.run.id, person: person.id, under: null };
    if (intent.page === 0) await deps.store.write((tx) => sendAttachments(tx, parcel));
    letter.blocks.push({ kind: "note", text: words.files.sentToYou });
  }
  return page(letter, [
    ...(view.letter?.person === person.id ? letterButtons(view, words) : []),
    ...(await replyButton(visit, view.run.threadId)),
  ]);
}

export async function showTrust(
  { deps, person, adapter, words }: Visit,
  intent: Intent,
  surface: Surface,
): Promise<Reply> {
  const card = trustCard(await trustLines(deps, person, intent.subject), deps.clock.now(), words);
  return { kind: "card", card: pageOf(card, intent, adapter, words, [], surface) };
}

/** None where it would only be refused. */
export function replyButton(
  visit: Pick<Visit, "deps" | "person" | "words">,
  threadId: string,
): Promise<Button[]> {
  return skillToContinue(visit, threadId).then(
    () => [button(visit.words.buttons.reply, "continue", threadId)],
    (error) => (error instanceof Refusal ? [] : Promise.reject(error)),
  );
}

export function editFormFor({ deps, adapter, words }: Visit, action: ActionView): EditForm {
  return new EditForm(action, { maxInputLength: adapter.maxInputLength, secrets: deps.secrets, words });
}

export async function waitingAction(visit: Visit, id: string): Promise<ActionView> {
  const action = await ownAction(visit, id);
  requireOpen(action);
  return action;
}

async function ownAction({ deps, actor }: Visit, id: string): Promise<ActionView> {
  await requireDecider(deps.store, id, actor);
  return getActionView(deps.store.db, id);
}
