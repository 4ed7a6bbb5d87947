// Reads one server's entry. Nothing here launches or contacts anything.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { getNodeValue, type Node } from "jsonc-parser";
import { z } from "zod";
import {
  certainCredentialsIn,
  credentialsIn,
  credentialsInLogin,
  explainUnmaskedWord,
  isUnmaskedWord,
  keysInAddress,
} from "../../config/credentials.ts";
import { explainIssues, oneOrMore } from "../../config/fields.ts";
import { type Home, resolvePath } from "../../config/home.ts";
import { isError, type Problem } from "../../config/problems.ts";
import { names } from "../../config/teams.ts";
import { type Env, expand, explainUnset } from "../../config/variables.ts";
import { MINUTE } from "../../lib/clock.ts";
import { sha256 } from "../../lib/hash.ts";
import { canonicalJson, isObject, type JsonObject } from "../../lib/json.ts";
import { Secrets } from "../../lib/secrets.ts";
import { type JsonFile, membersOf } from "./json-file.ts";
import { destinationOfServer, isPrivate, type Launch, type Program, type Remote } from "./launch.ts";
import { hasPersonValue, misplacedValue, perPersonOf, whyNotPersonal } from "./per-person.ts";
import { judgeUnknownKey, ourNameFor } from "./unknown-keys.ts";

export interface ServerEntry {
  name: string;
  transport: "stdio" | "http" | "sse";
  enabled: boolean;
  /** The one agent that may use it. */
  identity?: string | undefined;
  /** The only people whose runs may use it, as written: people, groups and rotas. */
  users?: { names: string[]; file: string; line: number | null } | undefined;
  bundled: boolean;
  /** The folder of the plugin that brought it. */
  plugin?: string | undefined;
  /** As the operator wrote it, with no variable expanded. */
  written: JsonObject;
  /** What an approval is given for. A rotated secret does not change it; a different program or URL does. */
  fingerprint: string;
  /** Absent when there is an error. */
  launch?: Launch | undefined;
  problems: Problem[];
}

export interface Surroundings {
  home: Home;
  env: Env;
  secrets: Secrets;
  plugin?: string;
}

interface Reading extends Surroundings {
  complain(key: string, message: string, level?: Problem["level"]): void;
  /** Those that its variables have supplied so far. */
  credentials: string[];
}

const TRANSPORTS = new Map<unknown, ServerEntry["transport"]>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["streamable-http", "http"],
  ["streamable_http", "http"],
  ["streamableHttp", "http"],
  ["remote", "http"],
  ["sse", "sse"],
]);

const scalar = z.union([z.string(), z.number(), z.boolean()], "Expected text").transform(String);
const toolNames = oneOrMore(
  z.string().regex(/^[^*,\s]*\*?$/, "Expected one tool's name, which may end in *"),
);

const common = z.object({
  type: z
    .string()
    .refine((type) => TRANSPORTS.has(type), "Intray speaks stdio, http and sse")
    .optional(),
  timeout: z
    .int()
    .min(1000, "It is in milliseconds: write 60000 for a minute")
    .max(24 * 60 * MINUTE)
    .default(MINUTE),
  tools: toolNames.default(["*"]),
  disabledTools: toolNames.default([]),
  identity: z.string().min(1).optional(),
  users: names.optional(),
  perPerson: z.boolean().default(false),
  disabled: z.boolean().optional(),
  enabled: z.boolean().optional(),
  description: z.string().optional(),
});

const programEntry = common.extend({
  command: z.string().min(1, "Name the program to run"),
  args: z.array(scalar).default([]),
  env: z.record(z.string(), scalar).default({}),
  cwd: z.string().optional(),
});

const oauth = z.object({
  clientId: z.string().default(""),
  clientSecret: z.string().default(""),
  callbackPort: z.int().min(1).max(65_535).optional(),
  scopes: oneOrMore(z.string()).default([]),
});

const remoteEntry = common.extend({
  url: z.string().min(1, "It is empty. Give the server's address, or set disabled to true"),
  headers: z
    .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "This cannot be a header's name"), scalar)
    .default({}),
  oauth: oauth.prefault({}),
});

export function readEntry(name: string, node: Node, file: JsonFile, around: Surroundings): ServerEntry {
  const members = membersOf(node).map((member) => ({ ...member, name: ourNameFor(member.name) }));
  const written = Object.fromEntries(members.map((member) => [member.name, getNodeValue(member.value)]));
  const enabled = written.disabled !== true && written.enabled !== false;
  const transport = TRANSPORTS.get(written.type) ?? ("url" in written && !written.command ? "http" : "stdio");

  const problems: Problem[] = [];
  const lineOf = (key: string) => file.lineOf(members.findLast((member) => member.name === key)?.key ?? node);
  const complain: Reading["complain"] = (key, message, level = "error") => {
    problems.push({ level, file: file.path, line: lineOf(key), message: `Server "${name}": ${message}` });
  };
  if (/[:*]/.test(name)) complain("", "A server's name cannot contain : or *. Rename it.");
  for (const member of members) {
    if (members.find((first) => first.name === member.name) !== member)
      complain(member.name, `"${member.name}" is given twice. Keep one.`);
    const misplaced = misplacedValue(
      member.name,
      JSON.stringify(written[member.name]),
      written.perPerson === true,
    );
    if (misplaced && member.name !== "description") complain(member.name, misplaced);
  }
  const users = names.safeParse(written.users).data;
  const found = readLaunch(written, transport, { ...around, complain, credentials: [] });
  const launch = problems.some(isError) ? undefined : found;
  return {
    name,
    transport,
    enabled,
    identity: typeof written.identity === "string" ? written.identity : undefined,
    users: users && { names: users, file: file.path, line: lineOf("users") },
    bundled: false,
    plugin: around.plugin,
    written,
    fingerprint: found ? fingerprintOf(written, found, around.plugin) : "",
    launch,
    problems: enabled ? problems : problems.map((problem) => ({ ...problem, level: "warning" })),
  };
}

function readLaunch(
  written: JsonObject,
  transport: ServerEntry["transport"],
  reading: Reading,
): Launch | undefined {
  const schema = transport === "stdio" ? programEntry : remoteEntry;
  noteUnknownKeys(written, schema, reading);
  noteUnknownKeys(written.oauth, oauth, reading, "oauth");
  const parsed = schema.safeParse(written, { reportInput: true });
  if (!parsed.success) {
    for (const { path, message } of explainIssues(parsed.error)) reading.complain(String(path[0]), message);
    return undefined;
  }
  const { data: entry } = parsed;
  const way =
    "url" in entry
      ? readRemote(entry, transport === "sse" ? "sse" : "http", reading)
      : readProgram(entry, reading);
  const destination = destinationOfServer(way, reading.home.root, reading.credentials);
  const shared = entry.perPerson && whyNotPersonal(way);
  if (shared) reading.complain("perPerson", shared);
  return {
    ...way,
    destination,
    ...(entry.perPerson && { perPerson: perPersonOf(way, destination.hash, reading.home.root) }),
    callTimeoutMs: entry.timeout,
    tools: entry.tools,
    disabledTools: entry.disabledTools,
  };
}

function noteUnknownKeys(
  written: unknown,
  { shape }: z.ZodObject,
  { complain }: Reading,
  under?: string,
): void {
  const known = Object.keys(shape);
  for (const key of Object.keys(isObject(written) ? written : {}).filter((each) => !known.includes(each))) {
    const { level, message } = judgeUnknownKey(key, known);
    complain(under ?? key, message, level);
  }
}

function readProgram(entry: z.infer<typeof programEntry>, reading: Reading): Program {
  const { home, plugin } = reading;
  const variables = Object.entries(entry.env).map(([name, template]): [string, string] => [
    name,
    fill("env", template, reading, name),
  ]);
  const command = fill("command", entry.command, reading);
  const args = entry.args.map((arg, index) => {
    const flag =
      arg.match(/^-[\w-]+(?==)/) ?? (arg.startsWith("-") ? null : entry.args[index - 1]?.match(/^-[\w-]+$/));
    return fill("args", arg, reading, flag?.[0]);
  });
  const words = [command, ...args, ...variables.map(([, value]) => value)];
  return {
    command,
    args,
    env: { ...(plugin && { CLAUDE_PLUGIN_ROOT: plugin }), ...Object.fromEntries(variables) },
    cwd: entry.cwd ? resolvePath(home.root, fill("cwd", entry.cwd, reading)) : usualFolder(home, words),
  };
}

/** Many servers read the `.env` beside them, or write there what a model names. So not the home, unless a path starts from it. */
function usualFolder(home: Home, words: string[]): string {
  const startsInHome = (word: string): boolean =>
    /^\.\.?(\/|$)/.test(word) || (/^[^/].*[/.]/.test(word) && existsSync(resolvePath(home.root, word)));
  return words.some((word) => startsInHome(word.replace(/^--?[\w-]+=/, ""))) ? home.root : home.scratch;
}

function readRemote(
  entry: z.infer<typeof remoteEntry>,
  transport: Remote["transport"],
  reading: Reading,
): Remote {
  const { complain } = reading;
  const headers = readHeaders(entry.headers, reading);
  const url = fill("url", entry.url, reading).trim();
  if (expand(entry.url, variablesFor(reading)).unset.length === 0) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      complain("url", "url: Expected a URL that starts with http:// or https://.");
    else if (new URL(url).username || new URL(url).password)
      complain("url", "url: Put the name and password in an Authorization header.");
    else if (!isPrivate(url) && Object.keys(headers).length > 0)
      complain("url", "Its headers would cross the network unencrypted. Use https://.", "warning");
  }
  const { clientId, clientSecret, callbackPort, scopes } = entry.oauth;
  const client = {
    // It is public, and has to stay readable in the link that a person opens.
    clientId: fill("oauth", clientId, { ...reading, secrets: new Secrets() }) || undefined,
    clientSecret: fill("oauth", clientSecret, reading, "clientSecret") || undefined,
  };
  return {
    transport,
    url,
    headers,
    oauth: { ...client, callbackPort, scope: scopes.join(" ") || undefined },
  };
}

function readHeaders(written: Record<string, string>, reading: Reading): Record<string, string> {
  const headers = Object.entries(written).map(([name, template]) => {
    const value = fill("headers", template, reading, name).trim();
    const key = value.replace(/^(Bearer|Basic|token)( +|$)/i, "");
    if (/[^\t -~]/.test(value))
      reading.complain(
        "headers",
        `headers.${name}: It has a line break, a curly quote or another character that is not ASCII.`,
      );
    // `${KEY:-}` is how a file says that a key is optional.
    return key ? [[name.toLowerCase(), value]] : [];
  });
  return Object.fromEntries(headers.flat());
}

/** Expands a value, and notes its credentials. `name` is the variable, header or flag that it is given as. */
function fill(key: string, template: string, reading: Reading, name = ""): string {
  const { text, unset, values } = expand(template, variablesFor(reading));
  for (const variable of unset) reading.complain(key, explainUnset(variable));
  const bare = template.match(/^(?:Bearer )?\$([A-Z_][A-Z\d_]*)(?:\/|$)/)?.[1];
  if (bare)
    reading.complain(key, `$${bare} is passed as it stands. For its value, write \${${bare}}.`, "warning");
  // In `--token=value` the flag is no part of the secret.
  if (!hasPersonValue(text))
    reading.secrets.add(...credentialsIn(text.replace(`${name}=`, ""), name), ...keysInAddress(text));
  for (const [variable, value] of values) {
    if (variable in placesFor(reading)) continue;
    reading.secrets.add(...credentialsInLogin(value, variable, name));
    reading.credentials.push(...certainCredentialsIn(value, variable));
    if (isUnmaskedWord(value, variable, name))
      reading.complain(key, explainUnmaskedWord(variable), "warning");
  }
  return text;
}

function variablesFor(around: Surroundings): Env {
  return { ...around.env, ...placesFor(around) };
}

/** The folders that editors and plugins have names for. The project is the workspace: the home holds the keys. */
function placesFor({ home, plugin }: Surroundings): Env {
  return {
    workspaceFolder: home.workspace,
    CLAUDE_PROJECT_DIR: home.workspace,
    userHome: homedir(),
    ...(plugin && { CLAUDE_PLUGIN_ROOT: plugin }),
  };
}

function fingerprintOf(written: JsonObject, launch: Launch, plugin: string | undefined): string {
  const way =
    "url" in launch
      ? [launch.transport, launch.url, written.headers ?? {}, written.oauth ?? {}]
      : [launch.command, launch.args, written.cwd, written.env ?? {}];
  // Otherwise the removal of `perPerson` would put everyone on the shared login with nobody's approval.
  const whose = launch.perPerson ? ["perPerson"] : [];
  return sha256(canonicalJson([...way, launch.tools, launch.disabledTools, plugin, ...whose]));
}
