// What is laid over intray.yaml: the settings and schedules that people have made in chat, and the pause after a restore.
import { fromJson } from "../store/tables/columns.ts";
import type { FormerKeyRow, PersonRow } from "../store/tables/people.ts";
import type { ChatScheduleRow } from "../store/tables/triggers.ts";
import type { Config, Person, Trigger } from "./config.ts";
import { findPerson, isSchedule } from "./config.ts";
import { preferences } from "./schema.ts";
import { trigger } from "./triggers.ts";

/** The file's people, under what each has set in chat. Schedules keep the file's zones. */
export function withPreferences(config: Config, stored: Map<string, unknown>): Config {
  const people = config.people.map((person) => {
    const {
      timezone = person.timezone,
      locale = person.locale,
      ...attention
    } = preferences.safeParse(stored.get(person.id)).data ?? {};
    return { ...person, timezone, locale, attention: { ...person.attention, ...attention } };
  });
  return withPeople(config, people);
}

export function withIdentities(config: Config, known: PersonRow[], formerKeys: FormerKeyRow[]): Config {
  const salts = new Map(known.map(({ id, passSalt }) => [id, passSalt]));
  const people = config.people.map((person) => ({ ...person, passSalt: salts.get(person.id) ?? undefined }));
  return withPeople({ ...config, formerKeys }, people);
}

function withPeople(config: Config, people: Person[]): Config {
  return { ...config, people, admin: people.find(({ id }) => id === config.admin.id) ?? config.admin };
}

export interface ScheduleChanges {
  added: ChatScheduleRow[];
  paused: string[];
}

/** The file's triggers, and the schedules that those who are still listed have added in chat. */
export function withSchedules(config: Config, { added, paused }: ScheduleChanges): Config {
  const fromChat = added
    .filter(({ owner }) => findPerson(config, owner))
    .map(({ name, owner, skill, input, cron, at, timezone, deliver, report, createdAt, marks }): Trigger => {
      const written = trigger.parse({ skill, input, deliver, report, ...(at ? { at } : { cron }) });
      return {
        ...written,
        name,
        owner,
        timezone,
        line: null,
        addedAt: createdAt,
        marks: marks ? fromJson(marks) : undefined,
      };
    });
  const pausedNames = new Set(paused);
  const triggers = [...config.triggers, ...fromChat].map((each) =>
    isSchedule(each) && pausedNames.has(each.name) ? { ...each, paused: true } : each,
  );
  return { ...config, triggers };
}

export function withRestorePause(config: Config): Config {
  return {
    ...config,
    isPausedByRestore: true,
    triggers: config.triggers.map((each) => ({ ...each, paused: true })),
  };
}
