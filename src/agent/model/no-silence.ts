// A person who has just written to Intray is answered, even if the model has nothing to say.
import { CONCIERGE } from "../../config/config.ts";
import { CARD_QUESTION } from "../../runs/card-question.ts";
import { START_SKILL_REF } from "../../tools/builtin-refs.ts";
import { WORDS } from "../../words/phrase.ts";
import type { Situation } from "../proposal.ts";

/** Undefined where silence will do. */
export function inPlaceOfSilence({ run, history, locale }: Situation): string | undefined {
  const { cannotTell, greeting, nothingToAdd } = WORDS[locale].concierge;
  if (run.skill === CARD_QUESTION) return cannotTell;
  if (run.skill !== CONCIERGE || run.source !== "command") return undefined;
  const calls = history.flatMap((turn) => turn.calls);
  // The skill that it started will answer.
  if (calls.some(({ tool, state }) => tool === START_SKILL_REF && state === "done")) return undefined;
  return calls.length === 0 && run.id === run.threadId ? greeting : nothingToAdd;
}
