// Checks `.env`.

import { proxiesIn, proxyFaults } from "../lib/proxy.ts";
import type { Secrets } from "../lib/secrets.ts";
import { isPostgres } from "../store/engine.ts";
import { credentialsIn } from "./credentials.ts";
import { readEnvironment } from "./env-file.ts";
import type { Home } from "./home.ts";
import { errorIn, FileError, type Problem } from "./problems.ts";
import { BASE_URL_VARIABLES } from "./providers.ts";
import { secretsInVariables } from "./secrets.ts";
import { readTextFile } from "./text-file.ts";
import type { Env } from "./variables.ts";

const ADDRESSES = [...BASE_URL_VARIABLES, "SLACK_API_URL"];
const SHORTEST_API_TOKEN = 16;
const ASSIGNMENT = /^\s*(?:export\s+)?([\w.-]+)\s*=\s*(.*)$/;

/** The home's `.env` under the process's own variables, checked and with its secrets noted. Throws FileError. */
export function loadEnvironment(home: Home, inherited: Env, secrets: Secrets): Env {
  const env = readEnvironment(home, inherited);
  // A proxy may be named without a scheme, and would then not be known for an address with a password.
  secrets.add(...secretsInVariables(env), ...proxiesIn(env).flatMap(({ href }) => credentialsIn(href)));

  const lines = (readTextFile(home.env) ?? "").split("\n");
  const problems = [...syntaxProblems(home.env, lines)];
  for (const [name, message] of [...settingFaults(env), ...slackFaults(env), ...feishuFaults(env)]) {
    const line = lines.findIndex((candidate) => candidate.match(ASSIGNMENT)?.[1] === name) + 1;
    problems.push(line ? errorIn(home.env, line, message) : errorIn("environment", null, message));
  }
  if (problems.length > 0) throw new FileError(problems);
  return env;
}

/** dotenv passes over a bad line without a word. The line is never quoted: it may be a key. */
function* syntaxProblems(file: string, lines: string[]): Generator<Problem> {
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const complain = (message: string): Problem => errorIn(file, index + 1, message);
    if (/^\s*(#|$)/.test(line)) continue;
    const value = line.match(ASSIGNMENT)?.[2];
    if (value === undefined) yield complain("Expected NAME=value, or a comment after #.");
    else if (/^[“”‘’]/.test(value)) yield complain("This value has curly quotes. Remove them.");
    else if (/^[^"'`#\s]+#/.test(value)) yield complain("A # would end this value. Put quotes around it.");

    const quote = value?.match(/^(["'`])(?!.*\1)/)?.[1];
    if (!quote) continue;
    const closing = lines.findIndex((later, at) => at > index && later.includes(quote));
    if (new RegExp(`^[^${quote}]*${quote}\\s*(#.*)?$`).test(lines[closing] ?? "")) index = closing;
    else yield complain(`This value's ${quote} is never closed.`);
  }
}

type Fault = [name: string, message: string];

function* settingFaults(env: Env): Generator<Fault> {
  const { INTRAY_DATABASE_URL: database } = env;
  if (database && !(isPostgres(database) && URL.canParse(database)))
    yield [
      "INTRAY_DATABASE_URL",
      "INTRAY_DATABASE_URL must be a URL such as postgres://user:password@host/intray",
    ];
  yield* proxyFaults(env);
  for (const name of ADDRESSES) {
    const url = env[name];
    if (url && !(/^https?:\/\//.test(url) && URL.canParse(url)))
      yield [name, `${name} must be a URL that starts with http:// or https://`];
  }
  if (env.INTRAY_API_TOKEN && env.INTRAY_API_TOKEN.length < SHORTEST_API_TOKEN) {
    yield ["INTRAY_API_TOKEN", `INTRAY_API_TOKEN needs at least ${SHORTEST_API_TOKEN} characters.`];
  }
}

function* slackFaults({
  SLACK_BOT_TOKEN: bot,
  SLACK_APP_TOKEN: app,
  SLACK_SIGNING_SECRET: signing,
}: Env): Generator<Fault> {
  if (bot && !app && !signing)
    yield [
      "SLACK_BOT_TOKEN",
      "Slack also needs SLACK_APP_TOKEN, the app-level token (xapp-…), or for HTTP mode SLACK_SIGNING_SECRET.",
    ];
  if (signing && !app && !bot)
    yield ["SLACK_SIGNING_SECRET", "Slack also needs SLACK_BOT_TOKEN, the bot token (xoxb-…)."];
  if (app && !bot) yield ["SLACK_APP_TOKEN", "Slack also needs SLACK_BOT_TOKEN, the bot token (xoxb-…)."];
  if (bot?.startsWith("xapp-"))
    yield ["SLACK_BOT_TOKEN", "SLACK_BOT_TOKEN holds an app-level token. The bot token starts with xoxb-."];
  if (app?.startsWith("xoxb-"))
    yield ["SLACK_APP_TOKEN", "SLACK_APP_TOKEN holds a bot token. The app-level token starts with xapp-."];
}

function* feishuFaults({
  FEISHU_APP_ID: id,
  FEISHU_APP_SECRET: secret,
  FEISHU_DOMAIN: domain,
}: Env): Generator<Fault> {
  if (id && !secret) yield ["FEISHU_APP_ID", "Feishu also needs FEISHU_APP_SECRET."];
  if (secret && !id) yield ["FEISHU_APP_SECRET", "Feishu also needs FEISHU_APP_ID."];
  if (id && !/^cli_[\da-f]{16}$/i.test(id))
    yield ["FEISHU_APP_ID", "FEISHU_APP_ID is cli_ and then 16 hexadecimal digits."];
  if (domain && !/^(feishu|lark|https?:\/\/\S+)$/.test(domain))
    yield ["FEISHU_DOMAIN", "FEISHU_DOMAIN is feishu, lark or a URL."];
}
