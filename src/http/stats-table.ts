// The figures as a table, for the local page and the CLI.

import { versionLabel, versionsToShow } from "../cards/screens/stats.ts";
import type { Figures, Stats } from "../inbox/stats.ts";
import { formatDuration } from "../lib/duration.ts";
import { figure, money, percent } from "../lib/text.ts";
import { type PageWords, page } from "../words/en/page.ts";
import type { Words } from "../words/phrase.ts";

type StatsWords = PageWords["stats"];

const NONE = "–";

export const STATS_HEADINGS = page.stats.headings;

interface StatsRow {
  kind: "skill" | "version" | "total";
  name: string;
  cells: string[];
}

/** Each skill, with its versions under it, and then the total. */
export function statsRows(stats: Stats, words: Words, say: StatsWords = page.stats): StatsRow[] {
  const row = (kind: StatsRow["kind"], name: string, figures: Figures): StatsRow => ({
    kind,
    name,
    cells: cellsOf(figures, say),
  });
  return [
    ...stats.skills.flatMap((skill) => [
      row("skill", skill.skill, skill),
      ...versionsToShow(skill, stats).map((each) => row("version", versionLabel(each, stats, words), each)),
    ]),
    ...(stats.skills.length > 1 ? [row("total", say.allSkills, stats.total)] : []),
  ];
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
    shareOf(row.silent, row.runs),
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
