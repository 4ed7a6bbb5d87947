// Where everything is in a home, and what a new one starts with.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf } from "../lib/errors.ts";
import { Refusal } from "../words/refusal.ts";
import type { Env } from "./variables.ts";

const PARTS = {
  config: "intray.yaml",
  env: ".env",
  mcp: ".mcp.json",
  skills: "skills",
  agents: "agents",
  plugins: "plugins",
  workspace: "workspace",
  received: "received-files",
  sandbox: ".sandbox",
  memory: "memory",
  memoryIndex: "memory-index",
  worktrees: "worktrees",
  scratch: "scratch",
  database: "intray.db",
  checkpoints: "checkpoints.db",
  progressMark: "last-activity",
  token: "api-token",
  clientTokens: "client-tokens",
  lock: "service.lock",
  service: "service.json",
};

/** The absolute path of everything in a home. */
export type Home = Record<keyof typeof PARTS | "root", string>;

export function locateHome(flag: string | undefined, env: Env): Home {
  const root = resolvePath(process.cwd(), flag || env.INTRAY_HOME || "~/.intray");
  const parts = Object.entries(PARTS).map(([part, name]) => [part, join(root, name)]);
  return { root, ...Object.fromEntries(parts) };
}

/** A file, or a PostgreSQL URL. */
export function databaseOf(home: Home, env: Env): string {
  return env.INTRAY_DATABASE_URL || home.database;
}

export function resolvePath(base: string, path: string): string {
  return resolve(base, path.replace(/^~(?=$|\/)/, homedir()));
}

const FIRST_CONFIG = `# Every key is optional, and changes apply when you save. \`intray check\` finds mistakes.

# model: anthropic:claude-sonnet-5

# people:
#   lead: { slack: U012AB3CD, timezone: Europe/Berlin, admin: true }

# attention:
#   pingsPerDay: 3
#   quiet: "22:00-08:00"
#   digestAt: "09:00"

# triggers:
#   hourly: { skill: folder-watch, cron: "0 * * * *" }
`;

const FIRST_ENV = `# Changes apply when you save, but those for Slack and Feishu after a restart.

# ANTHROPIC_API_KEY=
# OPENAI_API_KEY=

# SLACK_BOT_TOKEN=
# SLACK_APP_TOKEN=

# FEISHU_APP_ID=
# FEISHU_APP_SECRET=
`;

/** Adds whatever is missing, for its owner's eyes only, and changes nothing that exists. */
export function createHome(home: Home): void {
  // The global `crypto` is loaded on first use. Every command loads this file, and few of them make a home.
  const token = Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString("base64url");
  const files = {
    [home.config]: FIRST_CONFIG,
    [home.env]: FIRST_ENV,
    [home.token]: `${token}\n`,
  };
  try {
    for (const folder of [home.skills, home.workspace, home.scratch])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const [path, text] of Object.entries(files)) {
      if (!existsSync(path)) writeFileSync(path, text, { mode: 0o600 });
    }
  } catch (error) {
    throw new Refusal("unavailable", `Cannot use ${home.root} as the home: ${messageOf(error)}.`);
  }
}

export function apiToken(home: Home, env: Env): string {
  const token = env.INTRAY_API_TOKEN || readFileSync(home.token, "utf8").trim();
  if (!token)
    throw new Refusal("invalid", `${home.token} is empty. Delete it, and Intray makes a new token.`);
  return token;
}
