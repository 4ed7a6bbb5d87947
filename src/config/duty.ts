// Puts whoever is on duty in the place of each `@rota`, so that the rest of Intray sees only people's keys.

import { type Config, findPerson, type TriggerTerms, termsOfTrigger } from "./config.ts";
import { peopleNamed, teamNameIn } from "./teams.ts";

/** `config` may have had other people put on duty before. */
export function withDuty(config: Config, onDuty: ReadonlyMap<string, string>): Config {
  if (config.rotas.size === 0) return config;
  const beforeDuty = config.beforeDuty ?? config;
  const named = (names: string[]): string[] => peopleNamed({ ...config, onDuty }, names);
  const keyOf = (name: string): string => named([name])[0] ?? name;
  const staffed = <Terms extends TriggerTerms>(terms: Terms): Terms => ({
    ...terms,
    approvers: named(terms.approvers),
  });
  const people = beforeDuty.people.map((person) =>
    person.escalateTo ? { ...person, escalateTo: keyOf(person.escalateTo) } : person,
  );
  const formerTriggers = [...(beforeDuty.formerTriggers ?? [])].map(
    ([name, former]) => [name, { ...former, terms: staffed(former.terms) }] as const,
  );
  return {
    ...config,
    onDuty,
    beforeDuty,
    people,
    admin: people.find(({ id }) => id === config.admin.id) ?? config.admin,
    rules: beforeDuty.rules.map((rule) => ({ ...rule, approvers: rule.approvers && named(rule.approvers) })),
    triggers: beforeDuty.triggers
      .filter(({ owner, ownerGroup }) => !ownerGroup || named([ownerGroup]).includes(owner))
      .map((trigger) => ({
        ...staffed(trigger),
        owner: keyOf(trigger.owner),
        rota: teamNameIn(trigger.owner),
      })),
    formerTriggers: new Map(formerTriggers),
  };
}

/**
 * Who is asked and told about a run: whoever is on duty now, if a rota owns its trigger, and otherwise its owner. The
 * owner never changes, since it is their accounts and notes that the run uses.
 */
export function personInCharge(config: Config, run: { owner: string; trigger: string | null }): string {
  const rota = termsOfTrigger(config, run.trigger)?.rota;
  const onDuty = rota && config.onDuty.get(rota);
  return onDuty && findPerson(config, onDuty) ? onDuty : run.owner;
}

/** The names of the triggers that a rota owns, or owned when they left the file. */
export function triggersOfRota(config: Config, rota: string): string[] {
  const names = [...config.triggers.map(({ name }) => name), ...(config.formerTriggers?.keys() ?? [])];
  return names.filter((name) => termsOfTrigger(config, name)?.rota === rota);
}
