// Sorts a skill's runs by what they were made with, for its figures to be split by.

import { groupBy } from "../lib/collections.ts";
import { versionOf } from "../runs/prompts.ts";
import type { Db } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";

type Made = Pick<RunRow, "skill" | "skillHash" | "model"> & { startedAt: number };

export interface Version {
  version: string;
  model: string | null;
  /** When the first run with this text and this model started, even if that was before the days that are counted. */
  since: string;
}

/** The first run of each text with each model, for the texts of these runs. */
export async function firstRunsLike(db: Db, runs: Made[]): Promise<Made[]> {
  if (runs.length === 0) return [];
  return db
    .selectFrom("runs")
    .select(["skill", "skillHash", "model", (eb) => eb.fn.min("createdAt").as("startedAt")])
    .where("skillHash", "in", [...new Set(runs.map(({ skillHash }) => skillHash))])
    .where("trial", "is", null)
    .groupBy(["skill", "skillHash", "model"])
    .execute();
}

/** Takes one skill's runs, oldest first. The version that ran last comes first. */
export function splitByVersion<Run extends Made & { tokens: number | null }>(
  runs: Run[],
  firstRuns: Made[],
): (Version & { runs: Run[] })[] {
  const counted = groupBy(runs, ({ skillHash }) => skillHash).flatMap((ofText) => {
    // A run that asked no model, such as a watch that found nothing new, goes with the model of its time.
    let model = ofText.find((run) => run.model)?.model ?? null;
    return ofText.map((run) => {
      model = run.model ?? model;
      return { run, model: Number(run.tokens) > 0 ? run.model : model };
    });
  });
  return groupBy(counted, ({ run, model }) => `${run.skillHash} ${model}`)
    .sort((a, b) => (b.at(-1)?.run.startedAt ?? 0) - (a.at(-1)?.run.startedAt ?? 0))
    .map((same) => {
      const [{ run, model }] = same;
      const first = firstRuns.find(
        (each) => each.skill === run.skill && each.skillHash === run.skillHash && each.model === model,
      );
      return {
        version: versionOf(run.skillHash),
        model,
        since: new Date(Math.min(run.startedAt, Number(first?.startedAt ?? Infinity))).toISOString(),
        runs: same.map((each) => each.run),
      };
    });
}
