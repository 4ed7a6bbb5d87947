// Where a model answers text that is no command. Each of these gives undefined if none can.

import { maskArgs } from "../cards/layout/mask.ts";
import { fitCard } from "../cards/layout/room.ts";
import { agreementCard, approveButtonOf } from "../cards/screens/agreement.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import { CONCIERGE, PICKER } from "../config/config.ts";
import { type ActionView, asReadBy } from "../inbox/views.ts";
import { askAboutActions } from "../operations/card-questions.ts";
import { type RunRequest, runSkill } from "../operations/runs.ts";
import { say } from "../words/phrase.ts";
import { type CommandContext, done } from "./context.ts";
import { kindOfReply } from "./reply-kinds.ts";

type Message = Omit<RunRequest, "skill" | "input"> & { text: string; requestKey: string };

/** Starts the skill that `chat.default` names. */
export async function giveToDefaultSkill(
  { deps, actor, words }: CommandContext,
  { text, ...request }: Message,
): Promise<Reply | undefined> {
  const skill = deps.config().chat.default ?? CONCIERGE;
  if (skill === PICKER || deps.catalogue.faultOf(skill, { owner: actor.person })) return undefined;
  return done(words.commands.started(skill, await runSkill(deps, actor, { ...request, skill, input: text })));
}

/** Why a skill that the operator chose did not take the message, if that is something to mend. */
export function whyNotDefaultSkill({ deps, actor, words }: CommandContext): string | undefined {
  const skill = deps.config().chat.default;
  if (!skill || skill === PICKER || !deps.catalogue.isFor({ owner: actor.person }, skill)) return undefined;
  const fault = deps.catalogue.faultOf(skill, { owner: actor.person });
  return fault && say(fault, words);
}

/** A question is answered, and agreement is offered the button. Neither decides anything. */
export async function talkUnderCards(
  { deps, actor, adapter, words }: CommandContext,
  waiting: ActionView[],
  { text, requestKey, origin }: Message,
  under: string | undefined,
): Promise<Reply | undefined> {
  const kind = kindOfReply(text);
  // Where the agent has asked something, any reply may be the answer, so that has to be offered too.
  const mayBeAnswer = waiting.some((action) => action.kind === "question");
  if (kind === "question") {
    const actionIds = waiting.map(({ id }) => id);
    const run = await askAboutActions(deps, actor, { actionIds, text, requestKey, under, origin });
    return run && !mayBeAnswer ? done(words.offer.sent(run)) : undefined;
  }
  const approvable = waiting
    .map((action) => maskArgs(asReadBy(action, actor.person), deps.secrets))
    .filter((action) => approveButtonOf(action, words));
  if (kind !== "agreement" || mayBeAnswer || approvable.length === 0) return undefined;
  return {
    kind: "card",
    card: fitCard((room) => agreementCard(approvable, room, words), adapter, "message"),
  };
}
