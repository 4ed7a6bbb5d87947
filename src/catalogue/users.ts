// Whose runs may use a skill, by the `users` of the skill and of each server and API that it needs. Pure.
// Being an admin counts for nothing here, and nor does being named as a trigger's owner.

import { type Config, renamedKeys, type Trigger, termsOfTrigger } from "../config/config.ts";
import { peopleNamed } from "../config/teams.ts";
import type { Skill } from "../skills/skill.ts";
import type { ServerEntry } from "../tools/mcp/entry.ts";
import { isApi, parseRef } from "../tools/tool.ts";
import { type Phrase, phrase } from "../words/phrase.ts";

/** The person whom a run works for, or would, and the trigger that starts it if one does. */
export interface User {
  owner: string;
  trigger?: string | null;
}

export function userOf({ owner, name }: Trigger): User {
  return { owner, trigger: name };
}

/** Why this person's runs may not use the skill, or undefined if they may. */
export function whyBarred(
  config: Config,
  servers: readonly Pick<ServerEntry, "name" | "users">[],
  skill: Pick<Skill, "id" | "users" | "tools">,
  user: User,
): Phrase | undefined {
  const person = phrase("person", user.owner);
  if (!isAmong(config, skill.users, user)) return phrase("skillNotFor", skill.id, person);
  for (const { server } of skill.tools.map(parseRef)) {
    const name = server.replace(/^api:/, "");
    const users = isApi(server)
      ? config.apis[name]?.users
      : servers.find((entry) => entry.name === name)?.users?.names;
    if (!isAmong(config, users, user)) return phrase("serverNotFor", skill.id, name, person);
  }
  return undefined;
}

/** With no list, everyone is. A name that means nobody lets nobody in. */
function isAmong(config: Config, users: string[] | undefined, { owner, trigger = null }: User): boolean {
  if (!users) return true;
  // What a rota's trigger started is the rota's work, and must not be cut off when its owner's shift ends.
  const rota = termsOfTrigger(config, trigger)?.rota;
  const onDuty = rota ? new Map(config.onDuty).set(rota, owner) : config.onDuty;
  const renamed = renamedKeys(config.formerKeys);
  return peopleNamed({ ...config, onDuty }, users).some((key) => (renamed.get(key) ?? key) === owner);
}
