// An owner's calls that wait for other people: who has each and since when, with Nudge and Withdraw.

import {
  type HeldUp,
  type HeldUpAction,
  type Holder,
  isNudgeOnItsWay,
  peopleHoldingUp,
} from "../../inbox/held-up.ts";
import type { Outlook } from "../../inbox/views.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { listOfPeople } from "../../words/people-list.ts";
import { say, type Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import { maskArgs } from "../layout/mask.ts";
import { skillTitle, timeFrom } from "../layout/wording.ts";
import type { Block, Card } from "../seam/card.ts";
import { headingOf } from "./action-heading.ts";

type Clock = Pick<Outlook, "now" | "timezone">;

/** With its secrets masked, and the clock by which its reader tells the time. */
export type ShownHeldUp = HeldUp & Clock;

export function showHeldUp({ first, count }: HeldUp, clock: Clock, secrets: Secrets): ShownHeldUp {
  return { ...clock, count, first: first.map((action) => maskArgs(action, secrets)) };
}

/** They go last, so that nothing above them moves as they come and go. */
export function withHeldUp(card: Card, heldUp: ShownHeldUp, most: number, words: Words): Card {
  if (heldUp.count === 0) return card;
  const heading: Block[] = [{ kind: "divider" }, { kind: "heading", text: words.phrases.waitingForOthers() }];
  return { ...card, blocks: [...card.blocks, ...heading, ...heldUpBlocks(heldUp, most, words)] };
}

export function heldUpBlocks(heldUp: ShownHeldUp, most: number, words: Words): Block[] {
  const shown = heldUp.first.slice(0, most);
  const more = heldUp.count - shown.length;
  return [
    ...shown.flatMap((action) => blocksOf(action, heldUp, words)),
    ...(more > 0 ? [{ kind: "note", text: words.phrases.moreHeldUp(more) } satisfies Block] : []),
  ];
}

/** For a notification. */
export function heldUpInShort(action: HeldUpAction, words: Words): string {
  return words.phrases.callWaitsFor(
    skillTitle(action, words),
    say(listOfPeople(peopleHoldingUp([action])), words),
  );
}

function nudgeButtons({ id, kind }: HeldUpAction, { phrases }: Words): Block {
  const hasCall = kind === "approval" || kind === "question";
  return {
    kind: "buttons",
    buttons: [
      button(phrases.nudgeButton(), "nudge", id),
      ...(hasCall ? [button(phrases.withdrawButton(), "withdraw", id, "danger")] : []),
    ],
  };
}

function blocksOf(action: HeldUpAction, heldUp: ShownHeldUp, words: Words): Block[] {
  const { expireAt, holders, id } = action;
  const lines = holders.map((holder) => `\n${holderLine(holder, heldUp, words)}`);
  const expires = expireAt && words.card.expires(timeFrom(heldUp, expireAt, words));
  return [
    {
      kind: "text",
      spans: [{ text: headingOf(action, words, heldUp.first), bold: true }, { text: lines.join("") }],
    },
    nudgeButtons(action, words),
    { kind: "note", text: [skillTitle(action, words), expires, id].filter(Boolean).join(" · ") },
  ];
}

function holderLine(holder: Holder, clock: Clock, words: Words): string {
  const { phrases } = words;
  const { person, since, toldAt, snoozedUntil, awayUntil, absence, remindedAt } = holder;
  const time = (at: number): string => timeFrom(clock, at, words);
  const state = [
    toldAt === null ? phrases.holderUntold() : phrases.holderTold(time(toldAt)),
    absence && phrases.holderUnreachable(),
    awayUntil && phrases.holderAway(time(awayUntil)),
    snoozedUntil && phrases.holderSnoozed(time(snoozedUntil)),
    isNudgeOnItsWay(holder) && phrases.holderNudgeWaits(),
    remindedAt && phrases.holderReminded(time(remindedAt)),
  ].filter((part) => typeof part === "string");
  return phrases.holderSince(
    person,
    time(since),
    state.reduce((all, next) => phrases.countsJoined(all, next)),
  );
}
