// Why a past run cannot be judged.

import { chooseModel, grantedTools } from "../../catalogue/readiness.ts";
import { nameOfModel } from "../../config/providers.ts";
import { callsOf } from "../../runs/ledger.ts";
import { runsOfThread, skillOfRun } from "../../runs/runs.ts";
import type { Db } from "../../store/store.ts";
import type { RunRow } from "../../store/tables/index.ts";
import { type Phrase, phrase } from "../../words/phrase.ts";
import type { ReplayContext } from "./context.ts";

export const NOT_JUDGED_CAUSES = [
  "pruned",
  "unfinished",
  "trial",
  "not-allowed",
  "local-only",
  "unavailable",
  "stopped",
] as const;

export interface NotJudged {
  verdict: "not-judged";
  cause: (typeof NOT_JUDGED_CAUSES)[number];
  reason: Phrase;
}

export async function obstacleTo({
  deps,
  run,
  skill,
  toolbox,
}: ReplayContext): Promise<Omit<NotJudged, "verdict"> | undefined> {
  const { db } = deps.store;
  const thread = (await runsOfThread(db, run.threadId)).filter(({ seq }) => seq <= run.seq);
  if (thread.some(({ pruned }) => pruned)) return { cause: "pruned", reason: phrase("replayPruned") };
  if (run.trial) return { cause: "trial", reason: phrase("replayOfTrial") };
  if (!["done", "silent", "failed"].includes(run.status))
    return {
      cause: "unfinished",
      reason: phrase(run.endedAt === null ? "replayStillOpen" : "replayNeverFinished"),
    };
  const barred = deps.catalogue.whyBarred(skill, run);
  if (barred) return { cause: "not-allowed", reason: barred };
  const granted = grantedTools(skill, toolbox, deps.config());
  if ("reason" in granted) return { cause: "unavailable", reason: granted.reason };
  if (skill.steps) return undefined;

  const isHosted = "reason" in chooseModel({ ...skill, localOnly: true }, deps.config());
  const model = chooseModel(skill, deps.config());
  // The model that the run had has read its delegates' answers already.
  const isNewModel = "reason" in model || nameOfModel(model) !== run.model;
  const sources = isNewModel ? await withDelegates(db, thread) : thread;
  const skills = await Promise.all(sources.map((each) => skillOfRun(db, each)));
  const isLocalOnly = skills.some(
    ({ id, localOnly }) => localOnly || deps.catalogue.asWritten(id)?.localOnly,
  );
  return isHosted && isLocalOnly ? { cause: "local-only", reason: phrase("replayWasLocalOnly") } : undefined;
}

async function withDelegates(db: Db, runs: RunRow[]): Promise<RunRow[]> {
  const all = [...runs];
  for (const { id } of all)
    for (const { delegate } of await callsOf(db, id)) {
      const run =
        delegate && (await db.selectFrom("runs").selectAll().where("id", "=", delegate).executeTakeFirst());
      if (run) all.push(run);
    }
  return all;
}
