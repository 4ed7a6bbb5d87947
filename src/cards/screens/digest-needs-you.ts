// The first section of a digest: what letters leave to decide, and the Actions that wait.

import type { Digest, DigestLetter } from "../../inbox/digest-contents.ts";
import { splitNeedsYou } from "../../policy/needs-you.ts";
import type { Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import { headline } from "../layout/markdown.ts";
import type { Room } from "../layout/room.ts";
import { timeFrom } from "../layout/wording.ts";
import type { Block } from "../seam/card.ts";
import { subjectOf } from "./about.ts";
import { headingOf, marksOf } from "./action-heading.ts";
import { wholeTotals } from "./batch-summary.ts";

const LONGEST_NEED = 300;

/** Empty if the letter leaves nothing to decide. */
export function needOf({ text = "", needsYou }: DigestLetter): string {
  const need = needsYou ? headline(splitNeedsYou(text).needsYou ?? "", LONGEST_NEED) : "";
  // It followed "Needs you:", and now begins a line. A first word that may be a name, such as `db-2`, stays as it is.
  return need.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

/** `label` goes before each, where no heading says what they are. */
export function needBlocks(letters: DigestLetter[], words: Words, label = ""): Block[] {
  return letters.filter(needOf).map((letter) => ({
    kind: "line",
    text: words.digest.withRemark(label + needOf(letter), subjectOf(letter, words, 80)),
    button: button(words.buttons.open, "open", letter.id),
  }));
}

/** A heading is too little to approve from, so the only button leads to where each Action is shown whole. */
export function waitingBlocks(digest: Digest, room: Room, words: Words): Block[] {
  const { id, waiting, sentAt, timezone, isInChannel } = digest;
  const { first, all = [], count, oldestAt, hadAny } = waiting;
  if (count === 0) return hadAny ? [{ kind: "note", text: words.digest.noneWaits }] : [];
  const shown = first.slice(0, room.rows);
  const items = shown.map((action) => {
    // A question or a login is ranked as high so that it is pressing, but answering it risks nothing.
    const isRisky = action.risk === "high" && !["question", "login"].includes(action.kind);
    const marks = [...marksOf(action, words), ...(isRisky ? [words.digest.highRisk] : [])];
    const heading = headingOf(action, words, shown);
    return marks.length > 0 ? words.digest.withRemark(heading, marks.join(words.listSeparator)) : heading;
  });
  if (count > shown.length) items.push(words.digest.more(count - shown.length));
  const totals = count > shown.length ? wholeTotals(all, words) : [];
  return [
    {
      kind: "line",
      text: words.digest.waitSince(count, timeFrom({ now: sentAt, timezone }, oldestAt, words)),
      // What waits for whoever presses in a channel is not what the channel was asked.
      button: isInChannel
        ? button(words.digest.review, "review-message", id, "primary")
        : button(words.digest.review, "review-waiting", "", "primary"),
    },
    { kind: "list", items: items.map((text) => ({ depth: 0, spans: [{ text }] })) },
    ...totals.map((text): Block => ({ kind: "note", text })),
  ];
}
