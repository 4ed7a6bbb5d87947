// Groups and rotas: their shape in intray.yaml, and who is meant by `@name`.

import { DateTime } from "luxon";
import { z } from "zod";
import { DAY, HOUR } from "../lib/clock.ts";
import { didYouMean } from "../lib/nearest.ts";
import { duration, oneOrMore, type Path, readAs, section } from "./fields.ts";
import { timeZone } from "./time-fields.ts";

/** People, groups and rotas. */
export const names = oneOrMore(z.string()).refine((list) => list.length > 0, "List at least one person");

const START_FORMAT = "yyyy-MM-dd HH:mm";

const firstShift = readAs('a date and a time such as "2027-01-04 10:00"', (value) => {
  const text = String(value).trim().replace(/T/, " ");
  const [start] = [START_FORMAT, "yyyy-MM-dd H:mm", "yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd"]
    .map((format) => DateTime.fromFormat(text, format, { zone: "UTC" }))
    .filter(({ isValid }) => isValid);
  return start?.toFormat(START_FORMAT);
});

export const rota = section({
  people: names,
  every: duration.refine(
    (ms) => ms >= HOUR && ms <= 366 * DAY,
    "A shift lasts at least 1h, and at most 366d",
  ),
  from: firstShift,
  timezone: timeZone.optional(),
});

export interface Rota {
  /** In the order of their shifts. Someone who has left keeps their place, so that nobody else's shifts move. */
  people: string[];
  /** The length of a shift, in milliseconds. */
  every: number;
  /** When the first shift starts, on the clocks of `timezone`, such as `2027-01-04 10:00`. */
  from: string;
  timezone: string;
}

export interface Teams {
  /** Each group's members. A group within a group is spelled out, and a rota stays as `@name`. */
  groups: Map<string, string[]>;
  rotas: Map<string, Rota>;
  /** From the store, by rota. */
  onDuty: ReadonlyMap<string, string>;
}

/** `sales` for `@sales`, and undefined for a person's key. */
export function teamNameIn(name: string): string | undefined {
  return name.startsWith("@") ? name.slice(1) : undefined;
}

/** The keys of those whom these names mean now: every member of a group, and whoever is on duty in a rota. */
export function peopleNamed(teams: Teams, written: readonly string[]): string[] {
  const members = written.flatMap((name) => teams.groups.get(teamNameIn(name) ?? "") ?? name);
  return [...new Set(members.map((name) => teams.onDuty.get(teamNameIn(name) ?? "") ?? name))];
}

/**
 * At most how many different people these keys and rotas mean at one time, apart from `leftOut`. A rota is one person,
 * and adds nobody if all its members are named anyway.
 */
export function mostAtOnce({ rotas }: Pick<Teams, "rotas">, names: string[], leftOut?: string): number {
  const choices = [...new Set(names)].map((name) => rotas.get(teamNameIn(name) ?? "")?.people ?? [name]);
  const filledBy = new Map<string, string[]>();
  // Gives each name a person of its own, moving an earlier name on to another where it has one.
  const fill = (choice: string[], tried: Set<string | undefined>): boolean =>
    choice.some((person) => {
      if (tried.has(person)) return false;
      tried.add(person);
      const earlier = filledBy.get(person);
      if (earlier && !fill(earlier, tried)) return false;
      filledBy.set(person, choice);
      return true;
    });
  return choices.filter((choice) => fill(choice, new Set([leftOut]))).length;
}

export function noSuchTeam(name: string, known: Iterable<string>): string {
  const guess = didYouMean(
    name,
    [...known].map((team) => `@${team}`),
  );
  return `There is no group or rota "${name}".${guess}`;
}

interface Written {
  groups: Record<string, string[]>;
  rotas: Record<string, z.infer<typeof rota>>;
}

interface Naming {
  /** The key of a member, as the file names them at `path`. */
  keyOf(written: string, path: Path): string;
  complain(path: Path, message: string): void;
  timezone: string;
}

export function resolveTeams(file: Written, { keyOf, complain, timezone }: Naming): Teams {
  const written = new Map(Object.entries(file.groups));
  const groups = new Map<string, string[]>();
  const isRota = (team: string): boolean => Object.hasOwn(file.rotas, team);

  const spellOut = (list: string[], path: Path, within: string[]): string[] =>
    list.flatMap((name, index) => {
      const [team, place] = [teamNameIn(name), [...path, index]];
      if (team === undefined) return keyOf(name, place);
      if (isRota(team)) return name;
      if (within.includes(team)) complain(place, `${name} would be a member of itself.`);
      else if (written.has(team)) return membersOf(team, within);
      else complain(place, noSuchTeam(name, [...written.keys(), ...Object.keys(file.rotas)]));
      return [];
    });
  const membersOf = (group: string, within: string[]): string[] => {
    const members = groups.get(group) ?? [
      ...new Set(spellOut(written.get(group) ?? [], ["groups", group], [...within, group])),
    ];
    groups.set(group, members);
    return members;
  };
  for (const group of written.keys()) membersOf(group, []);

  const rotas = new Map<string, Rota>();
  for (const [name, entry] of Object.entries(file.rotas)) {
    const path = ["rotas", name];
    if (written.has(name)) complain(path, `A group is called ${name} too. Rename one of them.`);
    const people = spellOut(entry.people, [...path, "people"], []);
    if (people.some(teamNameIn))
      complain([...path, "people"], "A rota is made of people, not of other rotas.");
    rotas.set(name, { ...entry, people, timezone: entry.timezone ?? timezone });
  }
  return { groups, rotas, onDuty: new Map() };
}
