// Checks a schedule that the concierge proposes: before anyone is asked, after an edit, and when it is approved.
import type { Recurrence } from "../../config/config.ts";
import { SHORTEST_GAP_MINUTES } from "../../policy/cron-from-form.ts";
import { recurrenceOf } from "../../policy/plain-timing.ts";
import type { RunRow } from "../../store/tables/index.ts";
import type { Timing } from "../../tools/concierge/inputs.ts";
import { say } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { personOf, wordsFor } from "../actor.ts";
import type { OperationDeps } from "../deps.ts";
import { scheduleFaults } from "../schedules.ts";
import { ownerOf, requireSkillToTell } from "./reading.ts";

/** Throws Refusal, in the owner's language, since it may end up on their card. */
export function checkedSchedule(
  deps: OperationDeps,
  run: RunRow,
  proposed: Timing & { skill: string; input: string },
  now?: number,
): { skill: string; recurrence: Recurrence; timezone: string } {
  const actor = ownerOf(run);
  const words = wordsFor(deps, actor);
  const { timezone } = personOf(deps, actor);
  const refusal = (...causes: string[]) => new Refusal("invalid", words.letter.sentences(causes));
  const { id: skill } = requireSkillToTell(deps, run, proposed.skill);
  // The card showed its times in one zone, and they must not be read in another.
  if (proposed.timezone && proposed.timezone !== timezone) throw refusal(words.concierge.otherZone(timezone));
  const { often, time, cron, at } = proposed;
  if ([often || time, cron, at].filter(Boolean).length !== 1) throw refusal(words.concierge.oneTiming);

  const recurrence = recurrenceOf(proposed);
  if ("faults" in recurrence) {
    const sentences = { ...words.schedules.faults, tooOften: words.schedules.tooOften(SHORTEST_GAP_MINUTES) };
    const { often, days, time, cron } = recurrence.faults;
    throw refusal(...[often, days, time, cron].flatMap((fault) => (fault ? sentences[fault] : [])));
  }
  const faults = Object.values(
    scheduleFaults(deps, actor, { skill, input: proposed.input, ...recurrence }, now),
  );
  if (faults.length > 0) throw refusal(...faults.map((fault) => say(fault, words)));
  return { skill, recurrence, timezone };
}
