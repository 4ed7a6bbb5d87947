// What a button does.

import { decisionButtons, fullActionCard } from "../cards/action.ts";
import type { Reply, Surface } from "../cards/adapter.ts";
import type { Button, Card } from "../cards/card.ts";
import { EditForm } from "../cards/edit-form.ts";
import { followUpForm, messageForm } from "../cards/forms.ts";
import { button, type Intent } from "../cards/intent.ts";
import { fullLetterCard } from "../cards/letter.ts";
import { maskArgs } from "../cards/mask.ts";
import { pageOf } from "../cards/pages.ts";
import { unreadCard } from "../cards/pending.ts";
import { LARGEST_ROOM, MOST_ROWS } from "../cards/room.ts";
import { argumentBlocks } from "../cards/values.ts";
import { getAction } from "../inbox/actions.ts";
import { unreadBox } from "../inbox/boxes.ts";
import { decide, requireDecider, requireOpen } from "../inbox/decisions.ts";
import { type Draft, getDraft } from "../inbox/drafts.ts";
import { type LetterChoice, markRead } from "../inbox/letters.ts";
import { type ActionView, getActionView, getRunView } from "../inbox/views.ts";
import { enqueueAskedFor } from "../store/outbox.ts";
import { fromJson } from "../store/tables.ts";
import { phrase, say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { review } from "./access.ts";
import { followUp, openPicker, skillToContinue } from "./conversation.ts";
import { askForDigest, cancel, readLetter } from "./operations.ts";
import { done, notice, type Visit } from "./visit.ts";

export async function pressed(visit: Visit, intent: Intent, ticked: string[]): Promise<Reply> {
  const { deps, person, actor, words } = visit;
  const { verb, subject } = intent;
  switch (verb) {
    case "approve":
    case "happened":
    case "rerun":
    case "stop":
      await decide(deps.store, subject, { type: verb }, actor);
      return done(words.commands.decided(verb));
    case "approve-ticked":
      return approveTicked(visit, ticked);
    case "edit": {
      const { form } = editFormFor(visit, await waitingAction(visit, subject));
      return form ? { kind: "form", form } : notice(words.form.nothingToEdit);
    }
    case "reject":
    case "respond":
      return { kind: "form", form: messageForm(await waitingAction(visit, subject), verb, words) };
    case "reject-with":
    case "respond-with": {
      const [id, draft] = await withDraft(visit, subject);
      const type = verb === "reject-with" ? "reject" : "respond";
      await decide(deps.store, id, { type, message: draft.text }, actor);
      return notice(words.commands.decided(type, id));
    }
    case "continue-with": {
      const [threadId, { text }] = await withDraft(visit, subject);
      return done(
        words.offer.sent(await followUp(visit, threadId, { text, requestKey: `draft:${subject}` })),
      );
    }
    case "continue":
      return { kind: "form", form: followUpForm((await skillToContinue(visit, subject)).id, subject, words) };
    case "review":
    case "admit":
    case "decline":
      return review(visit, verb, subject);
    case "show":
    case "open":
      return showInFull(visit, intent, "view");
    case "read":
      return read(visit, { id: subject });
    case "read-digest":
      return read(visit, { digestId: subject });
    case "read-up-to":
      return read(visit, { upToSeq: Number(subject) || 0 });
    case "unread": {
      const page = await unreadBox(deps.store.db, {
        person: person.id,
        limit: 20,
        cursor: Number(subject) || undefined,
      });
      return { kind: "card", card: unreadCard(page, subject === "", words) };
    }
    case "cancel":
      return done(words.commands.cancelled(await cancel(deps, person, subject)));
    case "pick":
      return openPicker(visit, subject ? await getDraft(deps.store.db, person.id, subject) : undefined);
    case "inbox":
      return sendInbox(visit);
    case "digest":
      return sendDigest(visit);
  }
}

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
    return page(fullActionCard(action, words), decisionButtons(action, words));
  }
  const view = await getRunView(deps.store.db, (await readLetter(deps, person.id, subject)).runId);
  return page(fullLetterCard(view, words, deps.secrets), await replyButton(visit, view.run.threadId));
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

async function withDraft({ deps, person }: Visit, subject: string): Promise<[id: string, draft: Draft]> {
  const [id = "", draftId = ""] = subject.split(".");
  return [id, await getDraft(deps.store.db, person.id, draftId)];
}

export async function sendInbox({ deps, person, words }: Visit): Promise<Reply> {
  await deps.store.write((tx) => enqueueAskedFor(tx, person.id, "pending"));
  return done(words.commands.listSent);
}

export async function sendDigest({ deps, person, words }: Visit): Promise<Reply> {
  if (await askForDigest(deps, person.id)) return done(words.commands.digestSent);
  return notice(words.commands.noDigest);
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

/** Each is decided alone, by its id, so one that has closed in the meantime spoils nothing for the rest. */
async function approveTicked({ deps, actor, words }: Visit, ticked: string[]): Promise<Reply> {
  if (ticked.length === 0) return notice(words.commands.tickFirst);
  const refusals: string[] = [];
  for (const id of ticked.slice(0, MOST_ROWS)) {
    try {
      const action = await getAction(deps.store.db, id);
      if (!argumentBlocks(fromJson(deps.secrets.maskJson(action.args)), LARGEST_ROOM.row, words).whole) {
        throw new Refusal("invalid", phrase("notInBulk"));
      }
      await decide(deps.store, id, { type: "approve" }, actor, { bulk: true });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(`${id}: ${say(error.phrase, words)}`);
    }
  }
  const approved = words.commands.approvedSome(Math.min(ticked.length, MOST_ROWS) - refusals.length);
  return refusals.length === 0 ? done(approved) : notice([approved, ...refusals].join("\n"));
}

async function read({ deps, person, words }: Visit, choice: LetterChoice): Promise<Reply> {
  const marked = await deps.store.write((tx) => markRead(tx, person.id, choice));
  return done(words.commands.markedRead(marked));
}
