// The sections of a digest that ask nothing: what was done, what is trusted, and what had nothing to report.

import type { Approved, Period } from "../../inbox/digest-period.ts";
import { decidersOf } from "../../runs/approvals.ts";
import { sayStored } from "../../store/tables/index.ts";
import { toolName } from "../../tools/tool.ts";
import type { Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import { skillTitle } from "../layout/wording.ts";
import type { Block } from "../seam/card.ts";
import { firstOfSeveral, headingOf, toolTitleOf } from "./action-heading.ts";
import { names, timesOf } from "./digest-problems.ts";
import type { NoticeLine } from "./digest-selection.ts";

export function doneBlocks(approved: Approved[], changes: NoticeLine[], most: number, words: Words): Block[] {
  const lines = [
    ...changes.map((same) =>
      words.digest.called(same[0].subject, toolName(sayStored(same[0].cause)), timesOf(same)),
    ),
    ...approved.slice(0, most).map((calls) => approvedLine(calls, words)),
    ...(approved.length > most ? [words.digest.more(approved.length - most)] : []),
  ];
  return lines.length > 0
    ? [{ kind: "list", items: lines.map((text) => ({ depth: 0, spans: [{ text }] })) }]
    : [];
}

export function approvedLine({ first, count, isByReader }: Approved, words: Words): string {
  const what =
    count > 1 && first.kind === "approval"
      ? firstOfSeveral(first, count, words) || toolTitleOf(first, words)
      : headingOf(first, words);
  const approvers = words.phrases.allOf(decidersOf(first).join(", "));
  return words.digest.approved(isByReader ? undefined : approvers, what, count);
}

export function quietBlocks(quiet: Period["quiet"], words: Words): Block[] {
  const skills = quiet.map((run) => skillTitle(run, words));
  return skills.length > 0
    ? [{ kind: "text", spans: [{ text: words.digest.reportedNothing(names(skills, words)) }] }]
    : [];
}

export function trustLine([{ subject, cause }]: NoticeLine, words: Words): Block {
  return { kind: "line", text: sayStored(cause, words), button: button(words.buttons.undo, "undo", subject) };
}

export function passedOverLine(same: NoticeLine, words: Words): Block {
  const [{ subject, cause }] = same;
  return { kind: "note", text: words.phrases.leftOut(subject, timesOf(same), sayStored(cause, words)) };
}
