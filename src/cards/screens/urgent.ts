// The cards that only an urgent message has. Each names what is wrong, since it may be what wakes its reader.

import type { Digest } from "../../inbox/digest-contents.ts";
import type { RunView } from "../../inbox/views.ts";
import type { Secrets } from "../../lib/secrets.ts";
import type { Words } from "../../words/phrase.ts";
import { LONGEST_HEADING } from "../layout/heading.ts";
import type { Room } from "../layout/room.ts";
import { brief } from "../layout/wording.ts";
import type { Card } from "../seam/card.ts";
import { aboutTitle, subjectOf } from "./about.ts";
import { headingOf } from "./action-heading.ts";
import { digestCard } from "./digest.ts";
import { letterInShort } from "./digest-letters.ts";
import { problemInShort } from "./digest-problems.ts";
import { select } from "./digest-selection.ts";
import { letterCard } from "./letter.ts";

const LONGEST_SUMMARY = 180;

/** Laid out as a digest is. */
export function urgentListCard(digest: Digest, room: Room, words: Words): Card {
  const { shown, rest } = select(digest, room);
  const { first: actions, count } = digest.waiting;
  const named = (heading: string, detail = heading) => ({ heading, detail });
  // A letter's own words may be in the notification, but never in the heading.
  const matters = [
    ...actions.map((action) => {
      const [about, heading] = [aboutTitle(action), headingOf(action, words)];
      if (action.source === "client") return named(words.card.withDetail(action.skill, heading));
      const asks = words.digest.waitsForYou(heading);
      return named(about || heading, about ? words.card.causeThenQuestion(about, asks) : asks);
    }),
    ...[...shown.problems, ...rest.problems].map((problem) => {
      const [failure] = problem.failures;
      const about = failure && failure.source !== "client" && aboutTitle(failure);
      const what = problemInShort(problem, words);
      return named(about || what, about ? words.card.causeThenQuestion(about, what) : what);
    }),
    ...[...shown.reports, ...rest.reports].map((letter) =>
      named(subjectOf(letter, words), letterInShort(letter, words)),
    ),
  ];
  const card = { ...digestCard(digest, room, words), headline: undefined };
  const [first] = matters;
  if (!first) return { ...card, tone: "high", summary: words.digest.urgent(words.digest.nothingLeft) };
  const others = new Set(matters.map(({ heading }) => heading)).size - 1 + count - actions.length;
  const andOthers = others > 0 ? words.digest.andOthers(others) : "";
  return {
    ...card,
    tone: "high",
    title: words.card.marked([words.action.urgent], brief(first.heading, LONGEST_HEADING) + andOthers),
    summary: words.digest.urgent(brief(first.detail, LONGEST_SUMMARY) + andOthers),
  };
}

/** The card of one urgent run's letter, headed by what the run is about. */
export function asUrgent(card: Card, { run }: RunView, words: Words): Card {
  // A client's letter is headed by its name and its session already.
  const about = run.source === "client" ? "" : brief(aboutTitle(run), LONGEST_HEADING);
  const withAbout = (text: string): string =>
    text.includes(about.slice(0, 30)) ? text : words.card.causeThenQuestion(about, text);
  return {
    ...card,
    tone: "high",
    title: words.card.marked(
      [words.action.urgent],
      about && run.status === "done" ? about : withAbout(card.title),
    ),
    summary: words.digest.urgent(withAbout(card.summary)),
  };
}

/** Someone else's letter, for a person who decided one of its Actions. Its buttons are its owner's, and are left out. */
export function letterCopyCard(view: RunView, room: Room, words: Words, secrets: Secrets): Card {
  const card = letterCard(view, room, words, secrets);
  return { ...card, blocks: card.blocks.filter(({ kind }) => kind !== "buttons") };
}
