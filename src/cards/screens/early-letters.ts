// The cards for letters that do not wait for the digest.

import type { DigestLetter } from "../../inbox/digest-contents.ts";
import type { RunView } from "../../inbox/views.ts";
import type { Secrets } from "../../lib/secrets.ts";
import type { Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import { brief, gist } from "../layout/wording.ts";
import type { Block, Card } from "../seam/card.ts";
import { subjectOf } from "./about.ts";
import { needBlocks, needOf } from "./digest-needs-you.ts";
import { letterCard, letterLine, letterTitle } from "./letter.ts";

interface LetterList {
  /** Newest first. */
  letters: DigestLetter[];
  /** How many more wait for the digest. */
  forDigest: number;
}

export function earlyLetterCard(view: RunView, room: Room, words: Words, secrets: Secrets): Card {
  const card = letterCard(view, room, words, secrets);
  if (!view.letter || view.attachments.length === 0) return card;
  const open = button(words.buttons.open, "open", view.letter.id);
  return { ...card, blocks: [...card.blocks, { kind: "line", text: words.files.openToGet, button: open }] };
}

export function letterListCard(list: LetterList, words: Words): Card {
  const title = words.schedules.newLetters(list.letters.length);
  const gists = list.letters.map((letter) => gist(letter, words));
  const needs = list.letters.filter(needOf).map((letter) => words.letter.needsYou + needOf(letter));
  const subjects = new Set(list.letters.map((letter) => subjectOf(letter, words)));
  return {
    title,
    headline: words.card.withDetail(title, [...subjects].join(words.listSeparator)),
    tone: needs.length > 0 ? "medium" : "plain",
    summary: brief([title, ...needs, ...gists].join(" · "), 150),
    blocks: lines(list, words),
  };
}

/** Actions come first, since they ask something of the reader. */
export function withLetterList(card: Card, list: LetterList, words: Words): Card {
  const heading = words.schedules.newLetters(list.letters.length);
  return {
    ...card,
    summary: `${card.summary} · ${heading}`,
    blocks: [...card.blocks, { kind: "divider" }, { kind: "heading", text: heading }, ...lines(list, words)],
  };
}

function lines({ letters, forDigest }: LetterList, words: Words): Block[] {
  // No digest will have these letters, so what they leave to decide has to be said here.
  const shown = [
    ...needBlocks(letters, words, words.letter.needsYou),
    ...letters.map((letter) => letterLine(letter, words, letterTitle(letter, words))),
  ];
  if (forDigest === 0) return shown;
  const rest = words.schedules.moreInDigest(forDigest);
  return [...shown, { kind: "line", text: rest, button: button(words.buttons.show, "unread") }];
}
