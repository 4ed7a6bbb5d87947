// The edit form of what the concierge proposes. It has the fields of the forms that a person fills in by hand.
import { isObject, type JsonObject } from "../../lib/json.ts";
import { WORDS, type Words } from "../../words/phrase.ts";
import type { Place } from "./inputs.ts";

/** The schema, with titles, hints and the names of choices for the reader. */
export function proposalSchema(schema: JsonObject, words: Words): JsonObject {
  const { concierge, schedules, settings } = words;
  const titles: Record<string, string> = concierge.labels;
  const hints: Record<string, string> = {
    ...concierge.hints,
    days: schedules.fields.days.hint,
    time: schedules.fields.time.hint,
    digestAt: settings.digestAt.hint,
  };
  const choices: Record<string, Record<string, string>> = {
    often: schedules.often,
    deliver: schedules.deliver,
    report: schedules.report,
    locale: { en: WORDS.en.language, zh: WORDS.zh.language },
  };
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {}).map(
    ([name, written]) => {
      const { default: _, ...property } = Object(written);
      const enumNames = property.enum?.map((value: string) => choices[name]?.[value] ?? value);
      return [name, { ...property, enumNames, title: titles[name], description: hints[name] }];
    },
  );
  return { ...schema, properties: Object.fromEntries(properties) };
}

/** The members that a person may edit. One that was proposed cannot be left out, except those that may be empty. */
export function editable(member: Place, all: Place[]): Place | undefined {
  const { name, value } = member;
  const has = (other: string): boolean => all.some((each) => each.name === other && each.value !== undefined);
  const isSchedule = all.some((each) => each.name === "at");
  if (name === "name" || name === "was" || (name === "timezone" && isSchedule)) return undefined;
  if (name === "input" || name === "unless" || (name === "days" && has("often"))) return member;
  return value === undefined ? undefined : { ...member, isRequired: true };
}
