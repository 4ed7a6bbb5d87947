// Trying a skill from chat.

import { trialPicker } from "../cards/screens/skills.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import { nearest } from "../lib/nearest.ts";
import { readySkillsOf, skillsOf } from "../operations/permissions.ts";
import { trySkill } from "../operations/trials.ts";
import { Refusal } from "../words/refusal.ts";
import { type CommandContext, done, textReply } from "./context.ts";
import { handlePlainMessage, type TypedMessage } from "./conversation.ts";

export async function handleTry(
  ctx: CommandContext,
  { skill, input }: { skill: string; input: string },
  message: TypedMessage,
): Promise<Reply> {
  const { deps, actor, words } = ctx;
  if (!skill) return message.canOpenForm ? openTrialPicker(ctx) : textReply(words.trial.usage);
  try {
    const id = await trySkill(deps, actor, {
      skill,
      input,
      requestKey: message.requestKey,
      origin: message.origin,
    });
    return done(words.trial.started(skill, id));
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "not_found")) throw error;
    // A mistyped name is refused with a guess. "Try again tomorrow" is no command at all.
    const ids = skillsOf(deps, actor).map(({ id }) => id);
    if (nearest(skill, ids) !== undefined) throw error;
    return handlePlainMessage(ctx, message);
  }
}

export function openTrialPicker({ deps, actor, adapter, words }: CommandContext): Reply {
  const ready = readySkillsOf(deps, actor);
  if (ready.length === 0) return textReply(words.commands.noSkillReady);
  return { kind: "form", form: trialPicker({ ready, maxInputLength: adapter.maxInputLength }, words) };
}
