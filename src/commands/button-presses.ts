// What a button does.

import { followUpForm, messageForm, snoozeForm } from "../cards/forms/forms.ts";
import { decisionReply } from "../cards/layout/approvals.ts";
import { type Intent, idsIn } from "../cards/layout/intent.ts";
import { maskArgs } from "../cards/layout/mask.ts";
import { unreadCard } from "../cards/screens/pending.ts";
import { questionIn } from "../cards/screens/question.ts";
import { settingsForm } from "../cards/screens/settings.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import { unreadBox } from "../inbox/boxes.ts";
import { type Draft, getDraft } from "../inbox/drafts.ts";
import type { LetterChoice } from "../inbox/letters.ts";
import { declineApplicant } from "../operations/access.ts";
import { acknowledgeMessage } from "../operations/acknowledging.ts";
import { readOpenAction } from "../operations/actions.ts";
import { decideAction } from "../operations/decisions.ts";
import { continueThread, skillToContinue } from "../operations/follow-ups.ts";
import { markLettersRead, rateOwnLetter } from "../operations/letters.ts";
import { retryAll } from "../operations/retry-all.ts";
import { cancel, retry, runAgain } from "../operations/runs.ts";
import { resetSettings, setBack } from "../operations/settings.ts";
import { getRun } from "../runs/runs.ts";
import { openAdmitForm, showApplicant } from "./access.ts";
import { type CommandContext, done, textReply } from "./context.ts";
import { openPicker } from "./conversation.ts";
import { markListRead, showRestOfDigest } from "./digest.ts";
import { offerToRemember, pressRemoveGuidance, pressRestoreGuidance, turnGuidancePage } from "./guidance.ts";
import { replyToNudge, replyToWithdraw } from "./held-up.ts";
import { showOlderHistory } from "./history.ts";
import { pressLogin, pressLogout } from "./logins.ts";
import { pressShiftButton } from "./oncall.ts";
import { openPauseForm, resumeIntray } from "./pausing.ts";
import { retriedText } from "./retried.ts";
import { startReview } from "./review.ts";
import {
  currentSchedules,
  openScheduleForm,
  pressRestoreSchedule,
  pressScheduleButton,
} from "./schedules.ts";
import { currentSettings, openAwayForm } from "./settings.ts";
import { editFormFor, sendDigest, sendInbox, showInFull } from "./showing.ts";
import { openHandForm } from "./snooze-and-hand-forms.ts";
import { approveTicked, openRejection, tickAll, tickMessage } from "./ticks.ts";
import { pressLower, pressUndoTrust, showTrust } from "./trust.ts";
import { openTrialPicker } from "./trying.ts";

export async function handlePress(ctx: CommandContext, intent: Intent, ticked: string[]): Promise<Reply> {
  const { deps, person, actor, words } = ctx;
  const { verb, subject } = intent;
  switch (verb) {
    case "approve":
    case "happened":
    case "not-happened":
    case "rerun":
    case "stop":
      return done(decisionReply(await decideAction(deps, actor, subject, { type: verb }), words));
    case "approve-ticked":
      return approveTicked(ctx, ticked, subject);
    case "tick-all":
      return tickAll(ctx, idsIn(subject));
    case "tick-message":
      return tickMessage(ctx, subject);
    case "reject-ticked":
      return ticked.length > 0 ? openRejection(ctx, ticked) : textReply(words.list.tickFirst);
    case "the-rest":
    case "turn-down":
      return openRejection(
        ctx,
        idsIn(subject).filter((id) => !ticked.includes(id)),
      );
    case "review-message":
    case "review-waiting":
      return startReview(ctx, subject);
    // Neither does anything to an Action. The Review around them goes on, or ends.
    case "skip":
    case "leave":
      return done("");
    case "edit": {
      const action = await readOpenAction(deps, actor, subject);
      const { form } = editFormFor(ctx, action);
      return form ? offerToRemember(ctx, form, [action]) : textReply(words.form.nothingToEdit);
    }
    case "reject":
    case "respond": {
      const action = maskArgs(await readOpenAction(deps, actor, subject), deps.secrets);
      if (action.kind !== "cap")
        return offerToRemember(ctx, messageForm(action, verb, words), verb === "reject" ? [action] : []);
      // There is no model to give a reason to.
      await decideAction(deps, actor, subject, { type: verb });
      return done(words.commands.decided(verb));
    }
    case "choose": {
      const [id = "", option] = subject.split(".");
      const message = questionIn(await readOpenAction(deps, actor, id))?.options[Number(option)];
      await decideAction(deps, actor, id, { type: "respond", message });
      return done(words.commands.decided("respond"));
    }
    case "snooze":
      return {
        kind: "form",
        form: snoozeForm(maskArgs(await readOpenAction(deps, actor, subject), deps.secrets), words),
      };
    case "hand":
      return openHandForm(ctx, subject);
    case "nudge":
      return replyToNudge(ctx, subject);
    case "withdraw":
      return replyToWithdraw(ctx, subject);
    case "useful":
    case "useless":
      await rateOwnLetter(deps, actor, subject, verb === "useful");
      return done(words.letter.rated(verb === "useful"));
    case "retry":
      return done(words.commands.retried(await retry(deps, actor, subject)));
    case "retry-all":
      return textReply(retriedText(await retryAll(deps, actor, subject), words));
    case "run-again": {
      const { run, isUnderWay } = await runAgain(deps, actor, subject);
      return isUnderWay
        ? done(words.commands.started(run.skill, run.id))
        : textReply(words.commands.ranAgainAlready(run.id));
    }
    case "trust":
      return showTrust(ctx, intent, "view");
    case "guidance":
      return turnGuidancePage(ctx, intent);
    case "remove-guidance":
      return pressRemoveGuidance(ctx, subject);
    case "restore-guidance":
      return pressRestoreGuidance(ctx, subject);
    case "undo":
      return pressUndoTrust(ctx, subject);
    case "lower":
      return pressLower(ctx, subject);
    case "schedules":
      return { kind: "card", card: currentSchedules(ctx, intent.page) };
    case "add-schedule":
      return openScheduleForm(ctx);
    case "run-schedule":
      return pressScheduleButton(ctx, "run", subject);
    case "try-schedule":
      return pressScheduleButton(ctx, "try", subject);
    case "try":
      return openTrialPicker(ctx);
    case "pause-schedule":
      return pressScheduleButton(ctx, "pause", subject);
    case "resume-schedule":
      return pressScheduleButton(ctx, "resume", subject);
    case "remove-schedule":
      return pressScheduleButton(ctx, "remove", subject);
    case "restore-schedule":
      return pressRestoreSchedule(ctx, subject);
    case "take-shift":
      return pressShiftButton(ctx, "take", subject);
    case "give-back-shift":
      return pressShiftButton(ctx, "give-back", subject);
    case "settings":
      return { kind: "form", form: settingsForm(person, words) };
    case "reset":
      await resetSettings(deps, actor);
      return { kind: "card", card: await currentSettings(ctx) };
    case "away":
      return openAwayForm(ctx);
    case "back":
      await setBack(deps, actor);
      return textReply(words.settings.returned);
    case "reject-with":
    case "respond-with": {
      const [id, draft] = await withDraft(ctx, subject);
      const type = verb === "reject-with" ? "reject" : "respond";
      await decideAction(deps, actor, id, { type, message: draft.text, enclosed: draft.origin.enclosed });
      return textReply(words.commands.decided(type, id));
    }
    case "continue-with": {
      const [threadId, { text, origin }] = await withDraft(ctx, subject);
      return done(
        words.offer.sent(
          await continueThread(deps, actor, { threadId, text, origin, requestKey: `draft:${subject}` }),
        ),
      );
    }
    case "continue":
      await skillToContinue(deps, actor, subject);
      return {
        kind: "form",
        form: followUpForm(await getRun(deps.store.db, subject), subject, words),
      };
    case "review":
      return showApplicant(ctx, subject);
    case "admit":
      return openAdmitForm(ctx, subject);
    case "decline":
      await declineApplicant(deps, actor, subject);
      return textReply(words.access.declined);
    case "pause":
      return openPauseForm(ctx);
    case "end-pause":
      return resumeIntray(ctx, { kind: "admin", since: Number(subject) });
    case "resume":
      return resumeIntray(ctx, { kind: "restore" });
    case "show":
    case "open":
      return showInFull(ctx, intent, "view");
    case "read":
      return read(ctx, { id: subject });
    case "read-digest":
      return read(ctx, { digestId: subject });
    case "digest-rest":
      return showRestOfDigest(ctx, intent);
    case "read-listed":
      return markListRead(ctx, subject);
    case "take":
      return (await acknowledgeMessage(deps, actor, subject))
        ? done(words.digest.takenBy(person.id))
        : textReply(words.digest.noLongerEscalates);
    case "read-up-to":
      return read(ctx, { upToSeq: Number(subject) || 0 });
    case "history":
      return showOlderHistory(ctx, subject);
    case "unread": {
      const page = await unreadBox(deps, {
        person: person.id,
        limit: 20,
        cursor: Number(subject) || undefined,
      });
      return { kind: "card", card: unreadCard(page, subject === "", words) };
    }
    case "cancel":
      return done(words.commands.cancelled(await cancel(deps, actor, subject)));
    case "pick":
      return openPicker(ctx, subject ? await getDraft(deps.store.db, person.id, subject) : undefined);
    case "login":
      return pressLogin(ctx, subject);
    case "logout":
      return pressLogout(ctx, subject);
    case "inbox":
      return sendInbox(ctx);
    case "digest":
      return sendDigest(ctx);
  }
}

async function withDraft(
  { deps, person }: CommandContext,
  subject: string,
): Promise<[id: string, draft: Draft]> {
  const [id = "", draftId = ""] = subject.split(".");
  return [id, await getDraft(deps.store.db, person.id, draftId)];
}

async function read({ deps, actor, words }: CommandContext, choice: LetterChoice): Promise<Reply> {
  const marked = await markLettersRead(deps, actor, choice);
  return done(words.commands.markedRead(marked));
}
