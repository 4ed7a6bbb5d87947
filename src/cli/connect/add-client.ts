// Works out intray.yaml and .env as they will be with the client in them. Nothing is written here.

import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { parse as parseVariables } from "dotenv";
import { type Config, clientsOf, findClient } from "../../config/config.ts";
import { withVariable } from "../../config/edit.ts";
import { mapAt, withSection } from "../../config/edit-yaml.ts";
import { nameInFile } from "../../config/group-schedules.ts";
import type { Home } from "../../config/home.ts";
import { loadConfig } from "../../config/load.ts";
import { problemsOf } from "../../config/problems.ts";
import { readTextFile } from "../../config/text-file.ts";
import type { Env } from "../../config/variables.ts";
import { YamlFile } from "../../config/yaml-file.ts";
import { isObject } from "../../lib/json.ts";
import { skillLoaderFor } from "../../skills/loader.ts";
import { Refusal } from "../../words/refusal.ts";
import { READ_TOOLS } from "../outside/hook-settings.ts";
import { REACHES } from "../outside/reaches.ts";
import { placesToDeny, withHomeRule } from "./home-rule.ts";
import { isCodingAgent, type Kind } from "./kinds.ts";

/** What is left out stays as it is. */
export interface ClientSettings {
  owner?: string;
  expect?: string;
  tools?: string[];
}

export interface AddedClient {
  configText: string;
  envText: string;
  configBefore: Config;
  isNew: boolean;
  token: string;
  hasGateway: boolean;
}

/** Throws Refusal if the name is taken, or if intray.yaml would not load. */
export function addClient(
  home: Home,
  inherited: Env,
  kind: Kind,
  name: string,
  settings: ClientSettings,
): AddedClient {
  const text = readTextFile(home.config) ?? "";
  let envText = readTextFile(home.env) ?? "";
  const env = (): Env => ({ ...parseVariables(envText), ...inherited });

  const written = tokenAsWritten(home, text, name);
  const variable =
    written === undefined ? freeVariable(home, name, env()) : written.match(/^\$\{(\w+)\}$/)?.[1];
  // A client whose line has been taken out of .env gets a new token, which is how a token is changed.
  if (variable && !env()[variable])
    envText = withVariable(envText, variable, randomBytes(32).toString("base64url"));

  const configBefore = loadConfig(home, env(), text);
  const isNew = !findClient(configBefore, name);
  if (isNew) refuseTakenName(home, configBefore, name);
  const token = isNew ? `\${${variable}}` : undefined;
  // Only the first time, so that a read tool which the operator has since taken off the list goes on asking.
  const wasAgent =
    !isNew && configBefore.rules.some(({ skill, args }) => skill?.includes(name) && args[REACHES]);
  const readTools = isCodingAgent(kind) && !wasAgent ? READ_TOOLS[kind] : [];
  let configText = withEntry(text, name, { ...settings, token }, readTools);
  if (isCodingAgent(kind)) configText = withHomeRule(configText, name, placesToDeny(home));

  const config = loadChanged(home, env(), configText, name);
  const client = findClient(config, name)?.client;
  if (!client || changesMoreThanAsked(configBefore, config, name))
    throw new Refusal(
      "invalid",
      `${name} shares settings with another client by a YAML alias, so more would change than you asked for. Write them out in intray.yaml.`,
    );
  return {
    configText,
    envText,
    configBefore,
    isNew,
    token: client.token,
    hasGateway: client.tools.length > 0,
  };
}

function tokenAsWritten(home: Home, text: string, name: string): string | undefined {
  const token = ["clients", name, "token"].reduce(
    (inside, key) => (isObject(inside) && Object.hasOwn(inside, key) ? inside[key] : undefined),
    new YamlFile(home.config, text).value(),
  );
  return token === undefined ? undefined : String(token);
}

/** Through an alias, an edit can reach another client, or hide the `interruptOn` that this one inherited. */
function changesMoreThanAsked(before: Config, after: Config, name: string): boolean {
  const others = (config: Config) =>
    clientsOf(config).flatMap((one) => (one.name === name ? [] : { ...one, line: 0 }));
  const [old, now] = [before, after].map((config) => findClient(config, name)?.client.interruptOn);
  return !isDeepStrictEqual([others(before), { ...now, ...old }], [others(after), now]);
}

function refuseTakenName(home: Home, config: Config, name: string): void {
  const isSkill = skillLoaderFor(home).find(name);
  const isTrigger = config.triggers.some((trigger) => nameInFile(trigger.name) === name);
  if (isSkill || isTrigger)
    throw new Refusal(
      "invalid",
      `"${name}" is the name of a ${isSkill ? "skill" : "trigger"}, so a client cannot have it. Choose another, such as --name ${name}-client.`,
    );
}

/** Never one that is in use: a client called github must neither be given GITHUB_TOKEN nor overwrite it. */
function freeVariable(home: Home, name: string, env: Env): string {
  const stem =
    name
      .toUpperCase()
      .match(/[A-Z\d]+/g)
      ?.join("_") ?? "CLIENT";
  const files = [home.config, home.mcp].map((path) => readTextFile(path)).join("\n");
  for (let number = 1; ; number++) {
    const variable = number === 1 ? `${stem}_TOKEN` : `${stem}_${number}_TOKEN`;
    const isTaken = env[variable] !== undefined || new RegExp(String.raw`\b${variable}\b`).test(files);
    if (!isTaken && !OWN_VARIABLES.test(variable)) return variable;
  }
}

/** Intray would read these as settings of its own. */
const OWN_VARIABLES =
  /^(INTRAY_(API|CLIENT)|SLACK_(BOT|APP)|FEISHU_VERIFICATION|AWS_SESSION|GH|GITHUB)_TOKEN$/;

function withEntry(
  text: string,
  name: string,
  settings: ClientSettings & { token?: string },
  readTools: readonly string[],
): string {
  return withSection(text, "clients", (document, root) => {
    const client = mapAt(document, mapAt(document, root, "clients"), name);
    for (const [key, value] of Object.entries(settings))
      if (value !== undefined)
        client.set(key, Array.isArray(value) ? document.createNode(value, { flow: true }) : value);
    if (readTools.length === 0) return;
    const gates = mapAt(document, client, "interruptOn");
    for (const ref of readTools.map((tool) => `client:${tool}`)) if (!gates.has(ref)) gates.set(ref, false);
  });
}

/** The file loaded before the change, so a fault is in an option, and its line is in a file that nobody has seen. */
function loadChanged(home: Home, env: Env, text: string, name: string): Config {
  const refuse = (messages: string[]): never => {
    const asOptions = messages.map((message) =>
      message.replace(new RegExp(`^clients\\.${name}\\.(owner|expect|tools)[^:]*:`), "--$1:"),
    );
    throw new Refusal("invalid", asOptions.join("\n"));
  };
  let config: Config;
  try {
    config = loadConfig(home, env, text);
  } catch (error) {
    return refuse(problemsOf(error).map(({ message }) => message));
  }
  const unlisted = config.unlisted.filter(({ place }) => place === `clients.${name}.owner`);
  return unlisted.length > 0 ? refuse(unlisted.map(({ problem }) => problem.message)) : config;
}
