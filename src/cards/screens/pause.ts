// What says that an admin has paused Intray, and the form that pauses it.

import type { AdminPause } from "../../runs/pauses.ts";
import type { Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import { visible } from "../layout/values.ts";
import { moment } from "../layout/wording.ts";
import type { Block, Button, Card, Form } from "../seam/card.ts";

export const REASON_FIELD = "f0";

function whoAndSince({ person, since, reason }: AdminPause, timezone: string, words: Words): string {
  return words.phrases.pausedSince(person, moment(since, timezone, words), visible(reason ?? ""));
}

/** Who paused it and since when, and what that means for whoever approves or starts something. */
export function pauseNotice(pause: AdminPause, timezone: string, words: Words): string {
  return words.letter.sentences([whoAndSince(pause, timezone, words), words.phrases.untilResumed()]);
}

export function withPauseNotice(card: Card, pause: AdminPause, timezone: string, words: Words): Card {
  const notice: Block = { kind: "text", spans: [{ text: `⏸ ${pauseNotice(pause, timezone, words)}` }] };
  return { ...card, blocks: [notice, ...card.blocks] };
}

export function resumeButton({ since }: AdminPause, words: Words): Button {
  return button(words.phrases.resumeButton(), "end-pause", since);
}

/** The answer to whoever paused it. */
export function pausedCard(
  { pause, wasPaused, callsInFlight }: { pause: AdminPause; wasPaused: boolean; callsInFlight: number },
  timezone: string,
  words: Words,
): Card {
  const { phrases } = words;
  const lines = [
    words.letter.sentences([
      ...(wasPaused ? [phrases.wasPausedAlready()] : []),
      whoAndSince(pause, timezone, words),
    ]),
    phrases.whatPauseStops(),
    phrases.callsInFlight(callsInFlight),
  ];
  return {
    title: phrases.isPausedTitle(),
    tone: "medium",
    summary: phrases.isPausedTitle(),
    blocks: [
      ...lines.map((text): Block => ({ kind: "text", spans: [{ text }] })),
      { kind: "buttons", buttons: [resumeButton(pause, words)] },
    ],
  };
}

export function pauseForm({ phrases }: Words): Form {
  return {
    title: phrases.pauseButton(),
    intro: [{ kind: "text", spans: [{ text: phrases.whatPauseStops() }] }],
    fields: [
      {
        id: REASON_FIELD,
        label: phrases.pauseReason(),
        hint: phrases.pauseReasonHint(),
        kind: "text",
        required: false,
        value: "",
        multiline: false,
      },
    ],
    submit: button(phrases.pauseButton(), "pause", "", "danger"),
  };
}

/** What `resume` has ended, and what it has not. */
export function resumedText(
  { ended, remains, runs }: { ended: string | null; remains: string | null; runs: number },
  words: Words,
): string {
  const { phrases } = words;
  return words.letter.sentences(
    [
      ended === "admin" ? phrases.resumedWith(runs) : "",
      ended === "restore" && !remains ? words.status.resumed : "",
      ended === "restore" && remains ? phrases.restorePauseEnded() : "",
      ended ? "" : remains ? phrases.thatPauseIsOver() : phrases.nothingPaused(),
      remains === "admin" ? phrases.adminPauseRemains() : "",
      remains === "restore" ? phrases.restorePauseRemains() : "",
    ].filter(Boolean),
  );
}
