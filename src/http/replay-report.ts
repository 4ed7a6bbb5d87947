// A replay's report in words, for the local page, the API and the CLI.

import type { Judged } from "../agent/replay/replay-run.ts";
import type { Replay, ReplayedRun } from "../agent/replay/replays.ts";
import { groupBy } from "../lib/collections.ts";
import { canonicalJson, type JsonObject } from "../lib/json.ts";
import { money } from "../lib/text.ts";
import { type Spent, totalOf } from "../policy/caps.ts";
import { type Difference, VERDICTS } from "../policy/replay-verdict.ts";
import type { ReplayWords } from "../words/en/replay.ts";
import { say, type Words } from "../words/phrase.ts";

export const ALL_VERDICTS = [...VERDICTS, "not-judged"] as const;

/** The weightiest first. */
export function judgedRuns({ runs }: Replay): (ReplayedRun & Judged)[] {
  const judged = runs.filter((run) => run.verdict !== "not-judged");
  return VERDICTS.flatMap((verdict) => judged.filter((run) => run.verdict === verdict));
}

/** Of the runs that were followed to their end. One that was cut short would make any model look cheap. */
export function comparedSpending(replay: Replay): { runs: number; before: Spent; after: Spent } {
  const whole = judgedRuns(replay).filter(({ differences }) =>
    differences.every(({ kind }) => kind !== "unrecorded"),
  );
  return {
    runs: whole.length,
    before: totalOf(whole.map(({ spentBefore }) => spentBefore)),
    after: totalOf(whole.map(({ spent }) => spent)),
  };
}

export function headlineOf({ status, runs, chosen }: Replay, text: ReplayWords): string {
  if (status === "running") return text.progress(runs.length, chosen.length);
  const tallies = ALL_VERDICTS.flatMap((verdict) => {
    const amount = runs.filter((run) => run.verdict === verdict).length;
    return amount > 0 ? text.tally(amount, text.verdicts[verdict]) : [];
  });
  return runs.length > 0 ? text.summary(runs.length, tallies) : text.noRuns;
}

/** What follows the headline: why it stopped, what was not judged, and what it cost. */
export function remarksOn(replay: Replay, text: ReplayWords, words: Words): string[] {
  const { stoppedBecause, runs, leftOut, spent } = replay;
  const reasons = runs.flatMap((run) => ("reason" in run ? say(run.reason, words) : []));
  const spending = ({ tokens, cost }: Spent): string => text.spending(tokens, cost > 0 ? money(cost) : "");
  const compared = comparedSpending(replay);
  return [
    stoppedBecause && text.stopped(say(stoppedBecause, words)),
    ...groupBy(reasons, (reason) => reason).map((same) => text.notJudged(same.length, same[0])),
    leftOut > 0 && text.leftOut(leftOut),
    runs.length > 0 && text.spent(spending(spent)),
    compared.before.tokens > 0 &&
      text.compared(compared.runs, spending(compared.after), spending(compared.before)),
  ].filter((line) => typeof line === "string");
}

export function sayDifference(
  { kind, tool = "", decision, reason }: Difference,
  text: ReplayWords,
  words: Words,
): string {
  const what = text.differences[kind](tool, decision ?? "none");
  return reason ? text.because(what, say(reason, words)) : what;
}

/** Each argument as JSON. `after` is only there if the call was changed, and this argument with it. */
export function argumentLines(
  { before, after }: { before?: JsonObject | null | undefined; after?: JsonObject | null | undefined },
  text: ReplayWords,
): { name: string; value: string; after: string | undefined }[] {
  const shown = (value: unknown): string => (value === undefined ? text.absent : canonicalJson(value));
  return Object.keys({ ...before, ...after }).map((name) => {
    const [value, now] = [shown((before ?? after)?.[name]), shown((after ?? before)?.[name])];
    return { name, value, after: value === now ? undefined : now };
  });
}
