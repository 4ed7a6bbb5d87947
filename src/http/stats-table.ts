// The figures as a table, for the local page and the CLI.
import type { Figures, Stats } from "../inbox/stats.ts";
import { formatDuration } from "../lib/duration.ts";
import { figure, money, percent } from "../lib/text.ts";

const NONE = "–";

export const STATS_HEADINGS = [
  "Skill",
  "Runs",
  "Stepped in",
  "Unchanged",
  "Decision",
  "p95",
  "Useful",
  "Tokens",
  "Cost",
];

export function statsRows({ skills, total }: Stats): string[][] {
  return [...skills, ...(skills.length > 1 ? [{ ...total, skill: "All skills" }] : [])].map((row) => [
    row.skill,
    ...cellsOf(row),
  ]);
}

function shareOf(part: number, whole: number): string {
  return whole > 0 ? percent(part / whole) : NONE;
}

export function timeOf(ms: number | null): string {
  return ms === null ? NONE : formatDuration(ms);
}

function cellsOf(row: Figures): string[] {
  const rated = row.useful + row.notUseful;
  return [
    figure(row.runs),
    shareOf(row.steppedIn, row.runs),
    shareOf(row.unchanged, row.proposals),
    timeOf(row.medianDecisionMs),
    timeOf(row.p95DecisionMs),
    rated > 0 ? `${row.useful} of ${rated}` : NONE,
    figure(row.tokens),
    row.cost > 0 ? money(row.cost) : NONE,
  ];
}
