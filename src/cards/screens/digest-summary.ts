// A digest's notification: the few things in it that matter most, so that its reader knows whether to look now.

import type { Digest, DigestLetter } from "../../inbox/digest-contents.ts";
import { sayStored } from "../../store/tables/index.ts";
import type { Words } from "../../words/phrase.ts";
import { brief, skillTitle } from "../layout/wording.ts";
import { subjectOf } from "./about.ts";
import { headingOf } from "./action-heading.ts";
import { letterInShort } from "./digest-letters.ts";
import { needOf } from "./digest-needs-you.ts";
import { problemInShort, recoveryInShort, timesOf } from "./digest-problems.ts";
import { approvedLine } from "./digest-record.ts";
import type { Sections } from "./digest-selection.ts";
import { heldUpInShort } from "./held-up.ts";

/** With the counts after it, it fits the 200 characters that Feishu shows. */
const LONGEST_LEAD = 100;

/** The first kind of thing that the digest has is named. The kinds after it that ask for attention are counted. */
export function digestSummary(contents: Digest, shown: Sections, rest: Sections, words: Words): string {
  const { digest } = words;
  const { waiting, heldUp } = contents;
  const reports = [...shown.reports, ...rest.reports];
  const problems = [...shown.problems, ...rest.problems];
  const needs = reports.filter(({ needsYou }) => needsYou);
  const kind = <Item>(
    items: Item[],
    name: (first: Item) => string,
    tally: (amount: number) => string,
    amount = items.length,
  ) => (items[0] ? [{ name: brief(name(items[0]), LONGEST_LEAD), amount, tally }] : []);

  const [lead, ...others] = [
    ...kind(needs, needOf, digest.needYou),
    ...kind(
      waiting.first,
      (action) => digest.waitsForYou(headingOf(action, words, waiting.first)),
      digest.wait,
      waiting.count,
    ),
    ...kind(heldUp.first, (action) => heldUpInShort(action, words), words.phrases.callsHeldUp, heldUp.count),
    ...kind(problems, (problem) => problemInShort(problem, words), digest.problems),
    ...kind(shown.applicants, () => digest.applicants(1), digest.applicants),
    ...kind(
      reports.filter(({ needsYou }) => !needsYou),
      (letter) => letterInShort(letter, words),
      digest.letters,
    ),
  ];
  if (lead) {
    const more = lead.amount > 1 ? [digest.inAll(lead.tally(lead.amount))] : [];
    return digest.summary([lead.name, ...more, ...others.map(({ tally, amount }) => tally(amount))]);
  }
  return digest.summary(goodNews(contents, shown, rest, words));
}

/** For a digest in which nothing asks for attention. */
function goodNews({ approved }: Digest, shown: Sections, rest: Sections, words: Words): string[] {
  const { digest } = words;
  const news = [
    ...shown.duties.slice(0, 1).map(([{ cause }]) => brief(sayStored(cause, words), LONGEST_LEAD)),
    ...shown.recoveries.slice(0, 1).map((same) => brief(recoveryInShort(same, words), LONGEST_LEAD)),
    ...(shown.changes.length > 0
      ? [digest.changes(timesOf([...shown.changes, ...rest.changes].flat()))]
      : []),
    ...approved.slice(0, 1).map((calls) => brief(approvedLine(calls, words), LONGEST_LEAD)),
    ...(shown.trust.length > 0 ? [digest.trust(shown.trust.length + rest.trust.length)] : []),
  ];
  return news.length > 0 ? news : [digest.noneWaits];
}

/** The title, and a count of each kind of thing. The first is named, but never in a letter's own words. */
export function digestHeadline(
  title: string,
  contents: Digest,
  shown: Sections,
  rest: Sections,
  words: Words,
): string {
  const { waiting, heldUp } = contents;
  const { digest } = words;
  const reports = [...shown.reports, ...rest.reports];
  const problems = [...shown.problems, ...rest.problems];
  const ofLetters = (letters: DigestLetter[], tally: (amount: number) => string) => ({
    amount: letters.length,
    tally,
    name: letters[0] && subjectOf(letters[0], words),
  });
  const [failure] = problems[0]?.failures ?? [];
  const kinds = [
    ofLetters(
      reports.filter(({ needsYou }) => needsYou),
      digest.needYou,
    ),
    {
      amount: waiting.count,
      tally: digest.wait,
      name: waiting.first[0] && headingOf(waiting.first[0], words, waiting.first),
    },
    {
      amount: heldUp.count,
      tally: words.phrases.callsHeldUp,
      name: heldUp.first[0] && heldUpInShort(heldUp.first[0], words),
    },
    {
      amount: problems.length,
      tally: digest.problems,
      name: failure ? skillTitle(failure, words) : problems[0] && problemInShort(problems[0], words),
    },
    { amount: shown.applicants.length, tally: digest.applicants, name: undefined },
    ofLetters(
      reports.filter(({ needsYou }) => !needsYou),
      digest.letters,
    ),
  ].filter(({ amount }) => amount > 0);
  const counts = kinds.map(({ amount, tally, name }, at) =>
    at === 0 && name ? digest.withRemark(tally(amount), brief(name, 50)) : tally(amount),
  );
  return [title, ...(counts.length > 0 ? counts : goodNews(contents, shown, rest, words))].join(" · ");
}
