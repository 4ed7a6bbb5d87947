// What the concierge's tools share: whose rights they have, and what reading does to the run that reads.
import type { Actor } from "../../runs/audit.ts";
import { joinMarks, markReader } from "../../runs/carried-marks.ts";
import { delegatorsOf } from "../../runs/delegation.ts";
import { skillOfRun } from "../../runs/runs.ts";
import type { Skill } from "../../skills/skill.ts";
import type { Db } from "../../store/store.ts";
import type { CarriedMarks, RunRow } from "../../store/tables/index.ts";
import { Refusal } from "../../words/refusal.ts";
import type { OperationDeps } from "../deps.ts";
import { staysLocal } from "../local-only.ts";
import { requireSkill } from "../permissions.ts";

export function ownerOf({ owner, startedVia }: RunRow): Actor {
  return { person: owner, via: startedVia ?? "api" };
}

/** A trial may be on any model, and a delegate's answer goes to its delegator's. */
export async function mayReadLocalOnly(deps: OperationDeps, db: Db, reader: RunRow): Promise<boolean> {
  if (reader.trial) return false;
  for (const run of [reader, ...(await delegatorsOf(db, reader)).map((above) => above.run)])
    if (!staysLocal(deps, await skillOfRun(db, run))) return false;
  return true;
}

/** A tool's answer, from sources with these marks. The reader is marked before it is given a word. */
export async function answerWith(
  { store }: OperationDeps,
  reader: RunRow,
  data: unknown,
  sources: (CarriedMarks | undefined)[],
): Promise<{ text: string; isOutside: boolean }> {
  const marks = joinMarks(sources);
  if (marks.ownerOnly || marks.localOnly) await store.write((tx) => markReader(tx, reader, marks));
  return { text: JSON.stringify(data), isOutside: marks.taskIsTainted === 1 };
}

/** Throws Refusal unless the run's owner may start the skill, and the run may give it its words. */
export function requireSkillToTell(deps: OperationDeps, run: RunRow, id: string): Skill {
  const skill = requireSkill(deps, run.owner, id);
  if (run.localOnly && !staysLocal(deps, skill))
    throw new Refusal("forbidden", `This thread has read a localOnly run, and the model of ${id} is hosted.`);
  return skill;
}
