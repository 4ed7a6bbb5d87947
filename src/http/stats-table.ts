// The figures as a table, for the local page and the CLI.

import type { Figures, Stats } from "../inbox/stats.ts";
import { formatDuration } from "../lib/duration.ts";
import { figure, money, percent } from "../lib/text.ts";
import { type PageWords, page } from "../words/en/page.ts";
import type { Words } from "../words/phrase.ts";

type StatsWords = PageWords["stats"];

const NONE = "–";

export const STATS_HEADINGS = page.stats.headings;

export function statsRows({ skills, total }: Stats, say: StatsWords = page.stats): string[][] {
  return [...skills, ...(skills.length > 1 ? [{ ...total, skill: say.allSkills }] : [])].map((row) => [
    row.skill,
    ...cellsOf(row, say),
  ]);
}

/** Its first row holds the headings. Empty if nothing has run. */
export function spendingTable({ spending }: Stats, words: Words, say: StatsWords = page.stats): string[][] {
  if (spending.length === 0) return [];
  return [
    [words.phrases.spenderHeading(), ...[1, -2, -1].map((column) => say.headings.at(column) ?? "")],
    ...spending.map(({ person, runs, tokens, cost }) => [
      person,
      figure(runs),
      figure(tokens),
      cost > 0 ? money(cost) : NONE,
    ]),
  ];
}

function shareOf(part: number, whole: number): string {
  return whole > 0 ? percent(part / whole) : NONE;
}

export function timeOf(ms: number | null, format: (ms: number) => string = formatDuration): string {
  return ms === null ? NONE : format(ms);
}

function cellsOf(row: Figures, say: StatsWords): string[] {
  const rated = row.useful + row.notUseful;
  return [
    figure(row.runs),
    shareOf(row.steppedIn, row.runs),
    figure(row.decisions),
    shareOf(row.unchanged, row.proposals),
    timeOf(row.medianDecisionMs, say.duration),
    timeOf(row.p95DecisionMs, say.duration),
    rated > 0 ? say.partOf(row.useful, rated) : NONE,
    figure(row.tokens),
    row.cost > 0 ? money(row.cost) : NONE,
  ];
}
