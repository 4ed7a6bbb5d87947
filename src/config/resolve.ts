// Completes each section of intray.yaml: fills in defaults, makes paths absolute, and checks the names in it.

import { existsSync, statSync } from "node:fs";
import { sep } from "node:path";
import { CHAT_PLATFORMS, type ChatPlatform } from "../lib/platforms.ts";
import { phrase } from "../words/phrase.ts";
import { type Config, findById, type Person, type Trigger, type UnlistedName } from "./config.ts";
import type { Path } from "./fields.ts";
import { memberScheduleName } from "./group-schedules.ts";
import { type Home, resolvePath } from "./home.ts";
import { realPath } from "./repos.ts";
import { type ConfigFile, DEFAULT_ATTENTION } from "./schema.ts";
import { mostAtOnce, noSuchTeam, peopleNamed, type Teams, teamNameIn } from "./teams.ts";
import { SCHEDULE_DEFAULTS } from "./triggers.ts";
import type { Env } from "./variables.ts";

export type Complain = (path: Path, message: string) => void;

type Listed = Pick<Config, "people" | "disabled" | "admin">;

export interface Resolving extends Listed {
  teams: Teams;
  /** Present keys, by former ones. */
  renamed: ReadonlyMap<string, string>;
  complain: Complain;
  noteUnlisted(id: string, role: UnlistedName["role"], path: Path): void;
  lineOf(path: Path): number | null;
}

export function resolvePeople(file: ConfigFile, complain: Complain): Listed {
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
  const attention = { ...DEFAULT_ATTENTION, ...file.attention };
  const me: Person = { id: "me", locale: "en", timezone, admin: true, attention };
  const listed = Object.entries(file.people);
  if (listed.length === 0) return { people: [me], disabled: [], admin: me };

  const people = listed.map(([id, { disabled, ...person }]) => ({
    ...person,
    id,
    timezone: person.timezone ?? timezone,
    admin: person.admin || listed.length === 1,
    // The shared make-up days go with the shared holidays, so someone with holidays of their own has neither.
    attention: { ...attention, ...(person.attention.holidays && { workdays: [] }), ...person.attention },
  }));
  const firstWithId = new Map<string, string>();
  for (const person of people) {
    if (CHAT_PLATFORMS.filter((platform) => person[platform]).length > 1)
      complain(
        ["people", person.id, "feishu"],
        `Give each person one chat ID: ${CHAT_PLATFORMS.join(" or ")}.`,
      );
    for (const platform of CHAT_PLATFORMS) {
      if (!person[platform]) continue;
      const chatId = `${platform} ${person[platform]}`;
      const first = firstWithId.get(chatId);
      if (first === undefined) firstWithId.set(chatId, person.id);
      else complain(["people", person.id, platform], `${first} has this ID too.`);
    }
  }
  const disabled = people.filter(({ id }) => file.people[id]?.disabled);
  const enabled = people.filter(({ id }) => !file.people[id]?.disabled);
  const admin = enabled.find((person) => person.admin);
  if (!admin) complain(["people"], "Nobody is an admin. Give admin: true to someone who is not disabled.");
  return { people: enabled, disabled, admin: admin ?? me };
}

/** The key of the person whom the file names. A name that is not listed is kept, so that no rule loses its approvers. */
export function keyOf(
  resolving: Pick<Resolving, "renamed" | "people" | "noteUnlisted">,
  written: string,
  role: UnlistedName["role"],
  path: Path,
): string {
  const id = resolving.renamed.get(written) ?? written;
  if (!isListed(resolving, id)) resolving.noteUnlisted(id, role, path);
  return id;
}

/** Those whom a name means. A rota stays as `@name`, since only the store knows who is on duty. */
function keysOf(resolving: Resolving, written: string, role: UnlistedName["role"], path: Path): string[] {
  const { groups, rotas } = resolving.teams;
  const team = teamNameIn(written);
  if (team === undefined) return [keyOf(resolving, written, role, path)];
  if (rotas.has(team)) {
    // What names a rota that everyone has left is reported as it would be if it named them.
    for (const id of leaversOfEmptyRota(resolving, written)) keyOf(resolving, id, role, path);
    return [written];
  }
  const members = groups.get(team);
  for (const rota of members?.filter(teamNameIn) ?? []) keysOf(resolving, rota, role, path);
  if (!members) resolving.complain(path, noSuchTeam(written, [...groups.keys(), ...rotas.keys()]));
  const present = members?.filter((id) => teamNameIn(id) || isListed(resolving, id));
  if (present?.length !== 0) return present ?? [];
  // A group that everyone has left is treated as its leavers would be, if they were named one by one.
  return (members ?? []).map((id) => keyOf(resolving, id, role, path));
}

/** Empty unless `name` is a rota, and none of its members has access. */
function leaversOfEmptyRota({ teams, people }: Resolving, name: string): string[] {
  const members = teams.rotas.get(teamNameIn(name) ?? "")?.people ?? [];
  return members.some((id) => findById(people, id)) ? [] : [...new Set(members)];
}

/** For a place that takes one person, or a rota. */
function oneKeyOf(resolving: Resolving, written: string, role: UnlistedName["role"], path: Path): string {
  if (resolving.teams.groups.has(teamNameIn(written) ?? ""))
    resolving.complain(path, `${written} is a group. Name one person, or a rota.`);
  return keysOf(resolving, written, role, path)[0] ?? written;
}

export function resolveEscalations(resolving: Resolving): Person[] {
  return resolving.people.map((person) => {
    if (person.escalateTo === undefined) return person;
    const path = ["people", person.id, "escalateTo"];
    if (person.escalateTo === person.id) resolving.complain(path, "Name someone else.");
    return { ...person, escalateTo: oneKeyOf(resolving, person.escalateTo, "escalateTo", path) };
  });
}

export function resolveTriggers(
  file: ConfigFile,
  resolving: Resolving,
): Pick<Config, "triggers" | "channels"> {
  const channels = new Map<string, Person>();
  const entries = [
    ...Object.entries(file.triggers).map(([key, trigger]) => ({ section: "triggers", key, trigger })),
    ...Object.entries(file.clients).map(([key, client]) => ({
      section: "clients",
      key,
      trigger: { ...SCHEDULE_DEFAULTS, ...client, skill: key } as ConfigFile["triggers"][string],
    })),
  ];
  const triggers = entries.flatMap(({ section, key, trigger }) => {
    const path = [section, key];
    const owners = ownersOf(resolving, key, [...path, "owner"], trigger);
    const approvers = approversOf(resolving, trigger.approvers, "trigger-approver", path);
    const line = resolving.lineOf(path);
    return owners.map((owned): Trigger => {
      const { owner } = owned;
      const listed = findById(resolving.people, owner);
      const rota = resolving.teams.rotas.get(teamNameIn(owner) ?? "");
      const habits = listed ?? resolving.admin;
      const channel = trigger.channel ? channelOf(trigger.channel, habits) : undefined;
      if (channel && !channels.has(channel.id)) channels.set(channel.id, channel);
      const timezone = trigger.timezone ?? rota?.timezone ?? habits.timezone;
      const hasOwner = rota ? leaversOfEmptyRota(resolving, owner).length === 0 : listed;
      const pause = !hasOwner && { paused: true, pausedBecause: phrase("triggerOwnerLeft", owner) };
      return { ...trigger, ...owned, line, approvers, timezone, channel: channel?.id, ...pause };
    });
  });
  return { triggers, channels: [...channels.values()] };
}

/** A token is all that tells one client from another, and from the operator. */
export function checkClients({ clients, triggers }: ConfigFile, env: Env, complain: Complain): void {
  const holders = new Map([[env.INTRAY_API_TOKEN, "INTRAY_API_TOKEN, which can decide Actions,"]]);
  for (const [name, { client }] of Object.entries(clients)) {
    if (Object.hasOwn(triggers, name))
      complain(["clients", name], "A trigger has this name. Choose another.");
    const holder = holders.get(client.token);
    if (holder)
      complain(
        ["clients", name, "token"],
        `${holder} has this value too. Give each client a token of its own.`,
      );
    else holders.set(client.token, `The token of ${name}`);
  }
}

/** One for each trigger that an entry in the file stands for. */
function ownersOf(
  resolving: Resolving,
  name: string,
  path: Path,
  { owner = resolving.admin.id, cron, at }: ConfigFile["triggers"][string],
): Pick<Trigger, "name" | "owner" | "ownerGroup">[] {
  const { groups, rotas } = resolving.teams;
  if (!(cron || at) || !groups.has(teamNameIn(owner) ?? ""))
    return [{ name, owner: oneKeyOf(resolving, owner, "owner", path) }];
  // Each person in a rota has theirs, and config/duty.ts keeps the one whose owner is on duty.
  const members = keysOf(resolving, owner, "owner", path).flatMap(
    (key) => rotas.get(teamNameIn(key) ?? "")?.people.filter((id) => isListed(resolving, id)) ?? key,
  );
  return [...new Set(members)].map((member) => ({
    name: memberScheduleName(name, member),
    owner: member,
    ownerGroup: owner,
  }));
}

function isListed({ people }: Pick<Resolving, "people">, id: string): boolean {
  return !!findById(people, id);
}

function approversOf(
  resolving: Resolving,
  written: string[],
  role: UnlistedName["role"],
  path: Path,
): string[] {
  const keys = written.flatMap((name, index) => keysOf(resolving, name, role, [...path, "approvers", index]));
  return [...new Set(keys)];
}

function channelOf(address: string, { locale, timezone, attention }: Person): Person {
  const platform: ChatPlatform = address.startsWith("oc_") ? "feishu" : "slack";
  return { id: `#${address}`, [platform]: address, locale, timezone, attention, admin: false };
}

export function resolveRules(file: ConfigFile, resolving: Resolving): Config["rules"] {
  return file.rules.map((rule, index) => {
    const path = ["rules", index];
    const approvers = rule.approvers && approversOf(resolving, rule.approvers, "rule-approver", path);
    const named = countNamed(resolving, rule.approvers ?? []);
    if (rule.approvals && rule.approvals > named)
      resolving.complain(
        [...path, "approvals"],
        `It asks for ${rule.approvals} approvals, and approvers names ${named === 1 ? "1 person" : `${named} people`}.`,
      );
    return { ...rule, approvers, line: resolving.lineOf(path) };
  });
}

/** Someone who has left still counts, so that their leaving is never refused. */
function countNamed({ teams, renamed }: Resolving, written: string[]): number {
  return mostAtOnce(
    teams,
    peopleNamed(teams, written).map((name) => renamed.get(name) ?? name),
  );
}

export function resolveRepos(file: ConfigFile, home: Home, complain: Complain): Config["repos"] {
  const clones = new Set<string>();
  const repos = Object.entries(file.repos).map(([name, repo]) => {
    const path = realPath(home.root, repo.path);
    if (clones.has(path))
      complain(["repos", name, "path"], "Another entry has this clone. Give each a clone of its own.");
    clones.add(path);
    return [name, { ...repo, path }];
  });
  return Object.fromEntries(repos);
}

export function resolveApis(file: ConfigFile, home: Home): Config["apis"] {
  return Object.fromEntries(
    Object.entries(file.apis).map(([name, api]) => [
      name,
      { ...api, spec: resolvePath(home.root, api.spec) },
    ]),
  );
}

export function resolveFolders(file: ConfigFile, home: Home, complain: Complain): string[] {
  const real = (path: string): string => realPath(home.root, path);
  const holds = (folder: string, path: string): boolean =>
    (real(path) + sep).startsWith(folder.replace(/\/?$/, sep));
  const guarded = [
    home.skills,
    home.agents,
    home.plugins,
    home.memory,
    home.memoryIndex,
    home.received,
    home.sandbox,
  ];
  return file.files.folders.map((written, index) => {
    const folder = real(written);
    const path = ["files", "folders", index];
    if (!existsSync(folder) || !statSync(folder).isDirectory()) {
      complain(path, `${folder} is not a folder. Create it, or remove it from the list.`);
    } else if (
      holds(folder, home.root) ||
      guarded.some((own) => holds(folder, own) || holds(real(own), folder))
    ) {
      complain(path, `${folder} holds Intray's own keys, skills or notes. Grant a narrower folder.`);
    }
    return folder;
  });
}
