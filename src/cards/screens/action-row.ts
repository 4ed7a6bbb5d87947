// Actions as the rows of a short list. A row has a box only if it, with what the list says once, shows the whole call.

import type { ActionView } from "../../inbox/views.ts";
import { oneLine } from "../../lib/text.ts";
import { fromJson } from "../../store/tables/index.ts";
import { BUILTIN_REF } from "../../tools/builtin-refs.ts";
import type { Words } from "../../words/phrase.ts";
import { tallyLine } from "../layout/approvals.ts";
import { commandIn } from "../layout/command-line.ts";
import { LARGEST_ROOM } from "../layout/room.ts";
import { visible } from "../layout/values.ts";
import { brief, closingWords, skillTitle } from "../layout/wording.ts";
import type { Row } from "../seam/card.ts";
import { aboutTitle } from "./about.ts";
import { warningsOf } from "./action.ts";
import { contentOf } from "./action-content.ts";
import { accountLine, headingOf, marksOf, reasonOf, shownArgs, toolTitleOf } from "./action-heading.ts";

/** Two lines on a phone. With its number it fits beside Slack's box. */
const LONGEST_LABEL = 70;
/** Values that are longer than this together are not taken in at a glance, and are left for Review. */
const LONGEST_VALUES = 150;
/** A list has room to say why they are there on this many rows. Those that can be ticked have most need of it. */
const MOST_WITH_CAUSES = 5;
const SEPARATOR = " · ";

/** What a row is made from. */
interface Item {
  action: ActionView;
  /** Such as its risk. */
  marks: string[];
  /** Its skill, and what its run is about. */
  origin: string[];
  /** The agent's, for a call. May be empty. */
  reason: string;
  /** Each with its name. Undefined if any cannot be shown whole on one line. */
  values: string[] | undefined;
}

/** `shared` says once what all the rows have in common, and may be empty. A closed row keeps its place and its number. */
export function listOf(actions: ActionView[], words: Words): { shared: string; rows: Row[] } {
  const items = actions.map((action) => itemOf(action, words));
  const inAll = (partsOf: (item: Item) => string[] | undefined): string[] => {
    const [first = [], ...others] = items.map((item) => partsOf(item) ?? []);
    return others.length > 0 ? first.filter((part) => others.every((parts) => parts.includes(part))) : [];
  };
  const isOneTool = new Set(actions.map(({ tool }) => tool)).size === 1;
  const values = isOneTool ? inAll((item) => item.values) : [];
  const shared = [...inAll((item) => item.origin), ...inAll((item) => item.marks), ...values];
  const own = (parts: string[]): string[] => parts.filter((part) => !shared.includes(part));
  const [reason = ""] = inAll((item) => [item.reason]);
  const areFewWhole = items.filter((item) => item.values).length <= MOST_WITH_CAUSES;
  const rows = items.map((item, index) => {
    const hasRoom = items.length <= MOST_WITH_CAUSES || (areFewWhole && !!item.values);
    const unshared = {
      action: item.action,
      marks: own(item.marks),
      origin: own(item.origin),
      reason: reason ? "" : item.reason,
      values: item.values?.filter((one) => !values.includes(one)),
    };
    return rowOf(unshared, index + 1, actions, hasRoom, words);
  });
  const facts = shared.length > 0 ? words.list.shared(shared.join(SEPARATOR)) : "";
  return { shared: [facts, reason].filter(Boolean).join("\n"), rows };
}

/** An approval may be approved in bulk only if it has no warning, and is short enough for a row to have shown it whole. */
export function isTickable(action: ActionView, words: Words): boolean {
  const isPlain = action.kind === "approval" && !action.repeats && !action.cause && !action.askChange;
  return (
    isPlain &&
    fromJson(action.allowed).includes("approve") &&
    contentOf(action, LARGEST_ROOM.row, words).whole
  );
}

/** What became of the closed rows. Those that ended alike share a line. */
export function outcomesOf(actions: ActionView[], words: Words): string[] {
  const numbers = new Map<string, number[]>();
  for (const [index, action] of actions.entries()) {
    if (action.status === "waiting") continue;
    const outcome = closingWords(action, words);
    numbers.set(outcome, [...(numbers.get(outcome) ?? []), index + 1]);
  }
  return [...numbers].map(([outcome, rows]) =>
    words.list[rows.length > 1 ? "outcomes" : "outcome"](rows.join(words.listSeparator), outcome),
  );
}

/** A row that is not an approval says what it asks. */
export function askingOf(action: ActionView, words: Words, among: ActionView[]): string {
  const heading = headingOf(action, words, among);
  if (action.kind === "unknown") return words.card.didItHappen(heading);
  if (action.kind !== "question") return heading;
  return words.card.withDetail(heading, visible(brief(reasonOf(action, words), 100)));
}

function itemOf(action: ActionView, words: Words): Item {
  const isHigh = action.kind === "approval" && action.risk === "high";
  const reason = action.kind === "approval" && visible(brief(action.reason, LONGEST_VALUES));
  const nudged =
    action.nudgedBy && action.status === "waiting" ? [words.phrases.nudgedBy(action.nudgedBy)] : [];
  const times = action.sightings > 1 ? [words.origin.seen(action.sightings)] : [];
  const tally = action.status === "waiting" && tallyLine(action, words).replace(/[.。]$/, "");
  return {
    action,
    reason: reason ? words.card.agentSays + reason : "",
    marks: [
      ...marksOf(action, words),
      ...(isHigh ? [words.risk.high] : []),
      ...times,
      ...(action.account ? [accountLine(action, words)] : []),
      ...nudged,
      ...(tally ? [tally] : []),
    ],
    origin: [skillTitle(action, words), brief(aboutTitle(action), LONGEST_LABEL)].filter(Boolean),
    values: action.kind === "approval" ? valuesOf(action, words) : undefined,
  };
}

function valuesOf(action: ActionView, words: Words): string[] | undefined {
  const { blocks, whole } = contentOf(action, LARGEST_ROOM.row, words);
  // Quoted, a value cannot pose as two.
  const apart = (text: string): string => (text.includes(SEPARATOR.trim()) ? JSON.stringify(text) : text);
  const values = blocks.flatMap((block) => {
    if (block.kind === "values")
      return block.values.map(({ label, text }) => apart(words.list.value(label, text)));
    return [block.kind === "code" || block.kind === "note" ? apart(block.text) : undefined];
  });
  const lines = values.filter((text): text is string => text !== undefined && text === oneLine(text));
  return whole && lines.length === values.length ? lines : undefined;
}

function rowOf(
  { action, marks, origin, reason, values }: Item,
  number: number,
  among: ActionView[],
  hasRoomForCause: boolean,
  words: Words,
): Row {
  const line = values?.join(SEPARATOR) ?? "";
  const isWhole = values !== undefined && line.length <= LONGEST_VALUES;
  const isWaiting = action.status === "waiting";
  const start = [`${number}.`, signOf(action, words)].filter(Boolean).join(" ");
  const cause = hasRoomForCause ? [...origin, reason] : [];
  const row = (label: string, below: string[]): Row => ({
    value: action.id,
    label: `${start} ${label}`,
    text: [[...marks, ...below], cause.filter((part) => !label.includes(part))]
      .map((parts) => parts.filter(Boolean).join(SEPARATOR))
      .filter(Boolean)
      .join("\n"),
    ...(isWhole && isWaiting && isTickable(action, words) && { box: "empty" }),
  });
  const heading = askingOf(action, words, among);
  if (action.kind !== "approval") return row(brief(heading, LONGEST_LABEL), []);

  const naming = action.naming ? fromJson(action.naming) : undefined;
  const { tool } = action;
  const title = toolTitleOf(action, words);
  if (!isWhole) {
    const saysLittle =
      heading === title ||
      among.some((other) => other !== action && askingOf(other, words, among) === heading);
    const hint = saysLittle ? [origin.at(-1) ?? openingOf(action)] : [];
    return row(brief([heading, ...hint].filter(Boolean).join(SEPARATOR), LONGEST_LABEL), []);
  }
  // Such a heading may be the only place that shows an argument, so it is never cut.
  if (naming?.titles[words.locale] || commandIn(tool, shownArgs(action)) || tool === BUILTIN_REF.sendMail)
    return row(heading, [line]);
  // Calls that are all alike are told apart by their causes.
  if (line === "") return row(brief([title, ...origin].join(SEPARATOR), LONGEST_LABEL), []);
  const label = `${title}${SEPARATOR}${line}`;
  return label.length <= LONGEST_LABEL ? row(label, []) : row(title, [line]);
}

/** The first words of its longest text. */
function openingOf(action: ActionView): string {
  const texts = Object.values(shownArgs(action)).filter((value) => typeof value === "string");
  return visible(brief(texts.toSorted((a, b) => b.length - a.length)[0] ?? "", LONGEST_LABEL / 2));
}

function signOf(action: ActionView, words: Words): string {
  const { status, decision, callState, wasAskedAgain } = action;
  if (status === "waiting") return warningsOf(action, words).length > 0 ? "⚠️" : "";
  if (callState === "failed" || callState === "refused" || callState === "unknown") return "⚠️";
  if (wasAskedAgain || !decision) return "–";
  return decision === "reject" || decision === "stop" ? "✕" : "✓";
}
