// What a button does.

import { isTickable } from "../cards/action.ts";
import type { Reply } from "../cards/adapter.ts";
import { followUpForm, messageForm, snoozeForm } from "../cards/forms.ts";
import type { Intent } from "../cards/intent.ts";
import { maskArgs } from "../cards/mask.ts";
import { unreadCard } from "../cards/pending.ts";
import { questionIn } from "../cards/question.ts";
import { LARGEST_ROOM, MOST_ROWS } from "../cards/room.ts";
import { settingsForm } from "../cards/settings.ts";
import { unreadBox } from "../inbox/boxes.ts";
import { decide } from "../inbox/decisions.ts";
import { type Draft, getDraft } from "../inbox/drafts.ts";
import { type LetterChoice, markRead } from "../inbox/letters.ts";
import { enqueueAskedFor } from "../store/outbox.ts";
import { phrase, say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { review } from "./access.ts";
import { followUp, openPicker, skillToContinue } from "./conversation.ts";
import { openHandForm } from "./deferring.ts";
import { askForDigest, cancel, rate, resume, retry, runAgain } from "./operations.ts";
import { changeSchedule, currentSchedules, openScheduleForm } from "./schedules.ts";
import { openAwayForm, resetSettings, returned } from "./settings.ts";
import { editFormFor, showInFull, showTrust, waitingAction } from "./showing.ts";
import { lowerTrust, undoTrust } from "./trust.ts";
import { done, notice, type Visit } from "./visit.ts";

export async function pressed(visit: Visit, intent: Intent, ticked: string[]): Promise<Reply> {
  const { deps, person, actor, words } = visit;
  const { verb, subject } = intent;
  switch (verb) {
    case "approve":
    case "happened":
    case "rerun":
    case "stop":
      await decide(deps, subject, { type: verb }, actor);
      return done(words.commands.decided(verb));
    case "approve-ticked":
      return approveTicked(visit, ticked);
    case "edit": {
      const { form } = editFormFor(visit, await waitingAction(visit, subject));
      return form ? { kind: "form", form } : notice(words.form.nothingToEdit);
    }
    case "reject":
    case "respond": {
      const action = await waitingAction(visit, subject);
      if (!action.cap) return { kind: "form", form: messageForm(action, verb, words) };
      // There is no model to give a reason to.
      await decide(deps, subject, { type: verb }, actor);
      return done(words.commands.decided(verb));
    }
    case "choose": {
      const [id = "", option] = subject.split(".");
      const message = questionIn(await waitingAction(visit, id))?.options[Number(option)];
      await decide(deps, id, { type: "respond", message }, actor);
      return done(words.commands.decided("respond"));
    }
    case "snooze":
      return { kind: "form", form: snoozeForm(await waitingAction(visit, subject), words) };
    case "hand":
      return openHandForm(visit, await waitingAction(visit, subject));
    case "useful":
    case "useless":
      await rate(deps, person.id, subject, verb === "useful");
      return done(words.letter.rated(verb === "useful"));
    case "retry":
      return done(words.commands.retried(await retry(deps, person, actor, subject)));
    case "run-again": {
      const { skill, id } = await runAgain(deps, person, actor, subject);
      return done(words.commands.started(skill, id));
    }
    case "trust":
      return showTrust(visit, intent, "view");
    case "undo":
      await undoTrust(deps, person, subject);
      return notice(words.trust.undone);
    case "lower":
      return notice(words.trust.lowered(words.risk[await lowerTrust(deps, person, subject)]));
    case "schedules":
      return { kind: "card", card: currentSchedules(visit, intent.page) };
    case "add-schedule":
      return openScheduleForm(visit);
    case "pause-schedule":
      return changeSchedule(visit, "pause", subject);
    case "resume-schedule":
      return changeSchedule(visit, "resume", subject);
    case "remove-schedule":
      return changeSchedule(visit, "remove", subject);
    case "settings":
      return { kind: "form", form: settingsForm(person, words) };
    case "reset":
      return resetSettings(visit);
    case "away":
      return openAwayForm(visit);
    case "back":
      return returned(visit);
    case "reject-with":
    case "respond-with": {
      const [id, draft] = await withDraft(visit, subject);
      const type = verb === "reject-with" ? "reject" : "respond";
      await decide(deps, id, { type, message: draft.text }, actor);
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
    case "resume":
      await resume(deps, person, visit.actor);
      return done(visit.words.status.resumed);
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
      return done(words.commands.cancelled(await cancel(deps, person, actor, subject)));
    case "pick":
      return openPicker(visit, subject ? await getDraft(deps.store.db, person.id, subject) : undefined);
    case "inbox":
      return sendInbox(visit);
    case "digest":
      return sendDigest(visit);
  }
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

/** Each is decided alone, by its id, so one that has closed in the meantime spoils nothing for the rest. */
async function approveTicked(visit: Visit, ticked: string[]): Promise<Reply> {
  const { deps, actor, words } = visit;
  if (ticked.length === 0) return notice(words.commands.tickFirst);
  const refusals: string[] = [];
  for (const id of ticked.slice(0, MOST_ROWS)) {
    try {
      const action = await waitingAction(visit, id);
      if (!isTickable(maskArgs(action, deps.secrets), LARGEST_ROOM, words))
        throw new Refusal("invalid", phrase("notInBulk"));
      await decide(deps, id, { type: "approve" }, actor, { bulk: true });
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
