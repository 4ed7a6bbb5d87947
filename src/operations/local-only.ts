// Which runs no hosted model may be shown, and which skills have a model that may be shown them.
import { chooseModel } from "../catalogue/readiness.ts";
import { kinOf } from "../runs/carried-marks.ts";
import { skillOfRun } from "../runs/runs.ts";
import type { Skill } from "../skills/skill.ts";
import type { RunRow } from "../store/tables/index.ts";
import type { OperationDeps } from "./deps.ts";

/** The skill that makes what this run holds `localOnly`, as it was then or as it is now, if one does. */
export async function localOnlySkillOf(
  { store, catalogue }: OperationDeps,
  run: RunRow,
): Promise<Skill | undefined> {
  for (const each of await kinOf(store.db, run)) {
    const skills = [catalogue.asWritten(each.skill), await skillOfRun(store.db, each)];
    const local = skills.find((skill) => skill?.localOnly);
    if (local) return local;
  }
  return undefined;
}

/** Whether what the skill is given stays on this machine, as the configuration is now. */
export function staysLocal({ config }: OperationDeps, skill: Skill): boolean {
  if (skill.worktree) return false;
  return !!skill.steps || !("reason" in chooseModel({ ...skill, localOnly: true }, config()));
}
