// Handling text that is not a command: a reply under a message, or a plain message to the bot.

import { maskArgs } from "../cards/layout/mask.ts";
import { fitCard } from "../cards/layout/room.ts";
import { type DraftChoices, draftCard } from "../cards/screens/draft.ts";
import { skillPicker } from "../cards/screens/skills.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import { type Draft, keepDraft } from "../inbox/drafts.ts";
import { recipientsOfAction } from "../inbox/recipients.ts";
import type { RepliedTo } from "../inbox/replies.ts";
import type { ActionView } from "../inbox/views.ts";
import { requireDecider } from "../operations/decisions.ts";
import { continueThread } from "../operations/follow-ups.ts";
import { readySkillsOf } from "../operations/permissions.ts";
import type { Origin } from "../runs/enclosed.ts";
import { say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type CommandContext, done, textReply } from "./context.ts";
import { giveToDefaultSkill, talkUnderCards, whyNotDefaultSkill } from "./talking.ts";

export interface TypedMessage {
  text: string;
  requestKey: string;
  canOpenForm: boolean;
  origin: Origin;
}

/** A reply never decides an Action. It continues a thread only if nothing waits and just one thread can be meant. */
export async function handleReply(
  ctx: CommandContext,
  repliedTo: RepliedTo,
  message: TypedMessage,
): Promise<Reply> {
  const { deps, actor, words } = ctx;
  const waiting = await actionsAskedOfPerson(ctx, repliedTo.waiting);
  if (waiting.length > 0) {
    const answered = await talkUnderCards(ctx, waiting, message, repliedTo.under);
    if (answered) return answered;
    const masked = waiting.map((action) => maskArgs(action, deps.secrets));
    return offerChoices(ctx, message, {
      lead: words.offer.notDecided,
      waiting: masked,
      letters: repliedTo.letters,
    });
  }
  if (repliedTo.waiting[0] && repliedTo.letters.length === 0)
    await requireDecider(deps.store, repliedTo.waiting[0].id, actor);

  const [threadId, ...others] = repliedTo.threadIds;
  if (!threadId || others.length > 0) {
    if (repliedTo.letters.length === 0) return handlePlainMessage(ctx, message);
    return offerChoices(ctx, message, {
      lead: words.offer.whichLetter,
      waiting: [],
      letters: repliedTo.letters,
    });
  }
  try {
    return done(
      words.offer.sent(
        await continueThread(deps, actor, {
          threadId,
          text: message.text,
          requestKey: message.requestKey,
          under: repliedTo.under,
          origin: message.origin,
        }),
      ),
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return offerPicker(ctx, message, say(error.phrase, words));
  }
}

/** `lead` is for the picker, if the message goes there. */
export async function handlePlainMessage(
  ctx: CommandContext,
  message: TypedMessage,
  lead?: string,
): Promise<Reply> {
  return (
    (await giveToDefaultSkill(ctx, message)) ?? offerPicker(ctx, message, lead ?? whyNotDefaultSkill(ctx))
  );
}

export async function offerPicker(ctx: CommandContext, message: TypedMessage, lead?: string): Promise<Reply> {
  const { deps, person, words } = ctx;
  const { text, canOpenForm, origin } = message;
  if (!canOpenForm)
    return offerChoices(ctx, message, { lead: lead ?? words.offer.whichSkill, waiting: [], letters: [] });
  return openPicker(ctx, await deps.store.write((tx) => keepDraft(tx, person.id, text, origin)), lead);
}

export function openPicker(
  { deps, actor, adapter, words }: CommandContext,
  draft?: Draft,
  lead?: string,
): Reply {
  const ready = readySkillsOf(deps, actor);
  if (ready.length === 0) return textReply(words.commands.noSkillReady);
  return {
    kind: "form",
    form: skillPicker({ ready, draft, lead, maxInputLength: adapter.maxInputLength }, words),
  };
}

async function offerChoices(
  { deps, person, adapter, words }: CommandContext,
  { text, origin }: TypedMessage,
  choices: Omit<DraftChoices, "draft">,
): Promise<Reply> {
  const draft = await deps.store.write((tx) => keepDraft(tx, person.id, text, origin));
  const shown = { ...draft, text: deps.secrets.mask(text) };
  return {
    kind: "card",
    card: fitCard((room) => draftCard({ ...choices, draft: shown }, room, words), adapter, "message"),
  };
}

async function actionsAskedOfPerson(
  { deps, person }: CommandContext,
  actions: ActionView[],
): Promise<ActionView[]> {
  const theirs: ActionView[] = [];
  for (const action of actions) {
    const recipients = await recipientsOfAction(deps.store.db, action.id);
    if (recipients.some((recipient) => recipient.person === person.id)) theirs.push(action);
  }
  return theirs;
}
