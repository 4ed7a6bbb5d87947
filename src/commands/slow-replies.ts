// Replies that wait on another machine. Slack and Feishu give up on an answer after three seconds.

import { randomUUID } from "node:crypto";
import { maskCard } from "../cards/layout/mask.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import type { Card } from "../cards/seam/card.ts";
import { waitAtMost } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import { say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type CommandContext, textReply } from "./context.ts";

/** Leaves time for the journey, and for Slack to open a form. */
const ANSWER_WITHIN_MS = 1_500;

/** The message that follows in the person's direct chat. */
interface LateCards {
  done(reply: Reply): Card;
  failed(why: string): Card;
}

/** The reply of `work` if it comes in time. Otherwise `meanwhile`, and the outcome follows as a message. */
export async function replyNowOrLater(
  { deps, person, platform, adapter, words }: CommandContext,
  work: Promise<Reply>,
  meanwhile: string,
  late: LateCards,
): Promise<Reply> {
  const address = platform === "local" ? undefined : person[platform];
  if (!address) return work;
  let isDone = false;
  const watched = work.finally(() => {
    isDone = true;
  });
  await waitAtMost(deps.clock, ANSWER_WITHIN_MS, watched);
  if (isDone) return work;

  work
    .then(late.done, (error) => {
      if (error instanceof Refusal) return late.failed(say(error.phrase, words));
      deps.log.error({ err: error, platform }, "An interaction failed");
      return late.failed(words.commands.ownError);
    })
    .then((card) =>
      adapter.post(address, { ...maskCard(card, deps.secrets), locale: words.locale }, randomUUID()),
    )
    .catch((error) => deps.log.warn({ platform }, `A late answer could not be sent: ${messageOf(error)}`));
  return textReply(meanwhile);
}
