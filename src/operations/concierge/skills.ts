// The concierge lists and starts the skills that its owner may use.

import { clip } from "../../lib/text.ts";
import { marksCarriedBy } from "../../runs/carried-marks.ts";
import { lastEnclosedIn } from "../../runs/enclosed.ts";
import { startRun } from "../../runs/start.ts";
import type { Handlers } from "../../tools/concierge/desk.ts";
import { Refusal } from "../../words/refusal.ts";
import { wordsFor } from "../actor.ts";
import type { OperationDeps } from "../deps.ts";
import { readySkillsOf } from "../permissions.ts";
import { inputFor } from "../runs.ts";
import { ownerOf, requireSkillToTell } from "./reading.ts";

const LONGEST_DESCRIPTION = 400;
/** Begins the `requestKey` of a run that another has started. */
const STARTED_BY = "started-by:";

export function skillTools(deps: OperationDeps): Pick<Handlers, "list_skills" | "start_skill"> {
  return {
    list_skills: {
      async call(_args, run) {
        const skills = readySkillsOf(deps, ownerOf(run))
          .filter(({ id }) => id !== run.skill)
          .map(({ id, skill }) => ({ skill: id, does: clip(skill?.description ?? "", LONGEST_DESCRIPTION) }));
        return { text: JSON.stringify(skills) };
      },
    },
    start_skill: {
      check({ skill, input }, run) {
        const { id } = requireSkillToTell(deps, run, skill);
        // Otherwise runs could start each other without end.
        if (id === run.skill) throw new Refusal("invalid", "A skill cannot start itself.");
        if (run.requestKey?.startsWith(STARTED_BY))
          throw new Refusal("invalid", "Another run started this one, so it cannot start a third.");
        return { skill: id, input };
      },
      async call({ skill: id, input }, run, { step, position }) {
        if (run.shadow) return { text: "This is a trial run, so the skill was not started." };
        const skill = requireSkillToTell(deps, run, id);
        const started = await deps.store.write(async (tx) =>
          startRun(tx, skill, {
            kind: "started-by-run",
            starter: run,
            input: inputFor(skill, "chat", input),
            enclosed: await lastEnclosedIn(tx.db, run),
            marks: await marksCarriedBy(tx.db, run),
            // The call is made again after a crash.
            requestKey: `${STARTED_BY}${run.id}.${step}.${position}`,
          }),
        );
        return { text: wordsFor(deps, ownerOf(run)).commands.started(id, started) };
      },
    },
  };
}
