// The lines of a digest that tell of trouble, and of its end.

import type { DigestLetter, DigestNotice } from "../../inbox/digest-contents.ts";
import { causeOf } from "../../inbox/views.ts";
import { groupBy } from "../../lib/collections.ts";
import { aboutOf } from "../../runs/provenance.ts";
import { fromJson, sayStored } from "../../store/tables/index.ts";
import type { Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import { visible } from "../layout/values.ts";
import { brief, skillTitle } from "../layout/wording.ts";
import type { Block } from "../seam/card.ts";
import { aboutTitle } from "./about.ts";
import type { Problem } from "./digest-causes.ts";
import type { NoticeLine } from "./digest-selection.ts";

const MOST_NAMES = 3;

/** The cause is said once, by the first line. A lasting fault goes first, because it also says what to do. */
export function problemBlocks({ failures, troubles }: Problem, words: Words): Block[] {
  const lasting = troubles.filter(([{ kind }]) => kind === "unwell");
  const others = troubles.filter((same) => !lasting.includes(same));
  const ordered = [...lasting, ...others];
  return [
    ...ordered.flatMap((same, index) => troubleBlocks(same, words, index === 0)),
    ...groupBy(failures, causeOf).flatMap((same) => failureBlocks(same, words, ordered.length === 0)),
  ];
}

/** One sentence, for the notification. */
export function problemInShort({ failures, troubles }: Problem, words: Words): string {
  const [first, ...others] = failures;
  if (first) return failureText([first, ...others], words, true);
  const [same] = troubles;
  return same ? aboutTitle(same[0]) || subjectsOf(same, words) + troubleText(same, words, true) : "";
}

export function recoveryBlocks(same: NoticeLine, words: Words): Block[] {
  return same[0].kind === "resolved"
    ? [{ kind: "text", spans: [{ text: recoveryInShort(same, words) }] }]
    : troubleBlocks(same, words, true);
}

export function recoveryInShort(same: NoticeLine, words: Words): string {
  if (same[0].kind !== "resolved") return words.digest.worksAgain(same[0].subject);
  // An alert with no name goes by its trigger's.
  const alerts = same.map(({ cause, subject }) => {
    const name = fromJson(cause);
    return typeof name === "string" ? visible(brief(name, 80)) : subject;
  });
  return words.digest.cleared(names(alerts, words), timesOf(same));
}

function failureBlocks(same: [DigestLetter, ...DigestLetter[]], words: Words, withCause: boolean): Block[] {
  const [{ id }] = same;
  const about = names(same.map((letter) => brief(aboutTitle(letter), 80)).filter(Boolean), words);
  const text = failureText(same, words, withCause) + (about && `\n${words.card.about}${about}`);
  const line: Block = { kind: "line", text, button: button(words.buttons.open, "open", id) };
  return same.length > 1 && same.some(({ source }) => source !== "client")
    ? [line, { kind: "buttons", buttons: [button(words.buttons.retryAll, "retry-all", id)] }]
    : [line];
}

function failureText(same: [DigestLetter, ...DigestLetter[]], words: Words, withCause: boolean): string {
  const [{ reason, status }] = same;
  const skills = same.map((letter) => skillTitle(letter, words));
  const what = words.digest.trouble[status === "expired" ? status : "failed"];
  const cause = withCause ? brief(sayStored(reason, words), 200) : words.digest.sameCause;
  const tallies = same.flatMap(({ tally }) => (tally ? sayStored(tally, words) : []));
  const more = tallies.length - MOST_NAMES;
  const counts = tallies.slice(0, MOST_NAMES).join(" / ") + (more > 0 ? words.digest.andOthers(more) : "");
  // After "failed:" the reader expects the cause.
  const said = words.letter.sentences(
    (status === "expired" ? [counts, cause] : [cause, counts]).filter(Boolean),
  );
  return names(skills, words) + words.digest.repeatedly(what, same.length, said);
}

/** What an urgent run is about stands in for its trigger's name. */
function troubleBlocks(same: NoticeLine, words: Words, withCause: boolean): Block[] {
  const about = aboutTitle(same[0]);
  const link = aboutOf(same[0])?.link;
  const rest = [
    { text: subjectsOf(same, words), bold: !about },
    { text: troubleText(same, words, withCause) },
  ];
  if (!about) return [{ kind: "text", spans: rest }];
  const linked = link ? [{ text: "\n" }, { text: link, link: true }] : [];
  return [
    { kind: "text", spans: [{ text: about, bold: true }, ...linked] },
    { kind: "text", spans: rest },
  ];
}

function troubleText(same: NoticeLine, words: Words, withCause: boolean): string {
  const [{ kind, cause }] = same;
  const verbs: Partial<Record<DigestNotice["kind"], string>> = words.digest.trouble;
  const verb = verbs[kind] ?? "";
  const saysOnlyItsCause = !verb && kind !== "unwell";
  const said =
    withCause || saysOnlyItsCause
      ? visible(brief(sayStored(cause, words), kind === "event" || kind === "unwell" ? 600 : 300))
      : words.digest.sameCause;
  // The subject has just been named, so a sentence that begins with it goes on from there.
  const subject = subjectsOf(same, words);
  if (!verb && timesOf(same) <= 1 && said.startsWith(`${subject} `)) return said.slice(subject.length);
  return words.digest.repeatedly(verb, timesOf(same), said);
}

function subjectsOf(same: NoticeLine, words: Words): string {
  const subjects = same.map(({ subject }) => subject);
  return names(subjects, words);
}

export function names(all: string[], words: Words): string {
  const distinct = [...new Set(all)];
  const others = distinct.length - MOST_NAMES;
  return (
    distinct.slice(0, MOST_NAMES).join(words.listSeparator) +
    (others > 0 ? words.digest.andOthers(others) : "")
  );
}

export function timesOf(notices: DigestNotice[]): number {
  return notices.reduce((total, { times }) => total + times, 0);
}
