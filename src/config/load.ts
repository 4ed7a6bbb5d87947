import { existsSync, statSync } from "node:fs";
import { sep } from "node:path";
import { parse as parseYaml, visit } from "yaml";
import { isObject } from "../lib/json.ts";
import { didYouMean } from "../lib/nearest.ts";
import type { Config, Person, Trigger } from "./config.ts";
import type { Path } from "./fields.ts";
import { type Home, resolvePath } from "./home.ts";
import { errorIn, FileError, type Problem } from "./problems.ts";
import { modelForKey, noSuchProvider, resolveProviders } from "./providers.ts";
import { realPath, remoteAccessIn } from "./repos.ts";
import { type ConfigFile, configFile, DEFAULT_ATTENTION } from "./schema.ts";
import { readTextFile } from "./text-file.ts";
import { type Env, expand, explainUnset } from "./variables.ts";
import { YamlFile } from "./yaml-file.ts";

type Complain = (path: Path, message: string) => void;

/** Reads intray.yaml. Throws FileError: a file that is partly wrong is never partly used. */
export function loadConfig(home: Home, env: Env, text = readTextFile(home.config) ?? ""): Config {
  const yaml = new YamlFile(home.config, text);
  expandVariables(yaml, env);
  const file = yaml.parse(configFile, withoutEmptySections(yaml.value()));

  const problems: Problem[] = [];
  const complain: Complain = (path, message) =>
    problems.push(yaml.error(path, `${path.join(".")}: ${message}`));
  const { people, admin } = resolvePeople(file, complain);
  const find = (id: string, path: Path): Person => {
    const person = people.find((known) => known.id === id);
    const guess = didYouMean(
      id,
      people.map((known) => known.id),
    );
    if (!person) complain(path, `"${id}" is not listed under people.${guess}`);
    return person ?? admin;
  };
  const channels = new Map<string, Person>();
  const triggers = Object.entries(file.triggers).map(([name, trigger]): Trigger => {
    const path = ["triggers", name];
    const owner = find(trigger.owner ?? admin.id, [...path, "owner"]);
    for (const [index, id] of trigger.approvers.entries()) find(id, [...path, "approvers", index]);
    const channel = trigger.channel ? channelOf(trigger.channel, owner) : undefined;
    if (channel && !channels.has(channel.id)) channels.set(channel.id, channel);
    const timezone = trigger.timezone ?? owner.timezone;
    return { ...trigger, name, line: yaml.lineOf(path), owner: owner.id, timezone, channel: channel?.id };
  });
  for (const { id, escalateTo } of people) {
    const path = ["people", id, "escalateTo"];
    if (escalateTo !== undefined) find(escalateTo, path);
    if (escalateTo === id) complain(path, "Name someone else.");
  }
  const rules = file.rules.map((rule, index) => {
    for (const id of rule.approvers ?? []) find(id, ["rules", index, "approvers"]);
    return { ...rule, line: yaml.lineOf(["rules", index]) };
  });
  if (file.feishu.mode === "http" && !env.FEISHU_ENCRYPT_KEY)
    complain(
      ["feishu", "mode"],
      "HTTP mode needs FEISHU_ENCRYPT_KEY, without which anyone could forge a click.",
    );
  const paths = Object.values(file.repos).map(({ path }) => realPath(home.root, path));
  for (const [index, name] of Object.keys(file.repos).entries())
    if (paths.indexOf(paths[index] ?? "") < index)
      complain(["repos", name, "path"], "Another entry has this clone. Give each a clone of its own.");
  const folders = resolveFolders(file, home, complain);
  const providers = resolveProviders(file.providers, env);
  if (file.model && !providers.has(file.model.provider))
    complain(["model"], noSuchProvider(file.model.provider, providers));
  if (problems.length > 0) throw new FileError(problems);

  const model = file.model ?? modelForKey(providers);
  const { listen, limits, feishu, prices, heartbeatUrl, smtp, retention } = file;
  const apis = Object.entries(file.apis).map(([name, api]) => [
    name,
    { ...api, spec: resolvePath(home.root, api.spec) },
  ]);
  const repos = Object.entries(file.repos).map(([name, repo]) => [
    name,
    { ...repo, path: realPath(home.root, repo.path) },
  ]);
  return {
    ...{ listen, limits, feishu, prices, heartbeatUrl, smtp, retention },
    ...{ model, providers, people, admin, triggers, rules, folders },
    apis: Object.fromEntries(apis),
    repos: Object.fromEntries(repos),
    remoteAccess: remoteAccessIn(env),
    channels: [...channels.values()],
    spendingZone: admin.timezone,
  };
}

function channelOf(address: string, { locale, timezone, attention }: Person): Person {
  const platform = address.startsWith("oc_") ? "feishu" : "slack";
  return { id: `#${address}`, [platform]: address, locale, timezone, attention, admin: false };
}

/** Expands after parsing, so that a variable's value can never add keys to the file. */
function expandVariables(yaml: YamlFile, env: Env): void {
  const problems: Problem[] = [];
  visit(yaml.document, {
    Scalar(_, node) {
      if (typeof node.value !== "string") return;
      const { text, unset } = expand(node.value, env);
      for (const name of unset)
        problems.push(errorIn(yaml.file, yaml.lineAt(node.range?.[0] ?? 0), explainUnset(name)));
      const keepsType = text !== node.value && /^(0|[1-9]\d{0,8}|true|false)$/.test(text);
      node.value = keepsType ? parseYaml(text) : text;
    },
  });
  if (problems.length > 0) throw new FileError(problems);
}

/** A heading whose entries are all commented out. */
function withoutEmptySections(value: unknown): unknown {
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null))
    : value;
}

function resolvePeople(file: ConfigFile, complain: Complain): { people: Person[]; admin: Person } {
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
  const attention = { ...DEFAULT_ATTENTION, ...file.attention };
  const me: Person = { id: "me", locale: "en", timezone, admin: true, attention };
  const listed = Object.entries(file.people);
  if (listed.length === 0) return { people: [me], admin: me };

  const people = listed.map(([id, person]) => ({
    ...person,
    id,
    timezone: person.timezone ?? timezone,
    admin: person.admin || listed.length === 1,
    attention: { ...attention, ...person.attention },
  }));
  for (const person of people) {
    if (person.slack && person.feishu)
      complain(["people", person.id, "feishu"], "Give each person one chat ID: slack or feishu.");
    for (const platform of ["slack", "feishu"] as const) {
      const first = people.find((other) => other[platform] === person[platform]);
      if (person[platform] && first !== person)
        complain(["people", person.id, platform], `${first?.id} has this ID too.`);
    }
  }
  const admin = people.find((person) => person.admin);
  if (!admin) complain(["people"], "Nobody is an admin. Give someone admin: true.");
  return { people, admin: admin ?? me };
}

function resolveFolders(file: ConfigFile, home: Home, complain: Complain): string[] {
  const real = (path: string): string => realPath(home.root, path);
  const holds = (folder: string, path: string): boolean =>
    (real(path) + sep).startsWith(folder.replace(/\/?$/, sep));
  const guarded = [home.skills, home.agents, home.plugins, home.memory, home.memoryIndex];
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
