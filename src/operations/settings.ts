// A person's own hours, ping budget and language, and their time away.

import type { Person } from "../config/config.ts";
import { preferences } from "../config/schema.ts";
import { comeBack, goAway, knownPeople, storedPreferences } from "../inbox/people.ts";
import { directoryOf } from "../inbox/routing.ts";
import { DAY } from "../lib/clock.ts";
import type { JsonObject } from "../lib/json.ts";
import { substituteFor } from "../policy/recipients.ts";
import { type Actor, audit } from "../runs/audit.ts";
import type { Words } from "../words/phrase.ts";
import { personOf, wordsFor } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { invalidInput, refuseIfAnyFault } from "./invalid-input.ts";

const LONGEST_AWAY_MS = 366 * DAY;

/** Each value is written as it would be in intray.yaml. */
export interface SettingChanges {
  digestAt?: string;
  quiet?: string | false;
  pingsPerDay?: number | string;
  timezone?: string;
  locale?: string;
}

export interface Away {
  until: number;
  /** Who is asked in their place, if anyone can be. */
  substitute: string | undefined;
}

export interface Settings {
  person: Person;
  /** Whether they have chosen any setting for themselves, in place of the file's. */
  hasOwn: boolean;
  away: Away | undefined;
}

export async function getSettings(deps: OperationDeps, actor: Actor): Promise<Settings> {
  const until = (await knownPeople(deps.store.db)).find(({ id }) => id === actor.person)?.awayUntil;
  return {
    person: personOf(deps, actor),
    hasOwn: Object.keys(await ownSettings(deps, actor)).length > 0,
    away: until ? { until, substitute: await substituteOf(deps, actor) } : undefined,
  };
}

/** A setting that the person has never changed goes on following the file. Returns them with the changes applied. */
export async function changeSettings(
  deps: OperationDeps,
  actor: Actor,
  changes: SettingChanges,
): Promise<Person> {
  refuseIfAnyFault(settingFaults(changes, wordsFor(deps, actor)));
  await deps.setPreferences(actor.person, { ...(await ownSettings(deps, actor)), ...changes });
  return personOf(deps, actor);
}

/** What `changeSettings` would refuse. */
export function settingFaults(changes: SettingChanges, words: Words): Record<string, string> {
  const faults: Record<string, string> = {};
  for (const name of preferences.keyof().options) {
    if (preferences.safeParse({ [name]: changes[name] }).success) continue;
    if (name === "timezone") faults[name] = words.form.badTimezone;
    else if (name === "locale") faults[name] = words.form.chooseOne;
    else faults[name] = `${words.adapter.invalid} ${words.settings[name].hint}`;
  }
  return faults;
}

export function resetSettings(deps: OperationDeps, actor: Actor): Promise<void> {
  return deps.setPreferences(actor.person, {});
}

async function ownSettings({ store }: OperationDeps, actor: Actor): Promise<JsonObject> {
  return (await storedPreferences(store.db)).get(actor.person) ?? {};
}

export async function setAway(
  deps: OperationDeps,
  actor: Actor,
  { until, deputy }: { until: number; deputy: string | null },
): Promise<Away> {
  const words = wordsFor(deps, actor);
  const aheadMs = until - deps.clock.now();
  if (!(aheadMs > 0 && aheadMs <= LONGEST_AWAY_MS)) throw invalidInput({ until: words.settings.badDate });
  if (deputy && !possibleDeputies(deps, actor).includes(deputy))
    throw invalidInput({ deputy: words.form.chooseOne });

  await deps.store.write(async (tx) => {
    await goAway(tx, actor.person, until, deputy);
    await audit(tx, "access", {
      by: actor.person,
      via: actor.via,
      detail: `Away until ${new Date(until).toISOString()}. Deputy: ${deputy ?? "none"}.`,
    });
  });
  return { until, substitute: await substituteOf(deps, actor) };
}

export function setBack({ store }: OperationDeps, actor: Actor): Promise<void> {
  return store.write(async (tx) => {
    await comeBack(tx, actor.person);
    await audit(tx, "access", { by: actor.person, via: actor.via, detail: "No longer away." });
  });
}

export function possibleDeputies({ config }: OperationDeps, actor: Actor): string[] {
  return config().people.flatMap(({ id }) => (id === actor.person ? [] : id));
}

async function substituteOf({ store, config }: OperationDeps, actor: Actor): Promise<string | undefined> {
  return substituteFor(directoryOf(config(), await knownPeople(store.db)), actor.person);
}
