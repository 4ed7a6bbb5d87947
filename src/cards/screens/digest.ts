// The digest as a card, in the order of what it asks of its reader.

import { DateTime } from "luxon";
import { type Digest, MOST_REPORTS } from "../../inbox/digest-contents.ts";
import { sayStored } from "../../store/tables/index.ts";
import type { Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import type { Block, Card, Tone } from "../seam/card.ts";
import { applicantLine } from "./access.ts";
import { areListed, letterSections, lettersAtLength } from "./digest-letters.ts";
import { needBlocks, waitingBlocks } from "./digest-needs-you.ts";
import { problemBlocks, recoveryBlocks } from "./digest-problems.ts";
import { doneBlocks, passedOverLine, quietBlocks, trustLine } from "./digest-record.ts";
import { type Sections, sectionsOf, select } from "./digest-selection.ts";
import { digestHeadline, digestSummary } from "./digest-summary.ts";
import { heldUpBlocks } from "./held-up.ts";

/** Of each letter, in the view that has pages. */
const BODY_IN_VIEW = 1500;

/** One message whatever the volume: each section shows what there is room for, and the rest is one press away. */
export function digestCard(digest: Digest, room: Room, words: Words): Card {
  const { shown, rest } = select(digest, room);
  const { headings } = words.digest;
  const more = (amount: number, say: (amount: number) => string): Block[] =>
    amount > 0
      ? [{ kind: "line", text: say(amount), button: restButton(digest, words.digest.showRest) }]
      : [];
  const moreNeeds = rest.reports.filter(({ needsYou }) => needsYou).length;
  const moreLetters = rest.reports.length - moreNeeds;
  const moreLines = [rest.duties, rest.recoveries, rest.changes, rest.trust, rest.passedOver].flat().length;
  const blocks = [
    ...section(words.rotas.title, dutyBlocks(shown, words)),
    ...section(headings.needsYou, [
      ...needBlocks(shown.reports, words),
      ...more(moreNeeds, words.digest.moreNeeds),
      ...waitingBlocks(digest, room, words),
      ...applicantBlocks(shown, words),
      ...more(rest.applicants.length, words.digest.more),
    ]),
    ...section(
      words.phrases.waitingForOthers(),
      heldUpBlocks({ ...digest.heldUp, now: digest.sentAt, timezone: digest.timezone }, room.lines, words),
    ),
    ...section(headings.problems, [
      ...shown.problems.flatMap((problem) => problemBlocks(problem, words)),
      ...more(rest.problems.length, words.digest.moreProblems),
    ]),
    ...section(headings.recoveries, recoveriesOf(shown, words)),
    ...letterSections(shown.reports, room.body, words),
    ...more(moreLetters, words.digest.moreLetters),
    ...section(headings.done, doneBlocks(digest.approved, shown.changes, room.lines, words)),
    ...section(headings.trust, trustBlocks(shown, words)),
    ...section(headings.quiet, quietBlocks(digest.quiet, words)),
    ...shown.passedOver.map((same) => passedOverLine(same, words)),
    ...more(moreLines, words.digest.more),
    ...footer(digest, shown, words),
  ];
  return {
    title: titleOf(digest, words),
    headline: digestHeadline(titleOf(digest, words), digest, shown, rest, words),
    tone: toneOf(digest, shown),
    summary: digestSummary(digest, shown, rest, words),
    // The title is rule enough above the first section.
    blocks:
      blocks.length === 0
        ? [{ kind: "note", text: words.digest.nothingLeft }]
        : blocks.slice(blocks[0]?.kind === "divider" ? 1 : 0),
  };
}

/** What the digest left out, and then its other letters at greater length. It is shown in pages. */
export function restOfDigestCard(digest: Digest, words: Words): Card {
  const rest = sectionsOf(digest.leftOut);
  const { headings } = words.digest;
  const reports = rest.reports.slice(0, MOST_REPORTS);
  const beyond = rest.reports.length - reports.length;
  const unread: Block = {
    kind: "line",
    text: words.digest.moreLetters(beyond),
    button: button(words.buttons.showUnread, "unread"),
  };
  const blocks = [
    ...section(words.rotas.title, dutyBlocks(rest, words)),
    ...section(headings.needsYou, [...needBlocks(reports, words), ...applicantBlocks(rest, words)]),
    ...section(
      headings.problems,
      rest.problems.flatMap((problem) => problemBlocks(problem, words)),
    ),
    ...section(headings.recoveries, recoveriesOf(rest, words)),
    ...lettersAtLength(reports, BODY_IN_VIEW, words),
    ...(beyond > 0 ? [unread] : []),
    ...section(headings.done, doneBlocks([], rest.changes, 0, words)),
    ...section(headings.trust, trustBlocks(rest, words)),
    ...rest.passedOver.map((same) => passedOverLine(same, words)),
  ];
  const shown = lettersAtLength(sectionsOf(digest.contents).reports, BODY_IN_VIEW, words);
  const all = blocks.length > 0 ? [...blocks, ...section(headings.alreadyShown, shown)] : shown;
  const title = titleOf(digest, words);
  return {
    title,
    tone: "plain",
    summary: title,
    blocks: all.length > 0 ? all : [{ kind: "note", text: words.digest.nothingLeft }],
  };
}

function titleOf({ sentAt, timezone, isUrgent }: Digest, words: Words): string {
  const day = DateTime.fromMillis(sentAt, { zone: timezone, locale: words.locale });
  return isUrgent ? words.action.urgent : words.digest.title(day.toFormat(words.digest.dayFormat));
}

function toneOf({ waiting }: Digest, { reports, problems }: Sections): Tone {
  if (waiting.first.some(({ risk }) => risk === "high")) return "high";
  if (waiting.count > 0 || reports.some(({ needsYou, readAt }) => needsYou && readAt === null))
    return "medium";
  return problems.length > 0 ? "bad" : "plain";
}

function section(heading: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: "divider" }, { kind: "heading", text: heading }, ...blocks] : [];
}

function applicantBlocks({ applicants }: Sections, words: Words): Block[] {
  return applicants.map(([{ subject, cause }]) => applicantLine(subject, sayStored(cause), words));
}

function dutyBlocks({ duties }: Sections, words: Words): Block[] {
  return duties.map(([{ cause }]) => ({ kind: "text", spans: [{ text: sayStored(cause, words) }] }));
}

function recoveriesOf({ recoveries }: Sections, words: Words): Block[] {
  return recoveries.flatMap((same) => recoveryBlocks(same, words));
}

function trustBlocks({ trust }: Sections, words: Words): Block[] {
  return trust.map((same) => trustLine(same, words));
}

function restButton({ id }: Digest, label: string) {
  return button(label, "digest-rest", id);
}

function footer(digest: Digest, { reports, receipts, problems }: Sections, words: Words): Block[] {
  const letters = [...reports, ...receipts, ...problems.flatMap(({ failures }) => failures)];
  const isAllRead = letters.every(({ readAt }) => readAt !== null);
  const buttons = [
    ...(areListed(reports) ? [restButton(digest, words.digest.openLetters)] : []),
    ...(isAllRead ? [] : [button(words.buttons.markAllRead, "read-digest", digest.id)]),
  ];
  return [
    ...(buttons.length > 0 ? [{ kind: "buttons", buttons } satisfies Block] : []),
    ...(letters.length > 0 && isAllRead
      ? [{ kind: "note", text: words.digest.allRead } satisfies Block]
      : []),
  ];
}
