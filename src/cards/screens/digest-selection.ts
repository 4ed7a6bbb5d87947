// Sorts a digest's letters and notices into its sections, and chooses what there is room for. Pure.

import type { Contents, Digest, DigestLetter, DigestNotice } from "../../inbox/digest-contents.ts";
import { wentWrong } from "../../inbox/views.ts";
import { groupBy } from "../../lib/collections.ts";
import { fromJson } from "../../store/tables/index.ts";
import type { Room } from "../layout/room.ts";
import { type Problem, problemsOf } from "./digest-causes.ts";

const MOST_LETTERS = 30;

/** The notices that one line tells of. */
export type NoticeLine = [DigestNotice, ...DigestNotice[]];

export interface Sections {
  problems: Problem[];
  /** The letters of runs that did not go wrong, and had something to say. */
  reports: DigestLetter[];
  /** The letters that only record changes, which the section of what was done tells of. */
  receipts: DigestLetter[];
  recoveries: NoticeLine[];
  changes: NoticeLine[];
  trust: NoticeLine[];
  applicants: NoticeLine[];
  duties: NoticeLine[];
  /** What triggers passed over as it arrived. */
  passedOver: NoticeLine[];
}

type NoticeSection = Exclude<keyof Sections, "reports" | "receipts">;

const SECTION_OF: Record<DigestNotice["kind"], NoticeSection> = {
  unwell: "problems",
  skipped: "problems",
  missed: "problems",
  replaced: "problems",
  unavailable: "problems",
  parked: "problems",
  event: "problems",
  service: "problems",
  recovered: "recoveries",
  resolved: "recoveries",
  change: "changes",
  trust: "trust",
  applicant: "applicants",
  duty: "duties",
  "left-out": "passedOver",
};

export function sectionsOf({ letters, notices }: Contents): Sections {
  const noticesIn = (section: NoticeSection) => notices.filter(({ kind }) => SECTION_OF[kind] === section);
  // All of a trigger's alerts that have cleared share one line, however they flap.
  const linesIn = (section: NoticeSection) =>
    groupBy(
      noticesIn(section),
      ({ kind, subject, cause }) => `${kind} ${subject} ${kind === "resolved" ? "" : cause}`,
    );
  return {
    problems: problemsOf(letters.filter(wentWrong), noticesIn("problems")),
    reports: letters.filter((letter) => !wentWrong(letter) && !isReceipt(letter)),
    receipts: letters.filter(isReceipt),
    recoveries: linesIn("recoveries"),
    changes: linesIn("changes"),
    trust: linesIn("trust"),
    applicants: linesIn("applicants"),
    duties: linesIn("duties"),
    passedOver: linesIn("passedOver"),
  };
}

/** What the digest's card shows in this room. A letter or a notice is shown if a line tells of it. */
export function shownIn(contents: Contents, { lines }: Room): Contents {
  const { problems, reports, receipts, ...others } = sectionsOf(contents);
  const firstProblems = problems.slice(0, lines);
  // A letter never gets a place without its "Needs you" line.
  const placed = [
    ...reports.filter(({ needsYou }) => needsYou).slice(0, lines),
    ...reports.filter(({ needsYou }) => !needsYou),
  ].slice(0, Math.min(MOST_LETTERS, 3 * lines - 2));
  const shown = new Set<DigestLetter | DigestNotice>([
    ...placed,
    ...receipts,
    ...firstProblems.flatMap(({ failures, troubles }) => [...failures, ...troubles.flat()]),
    ...Object.values(others).flatMap((section) => section.slice(0, lines).flat()),
  ]);
  return {
    letters: contents.letters.filter((letter) => shown.has(letter)),
    notices: contents.notices.filter((notice) => shown.has(notice)),
  };
}

export function select({ contents, leftOut }: Digest, room: Room): { shown: Sections; rest: Sections } {
  const shown = shownIn(contents, room);
  const isShown = new Set([...shown.letters, ...shown.notices]);
  return {
    shown: sectionsOf(shown),
    rest: sectionsOf({
      letters: [...contents.letters.filter((letter) => !isShown.has(letter)), ...leftOut.letters],
      notices: [...contents.notices.filter((notice) => !isShown.has(notice)), ...leftOut.notices],
    }),
  };
}

function isReceipt({ reason, status, isToldAsDone, tally }: DigestLetter): boolean {
  const said = isToldAsDone && !tally && status === "done" && reason && fromJson(reason);
  return !!said && typeof said !== "string" && said.key === "changedInSilence";
}
