// From the text of intray.yaml to a Config.

import { parse as parseYaml, visit } from "yaml";
import { isObject } from "../lib/json.ts";
import { didYouMean } from "../lib/nearest.ts";
import { atOnce, inSlices, type Pausable } from "../lib/slices.ts";
import { type Config, findById, type UnlistedName } from "./config.ts";
import type { Path } from "./fields.ts";
import type { Home } from "./home.ts";
import { errorIn, FileError, type Problem } from "./problems.ts";
import { modelForKey, noSuchProvider, resolveProviders } from "./providers.ts";
import { remoteAccessIn } from "./repos.ts";
import {
  type Complain,
  checkClients,
  keyOf,
  type Resolving,
  resolveApis,
  resolveEscalations,
  resolveFolders,
  resolvePeople,
  resolveRepos,
  resolveRules,
  resolveTriggers,
} from "./resolve.ts";
import { configFile } from "./schema.ts";
import { resolveTeams } from "./teams.ts";
import { readTextFile } from "./text-file.ts";
import { type Env, expand, explainUnset } from "./variables.ts";
import { YamlFile } from "./yaml-file.ts";
import { readSyntax } from "./yaml-syntax.ts";

/** Each guess at a misspelt name compares it with everyone's. */
const MOST_GUESSES = 20;

/**
 * Reads intray.yaml. Throws FileError: a file that is partly wrong is never partly used. A name that is not listed is
 * left to the caller, in `unlisted`. `renamed` has people's present keys, by their former ones.
 */
export function loadConfig(
  home: Home,
  env: Env,
  text = readTextFile(home.config) ?? "",
  renamed: ReadonlyMap<string, string> = new Map(),
): Config {
  return atOnce(readConfig(home, env, text, renamed));
}

/** As `loadConfig`, for a service that has other work to do meanwhile. */
export function loadConfigInSlices(
  home: Home,
  env: Env,
  text: string,
  renamed: ReadonlyMap<string, string> = new Map(),
): Promise<Config> {
  return inSlices(readConfig(home, env, text, renamed));
}

function* readConfig(
  home: Home,
  env: Env,
  text: string,
  renamed: ReadonlyMap<string, string>,
): Pausable<Config> {
  const yaml = new YamlFile(home.config, text, yield* readSyntax(text));
  yield;
  expandVariables(yaml, env);
  yield;
  const settings = withoutEmptySections(yaml.value());
  yield;
  const file = yaml.parse(configFile, settings);
  yield;

  const problems: Problem[] = [];
  const problemAt = (path: Path, message: string) => yaml.error(path, `${path.join(".")}: ${message}`);
  const complain: Complain = (path, message) => problems.push(problemAt(path, message));
  const listed = resolvePeople(file, complain);
  const unlisted: UnlistedName[] = [];
  const noteUnlisted: Resolving["noteUnlisted"] = (id, role, path) => {
    const isDisabled = !!findById(listed.disabled, id);
    // A group or a rota goes on without a member who is disabled, so there is nothing to mend.
    if (isDisabled && role === "member") return;
    const guess =
      unlisted.length < MOST_GUESSES
        ? didYouMean(id, [...listed.people.map((person) => person.id), ...teamNames])
        : "";
    const problem: Problem = isDisabled
      ? { ...problemAt(path, `${id} is disabled. Name someone else.`), level: "warning" }
      : problemAt(path, `"${id}" is not listed under people.${guess}`);
    unlisted.push({ id, role, isDisabled, place: path.join("."), problem });
  };
  const teamNames = [...Object.keys(file.groups), ...Object.keys(file.rotas)].map((name) => `@${name}`);
  const teams = resolveTeams(file, {
    keyOf: (name, path) => keyOf({ ...listed, renamed, noteUnlisted }, name, "member", path),
    complain,
    timezone: listed.admin.timezone,
  });
  yield;
  const lineOf = (path: Path) => yaml.lineOf(path);
  const resolving: Resolving = { ...listed, teams, renamed, complain, lineOf, noteUnlisted };
  const { triggers, channels } = resolveTriggers(file, resolving);
  checkClients(file, env, complain);
  const people = resolveEscalations(resolving);
  const admin = people.find((person) => person.admin) ?? listed.admin;
  const rules = resolveRules(file, resolving);
  if (file.feishu.mode === "http" && !env.FEISHU_ENCRYPT_KEY)
    complain(
      ["feishu", "mode"],
      "HTTP mode needs FEISHU_ENCRYPT_KEY, without which anyone could forge a click.",
    );
  const repos = resolveRepos(file, home, complain);
  const folders = resolveFolders(file, home, complain);
  const providers = resolveProviders(file.providers, env);
  if (file.model && !providers.has(file.model.provider))
    complain(["model"], noSuchProvider(file.model.provider, providers));
  if (problems.length > 0) throw new FileError([...problems, ...unlisted.map(({ problem }) => problem)]);

  // The sections that were resolved above take the place of what was written.
  const { attention, files, clients, ...written } = file;
  return {
    ...written,
    ...teams,
    model: file.model ?? modelForKey(providers),
    providers,
    people,
    disabled: listed.disabled,
    admin,
    unlisted,
    formerKeys: [],
    isBlank: Object.keys(settings ?? {}).length === 0,
    channels,
    triggers,
    rules,
    repos,
    folders,
    apis: resolveApis(file, home),
    remoteAccess: remoteAccessIn(env),
    spendingZone: admin.timezone,
  };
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
