// What submitting a form does.

import { MESSAGE_FIELD } from "../cards/forms/forms.ts";
import { REMEMBER_FIELD } from "../cards/forms/remember.ts";
import { decisionReply } from "../cards/layout/approvals.ts";
import { type Intent, idsIn } from "../cards/layout/intent.ts";
import { REASON_FIELD } from "../cards/screens/pause.ts";
import { PICKER_FIELDS } from "../cards/screens/skills.ts";
import type { Reply, SentFile } from "../cards/seam/adapter.ts";
import type { FormValues } from "../cards/seam/card.ts";
import { getDraft } from "../inbox/drafts.ts";
import { readOpenAction } from "../operations/actions.ts";
import { decideAction } from "../operations/decisions.ts";
import { continueThread } from "../operations/follow-ups.ts";
import { runSkill } from "../operations/runs.ts";
import { trySkill } from "../operations/trials.ts";
import { splitPaths, withPaths } from "../runs/received-files.ts";
import { say } from "../words/phrase.ts";
import { submitAdmitForm } from "./access.ts";
import { type CommandContext, done, textReply } from "./context.ts";
import { asFormErrors } from "./form-errors.ts";
import { guidanceErrors, withRemembered } from "./guidance.ts";
import { submitLoginForm } from "./logins.ts";
import { pauseIntray } from "./pausing.ts";
import { receiveFiles } from "./receive-files.ts";
import { submitScheduleForm } from "./schedules.ts";
import { submitAwayForm, submitSettingsForm } from "./settings.ts";
import { editFormFor } from "./showing.ts";
import { submitHandForm, submitSnoozeForm } from "./snooze-and-hand-forms.ts";
import { rejectSeveral } from "./ticks.ts";

export async function handleSubmit(
  ctx: CommandContext,
  { verb, subject }: Intent,
  values: FormValues,
  requestKey: string,
  files: SentFile[] = [],
): Promise<Reply> {
  const { deps, actor, words } = ctx;
  const text = (id: string): string => String(values[id] ?? "").replaceAll("\r\n", "\n");
  const remember = values[REMEMBER_FIELD] === true;
  switch (verb) {
    case "edit": {
      const action = await readOpenAction(deps, actor, subject);
      const form = editFormFor(ctx, action);
      const { [MESSAGE_FIELD]: _message, [REMEMBER_FIELD]: _remember, ...ofArguments } = values;
      const entered = form.read(ofArguments);
      if ("errors" in entered) return { kind: "errors", errors: entered.errors };
      const edit = { type: verb, args: entered.args, message: text(MESSAGE_FIELD) };
      return decideAction(deps, actor, subject, edit, { remember }).then(
        (decided) => done(withRemembered(decisionReply(decided, words), remember ? [action] : [], words)),
        asFormErrors((refusal) => guidanceErrors(refusal, words) ?? form.place(refusal.faults)),
      );
    }
    case "reject":
    case "respond": {
      const taught = remember ? [await readOpenAction(deps, actor, subject)] : [];
      return decideAction(
        deps,
        actor,
        subject,
        { type: verb, message: text(MESSAGE_FIELD) },
        { remember },
      ).then(
        () => done(withRemembered(words.commands.decided(verb), taught, words)),
        asFormErrors((refusal) =>
          refusal.code === "invalid" ? { [MESSAGE_FIELD]: say(refusal.phrase, words) } : undefined,
        ),
      );
    }
    case "turn-down":
      return rejectSeveral(ctx, idsIn(subject), text(MESSAGE_FIELD), remember).catch(
        asFormErrors((refusal) => guidanceErrors(refusal, words)),
      );
    case "pick":
    case "try": {
      const [start, started] =
        verb === "try" ? [trySkill, words.trial.started] : [runSkill, words.commands.started];
      const skill = text(PICKER_FIELDS.skill);
      const kept = subject ? await getDraft(deps.store.db, actor.person, subject) : undefined;
      const draft = splitPaths(kept?.text ?? "");
      // A draft that is too long for an input is not sent back with the form, and nor are its files.
      const typed = PICKER_FIELDS.input in values ? text(PICKER_FIELDS.input).trim() : draft.text;
      const input = withPaths(typed, [...draft.paths, ...(await receiveFiles(ctx, files, requestKey))]);
      return start(deps, actor, { skill, input, requestKey, origin: kept?.origin }).then(
        (id) => done(started(skill, id)),
        asFormErrors((refusal) => ({
          [refusal.code === "too_large" ? PICKER_FIELDS.input : PICKER_FIELDS.skill]: say(
            refusal.phrase,
            words,
          ),
        })),
      );
    }
    case "continue": {
      const message = text(MESSAGE_FIELD).trim();
      if (!message) return { kind: "errors", errors: { [MESSAGE_FIELD]: words.phrases.required() } };
      return done(
        words.offer.sent(await continueThread(deps, actor, { threadId: subject, text: message, requestKey })),
      );
    }
    case "snooze":
      return submitSnoozeForm(ctx, subject, text(MESSAGE_FIELD));
    case "hand":
      return submitHandForm(ctx, subject, text(MESSAGE_FIELD).trim());
    case "add-schedule":
      return submitScheduleForm(ctx, values);
    case "settings":
      return submitSettingsForm(ctx, subject, values);
    case "pause":
      return pauseIntray(ctx, text(REASON_FIELD));
    case "away":
      return submitAwayForm(ctx, values);
    case "login":
      return submitLoginForm(ctx, subject, values);
    case "admit":
      return submitAdmitForm(ctx, subject, values);
    default:
      return textReply(words.commands.unknownButton);
  }
}
