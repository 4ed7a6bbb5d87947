// Whether a skill that always reported has gone silent after a change.

import type { Change, Report, Setup } from "../store/tables/recent-reports.ts";

/** Fewer reports than this, before the change, do not make "always". */
const FEWEST_REPORTS = 5;
/** A skill that was silent in any of so many runs is known to be silent at times. */
const RUNS_REMEMBERED = 20;
/** A silence is put down to a change only in the first few runs after it. */
const RUNS_AFTER_A_CHANGE = 3;

const PARTS: Change[] = ["skillHash", "model", "guidanceHash"];

export function changeBetween(before: Setup, now: Setup): Change | undefined {
  return PARTS.find((part) => before[part] !== now[part]);
}

/** Oldest first, with no more than is needed to judge the next run. */
export function remembered(reports: Report[]): Report[] {
  return reports.slice(-RUNS_REMEMBERED);
}

/**
 * The change after which the latest run is the first to be silent, if there is one. The next silent run has this one
 * among its `earlier`, so each silence is found once.
 */
export function changeThatSilenced(earlier: Report[], latest: Report): Change | undefined {
  if (!latest.isSilent || earlier.some(({ isSilent }) => isSilent)) return undefined;
  return [...earlier, latest]
    .slice(FEWEST_REPORTS)
    .slice(-RUNS_AFTER_A_CHANGE)
    .findLast(({ change }) => change)?.change;
}
