// What the concierge proposes, in words: a schedule by its next times, and never by a pattern alone.
import { readMoment } from "../../config/time-fields.ts";
import type { JsonObject } from "../../lib/json.ts";
import { recurrenceOf } from "../../policy/plain-timing.ts";
import { nextSlots } from "../../policy/slots.ts";
import { INPUTS, type Input, type Timing } from "../../tools/concierge/inputs.ts";
import { parseRef } from "../../tools/tool.ts";
import { WORDS, type Words } from "../../words/phrase.ts";
import { timingInWords } from "../screens/cron-in-words.ts";
import { moment, skillTitle } from "./wording.ts";

const TIMES_SHOWN = 3;

export interface Proposal {
  heading: string;
  /** By their keys in `words.concierge.labels`. The next times are those after `now`. */
  values(now: number): Partial<Record<keyof Words["concierge"]["labels"], string | undefined>>;
}

/** Undefined for any other tool, and for arguments that were refused. They are shown as they are. */
export function proposalOf(tool: string, args: JsonObject, words: Words): Proposal | undefined {
  const { headings } = words.concierge;
  const { server, name } = parseRef(tool);
  if (server) return undefined;
  switch (name) {
    case "start_skill": {
      const { data } = INPUTS[name].safeParse(args);
      return data && { heading: headings[name](titleOf(data.skill, words)), values: () => data };
    }
    case "add_schedule": {
      const { data } = INPUTS[name].safeParse(args);
      const when = data && whenOf(data, words);
      if (!when) return undefined;
      return {
        heading: headings[name](titleOf(data.skill, words), when),
        values: (now) => scheduleValues(data, now, words),
      };
    }
    case "add_reminder": {
      const { text, unless, at = "", timezone = "UTC" } = INPUTS[name].safeParse(args).data ?? {};
      const time = readMoment(at, timezone);
      if (time === undefined) return undefined;
      return {
        heading: headings[name](moment(time, timezone, words)),
        values: (now) => ({ text, ...timesOf({ at, timezone }, now, words), unless: unless || undefined }),
      };
    }
    case "change_schedule": {
      const { data } = INPUTS[name].safeParse(args);
      const when = data && whenOf(data, words);
      if (!when || !data.was) return undefined;
      const { was } = data;
      const before = [
        was.skill !== data.skill && was.skill,
        whenOf(was, words) !== when && whenOf(was, words),
      ];
      return {
        heading: headings[name](data.name, when),
        values: (now) => ({
          ...scheduleValues(data, now, words),
          before: before.filter(Boolean).join(" · ") || undefined,
          inputBefore: was.input === data.input ? undefined : was.input,
        }),
      };
    }
    case "pause_schedule":
    case "resume_schedule":
    case "remove_schedule": {
      const { name: schedule = "", was } = INPUTS[name].safeParse(args).data ?? {};
      return was && { heading: headings[name](schedule), values: (now) => scheduleValues(was, now, words) };
    }
    case "change_settings": {
      const { data } = INPUTS[name].safeParse(args);
      return data && settingsProposal(data, words);
    }
    default:
      return undefined;
  }
}

function scheduleValues(schedule: Partial<Input<"add_schedule">>, now: number, words: Words) {
  const { skill, input, deliver, report } = schedule;
  return {
    ...timesOf(schedule, now, words),
    skill,
    input: input || undefined,
    deliver: deliver && words.schedules.deliver[deliver],
    report: report && words.schedules.report[report],
  };
}

function timesOf(timing: Timing, now: number, words: Words): { when?: string; next?: string } {
  const { timezone = "UTC" } = timing;
  const recurrence = recurrenceOf(timing);
  if ("faults" in recurrence) return {};
  const schedule = { ...recurrence, timezone };
  const when = words.concierge.inZone(timingInWords(schedule, words), timezone);
  const times = nextSlots(schedule, now, TIMES_SHOWN).map((time) => moment(time, timezone, words));
  if (times.length === 0) return { when, next: words.schedules.timeHasPassed };
  return recurrence.at ? { when } : { when, next: times.join(" · ") };
}

function whenOf(timing: Timing, words: Words): string | undefined {
  const recurrence = recurrenceOf(timing);
  return "faults" in recurrence
    ? undefined
    : timingInWords({ ...recurrence, timezone: timing.timezone ?? "UTC" }, words);
}

function settingsProposal(changes: Input<"change_settings">, words: Words): Proposal {
  const { quiet, pingsPerDay, locale } = changes;
  const labels: Record<string, string> = words.concierge.labels;
  const names = Object.keys(changes).map((name) => labels[name] ?? name);
  return {
    heading: words.concierge.headings.change_settings(names),
    values: () => ({
      ...changes,
      quiet: quiet === "none" ? words.settings.none : quiet,
      pingsPerDay: pingsPerDay === "unlimited" ? words.settings.unlimited : pingsPerDay?.toString(),
      locale: locale && WORDS[locale].language,
    }),
  };
}

function titleOf(skill: string, words: Words): string {
  return skillTitle({ skill, skillName: null }, words);
}
