import { parseEnv } from "node:util";
import type { Secrets } from "../lib/secrets.ts";
import { notBuilt } from "./fields.ts";
import type { Home } from "./home.ts";
import { errorIn, FileError, type Problem } from "./problems.ts";
import { readTextFile } from "./text-file.ts";
import type { Env } from "./variables.ts";

const RESERVED = ["INTRAY_DATABASE_URL", "FEISHU_APP_ID", "FEISHU_APP_SECRET"];
const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/;
const SHORTEST_API_TOKEN = 16;

/** The home's `.env` under the process's own variables. Throws FileError. */
export function loadEnvironment(home: Home, inherited: Env, secrets: Secrets): Env {
  const text = readTextFile(home.env) ?? "";
  const env: Env = { ...parseEnv(text), ...inherited };
  for (const [name, value] of Object.entries(env)) if (SECRET_NAME.test(name)) secrets.add(value);

  const lines = text.split("\n");
  const problems = [...syntaxProblems(home.env, lines)];
  for (const [name, message] of settingFaults(env)) {
    const line = lines.findIndex((candidate) => candidate.match(ASSIGNMENT)?.[1] === name) + 1;
    problems.push(line ? errorIn(home.env, line, message) : errorIn("environment", null, message));
  }
  if (problems.length > 0) throw new FileError(problems);
  return env;
}

const ASSIGNMENT = /^\s*(?:export\s+)?([\w.-]+)\s*=\s*(.*)$/;

/** Node's parser skips or misreads a bad line without a word. The line is never quoted: it may be a key. */
function* syntaxProblems(file: string, lines: string[]): Generator<Problem> {
  let openQuote: string | undefined;
  for (const [index, line] of lines.entries()) {
    if (openQuote) {
      if (line.includes(openQuote)) openQuote = undefined;
      continue;
    }
    if (/^\s*(#|$)/.test(line)) continue;
    const value = line.match(ASSIGNMENT)?.[2];
    if (value === undefined) yield errorIn(file, index + 1, "Expected NAME=value, or a comment after #.");
    else if (/^[“”‘’]/.test(value))
      yield errorIn(file, index + 1, "This value has curly quotes. Remove them.");
    else openQuote = value.match(/^(["'`])(?!.*\1)/)?.[1];
  }
}

function* settingFaults(env: Env): Generator<[name: string, message: string]> {
  for (const name of RESERVED) if (env[name]) yield [name, notBuilt(name)];
  if (env.INTRAY_API_TOKEN && env.INTRAY_API_TOKEN.length < SHORTEST_API_TOKEN) {
    yield ["INTRAY_API_TOKEN", `INTRAY_API_TOKEN needs at least ${SHORTEST_API_TOKEN} characters.`];
  }
  const { SLACK_BOT_TOKEN: bot, SLACK_APP_TOKEN: app } = env;
  if (bot && !app) {
    const http = env.SLACK_SIGNING_SECRET ? " Slack over HTTP is not available in this version." : "";
    yield ["SLACK_BOT_TOKEN", `Slack also needs SLACK_APP_TOKEN, the app-level token (xapp-…).${http}`];
  }
  if (app && !bot) yield ["SLACK_APP_TOKEN", "Slack also needs SLACK_BOT_TOKEN, the bot token (xoxb-…)."];
  if (bot?.startsWith("xapp-")) {
    yield ["SLACK_BOT_TOKEN", "SLACK_BOT_TOKEN holds an app-level token. The bot token starts with xoxb-."];
  }
}
