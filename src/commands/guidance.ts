// Guidance in chat: the list with its buttons, and the box on a decision's form.

import { MESSAGE_FIELD } from "../cards/forms/forms.ts";
import { withRememberBox } from "../cards/forms/remember.ts";
import { type Intent, subjectFor } from "../cards/layout/intent.ts";
import { pageOf } from "../cards/layout/pages.ts";
import { brief } from "../cards/layout/wording.ts";
import { guidanceCard, removedCard } from "../cards/screens/guidance.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import type { Form } from "../cards/seam/card.ts";
import { CannotRemember } from "../gate/remember.ts";
import type { ActionView } from "../inbox/views.ts";
import { forgetGuidance, listGuidance, restoreGuidance, teachableAmong } from "../operations/guidance.ts";
import { say, type Words } from "../words/phrase.ts";
import type { Refusal } from "../words/refusal.ts";
import { type CommandContext, textReply } from "./context.ts";

export async function showGuidance(
  { deps, actor, adapter, words }: CommandContext,
  skill: string | undefined,
): Promise<Reply> {
  const pieces = await listGuidance(deps, actor, skill);
  const subject = skill && pieces[0] ? subjectFor(pieces[0].skill) : "";
  const intent: Intent = { verb: "guidance", subject, page: 0 };
  return { kind: "card", card: pageOf(guidanceCard(pieces, words), intent, adapter, words, [], "message") };
}

/** The intent's subject names one skill, or is empty for all. */
export async function turnGuidancePage(
  { deps, actor, adapter, words }: CommandContext,
  intent: Intent,
): Promise<Reply> {
  const all = await listGuidance(deps, actor);
  const pieces = all.filter(({ skill }) => !intent.subject || subjectFor(skill) === intent.subject);
  return { kind: "card", card: pageOf(guidanceCard(pieces, words), intent, adapter, words, [], "view") };
}

export async function pressRemoveGuidance(
  { deps, actor, words }: CommandContext,
  id: string,
): Promise<Reply> {
  return { kind: "card", card: removedCard(await forgetGuidance(deps, actor, id), words) };
}

export async function pressRestoreGuidance(
  { deps, actor, words }: CommandContext,
  id: string,
): Promise<Reply> {
  const { skill, text } = await restoreGuidance(deps, actor, id);
  return textReply(words.phrases.guidanceRestored(skill, brief(text, 200)));
}

/** The form that decides these Actions, with *Remember this* if the person may teach the skill of any of them. */
export async function offerToRemember(
  { deps, actor, words }: CommandContext,
  form: Form,
  actions: ActionView[],
): Promise<Reply> {
  const skills = skillsIn(await teachableAmong(deps, actor, actions), words);
  return { kind: "form", form: skills ? withRememberBox(form, skills, words) : form };
}

/** `taught` has the Actions whose decisions were remembered. */
export function withRemembered(outcome: string, taught: ActionView[], words: Words): string {
  if (taught.length === 0) return outcome;
  return words.letter.sentences([outcome, words.phrases.remembered(skillsIn(taught, words))]);
}

/** Keeps the form open, so that the person loses none of their words. */
export function guidanceErrors(refusal: Refusal, words: Words): Record<string, string> | undefined {
  return refusal instanceof CannotRemember ? { [MESSAGE_FIELD]: say(refusal.phrase, words) } : undefined;
}

function skillsIn(actions: ActionView[], words: Words): string {
  return [...new Set(actions.map(({ skill }) => skill))].join(words.listSeparator);
}
