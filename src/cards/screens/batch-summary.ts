// What several Actions come to: the notification that says what waits, and the total of an amount that they all have.

import type { ActionView } from "../../inbox/views.ts";
import { asText } from "../../lib/json.ts";
import { exactSum } from "../../lib/numerals.ts";
import { asWords } from "../../lib/text.ts";
import { fromJson } from "../../store/tables/index.ts";
import { BUILTIN_REF } from "../../tools/builtin-refs.ts";
import type { Words } from "../../words/phrase.ts";
import { labelsOf } from "../layout/arguments.ts";
import { visible } from "../layout/values.ts";
import { brief } from "../layout/wording.ts";
import { aboutTitle } from "./about.ts";
import { firstOfSeveral, headingOf, marksOf, shownArgs, toolTitleOf } from "./action-heading.ts";
import { askingOf } from "./action-row.ts";

/** Other numbers, such as that of an order, mean nothing when they are added. */
const AMOUNT = /\b(amount|total|cost|cents)\b|金额/i;
const NOT_AN_AMOUNT = /\b(id|number|code|center|centre|type|percent|rate)\b/i;
const UNIT = /\b(currency|unit)\b|币种/i;
const MOST_KINDS = 3;

/** Names the most pressing kinds of Action. `waiting` counts those beyond `actions` too. */
export function whatWaits(
  title: string,
  actions: ActionView[],
  waiting: number,
  words: Words,
  { isHeading = false } = {},
): string {
  const weight = ({ urgent, risk }: ActionView): number => (urgent ? 2 : 0) + (risk === "high" ? 1 : 0);
  const open = actions.filter(({ status }) => status === "waiting").toSorted((a, b) => weight(b) - weight(a));
  const [first] = open;
  if (!first) return title;
  const kinds = new Map<string, ActionView[]>();
  for (const action of open) {
    const kind = action.kind === "approval" ? action.tool : action.id;
    kinds.set(kind, [...(kinds.get(kind) ?? []), action]);
  }
  const named = [...kinds.values()].slice(0, MOST_KINDS);
  const what = named.map((alike) =>
    // A question is in the model's words, which a heading never has.
    isHeading && alike[0]?.kind === "question"
      ? brief(headingOf(alike[0], words), 70)
      : nameOf(alike, open.length === waiting, words),
  );
  const summary = words.list.summary(title, what, waiting - named.flat().length);
  // A notification may be all that is seen of an outage.
  const cause = first.urgent ? brief(aboutTitle(first), isHeading ? 60 : 100) : "";
  return words.card.marked(
    marksOf(first, words),
    cause ? words.card.causeThenQuestion(cause, summary) : summary,
  );
}

/** Empty unless there are several, and all have an amount. */
export function totalLine(actions: ActionView[], words: Words): string {
  const total = totalOf(actions);
  return total ? words.list.total(total.label, actions.length, total.sum) : "";
}

/** For a list that is too long to show whole: what each tool's calls come to. `all` is every Action that waits. */
export function wholeTotals(all: ActionView[], words: Words): string[] {
  return [...new Set(all.map(({ tool }) => tool))].slice(0, MOST_KINDS).flatMap((tool) => {
    const alike = all.filter((action) => action.tool === tool);
    const [first] = alike;
    const total = totalOf(alike);
    return total && first?.kind === "approval"
      ? [words.list.several(alike.length, toolTitleOf(first, words), total.sum)]
      : [];
  });
}

/** A total of only some would be taken for the total of all. */
function nameOf(alike: ActionView[], areAllKnown: boolean, words: Words): string {
  const [first] = alike;
  if (first?.kind !== "approval" || alike.length === 1)
    return first ? brief(askingOf(first, words, []), 70) : "";
  if (first.tool === BUILTIN_REF.sendMail)
    return words.list[alike.every((action) => shownArgs(action).reply) ? "replies" : "mails"](alike.length);
  const total = (areAllKnown && totalOf(alike)?.sum) || "";
  const counted = words.list.several(alike.length, toolTitleOf(first, words), total);
  return total ? counted : firstOfSeveral(first, alike.length, words) || counted;
}

/** Each currency has a sum of its own. Two tools may count in different units, so theirs are never added. */
function totalOf(actions: ActionView[]): { label: string; sum: string } | undefined {
  const [first, second] = actions;
  if (first?.kind !== "approval" || !second) return undefined;
  if (actions.some(({ kind, tool }) => kind !== "approval" || tool !== first.tool)) return undefined;
  const calls = actions.map(shownArgs);
  const names = [...new Set(calls.flatMap(Object.keys))];
  const units = names.filter((name) => UNIT.test(asWords(name)));
  const unitOf = calls.map((args) => units.map((name) => asText(args[name] ?? "")).join(" "));
  for (const name of names.filter((one) => AMOUNT.test(asWords(one)) && !NOT_AN_AMOUNT.test(asWords(one)))) {
    const sums = [...new Set(unitOf)].map((unit) => {
      const amounts = calls.flatMap((args, index) =>
        unitOf[index] === unit ? asText(args[name] ?? "") : [],
      );
      const sum = exactSum(amounts);
      return sum && `${sum} ${visible(brief(unit, 20))}`.trim();
    });
    const [label = name] = labelsOf([name], fromJson(first.schema));
    if (sums.every(Boolean)) return { label, sum: sums.join(" + ") };
  }
  return undefined;
}
