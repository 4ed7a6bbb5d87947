// What `intray check` finds wrong with `users`. The service takes these files as they are, and a wrong name lets
// nobody in, so that no such mistake holds up the edit that takes someone's access away.

import type { Listing } from "../catalogue/catalogue.ts";
import { whyBarred } from "../catalogue/users.ts";
import { type Config, findPerson, type Trigger } from "../config/config.ts";
import { nameInFile } from "../config/group-schedules.ts";
import type { Home } from "../config/home.ts";
import { errorIn, type Problem } from "../config/problems.ts";
import { noSuchTeam, peopleNamed, teamNameIn } from "../config/teams.ts";
import { readTextFile } from "../config/text-file.ts";
import { YamlFile } from "../config/yaml-file.ts";
import { didYouMean } from "../lib/nearest.ts";
import type { ServerEntry } from "../tools/mcp/entry.ts";
import { say } from "../words/phrase.ts";

export function* usersProblems(
  home: Home,
  config: Config,
  servers: readonly ServerEntry[],
  listings: Listing[],
): Generator<Problem> {
  for (const { file, skill } of listings)
    for (const [at, fault] of faultsIn(config, skill?.users))
      yield errorIn(file, skill?.lineOf(["users", ...at]) ?? null, `users: ${fault}`);

  for (const { name, users } of servers)
    for (const [, fault] of faultsIn(config, users?.names))
      yield errorIn(users?.file ?? home.mcp, users?.line ?? null, `Server "${name}": users: ${fault}`);

  const yaml = new YamlFile(home.config, readTextFile(home.config) ?? "");
  for (const [name, { users }] of Object.entries(config.apis))
    for (const [at, fault] of faultsIn(config, users))
      yield yaml.error(["apis", name, "users", ...at], `apis.${name}.users: ${fault}`);

  for (const trigger of config.triggers) {
    const skill = listings.find(({ id }) => id === trigger.skill)?.skill;
    const name = nameInFile(trigger.name);
    for (const [owner, onDuty] of ownersOf(config, trigger)) {
      const cause = skill && whyBarred({ ...config, onDuty }, servers, skill, { owner });
      if (cause) yield yaml.error(["triggers", name, "owner"], `triggers.${name} cannot run: ${say(cause)}`);
    }
  }
}

/** Each with its place in the list, which is empty for a fault of the whole. */
function* faultsIn(config: Config, users: string[] | undefined): Generator<[at: number[], fault: string]> {
  if (users?.length === 0) yield [[], "List at least one person, or remove users to let everyone use it."];
  const teams = [...config.groups.keys(), ...config.rotas.keys()];
  const people = [...config.people, ...config.disabled].map(({ id }) => id);
  for (const [index, name] of (users ?? []).entries()) {
    const team = teamNameIn(name);
    if (team === undefined ? people.includes(name) : teams.includes(team)) continue;
    const guess = didYouMean(name, [...people, ...teams.map((each) => `@${each}`)]);
    yield [
      [index],
      team === undefined ? `"${name}" is not listed under people.${guess}` : noSuchTeam(name, teams),
    ];
  }
}

/** Everyone whom a trigger can run for, each with the rotas that they are then on duty in. */
function ownersOf(config: Config, { owner, ownerGroup }: Trigger): [string, Map<string, string>][] {
  const rotas = peopleNamed(config, [ownerGroup ?? owner]).flatMap((name) => teamNameIn(name) ?? []);
  const owners = new Set(config.rotas.get(teamNameIn(owner) ?? "")?.people ?? [owner]);
  return [...owners]
    .filter((id) => findPerson(config, id))
    .map((id) => {
      const theirs = rotas.filter((rota) => config.rotas.get(rota)?.people.includes(id));
      return [id, new Map(theirs.map((rota) => [rota, id]))];
    });
}
