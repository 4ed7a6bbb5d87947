// What a coding agent's own files have to say, and where they are.

import { homedir } from "node:os";
import { join } from "node:path";
import { resolvePath } from "../../config/home.ts";
import type { Env } from "../../config/variables.ts";
import { packagePath } from "../../lib/package.ts";
import { shellWord } from "../../tools/mcp/launch.ts";
import { GATEWAY_SERVER, type HookKind, type HookSettings, hookSettings } from "../outside/hook-settings.ts";
import { withHooks, withServer } from "./json-settings.ts";
import type { Access } from "./token-file.ts";
import { withTable } from "./toml.ts";

export interface AgentFile {
  path: string;
  /** Intray's part, as a file by itself. */
  text: string;
  /** What the file says now, with Intray's part put in. Throws FileError. */
  merged(): string;
}

export const asJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

export function agentFiles(kind: HookKind, access: Access, hasGateway: boolean, env: Env): AgentFile[] {
  const chosen = kind === "codex" ? env.CODEX_HOME : env.CLAUDE_CONFIG_DIR;
  const folder = resolvePath(process.cwd(), chosen || (kind === "codex" ? "~/.codex" : "~/.claude"));
  const path = join(folder, kind === "codex" ? "hooks.json" : "settings.json");
  const settings = hooksFor(kind, access);
  const hooks = { path, text: asJson(settings), merged: () => withHooks(path, kind, settings) };
  if (!hasGateway) return [hooks];
  if (kind === "codex") return [hooks, codexGateway(join(folder, "config.toml"), access)];
  return [hooks, claudeGateway(join(chosen ? folder : homedir(), ".claude.json"), access)];
}

/** Every path is absolute and every other word is built into the shell, so that it works with any PATH. */
function hooksFor(kind: HookKind, access: Access): HookSettings {
  const [node, script, file] = [process.execPath, packagePath("dist/src/main.js"), access.file].map(
    shellWord,
  );
  const check = `test -x ${node} && test -r ${script} && test -r ${file}`;
  const run = `. ${file} && exec ${node} ${script} hook ${kind}`;
  // Only exit code 2 with a reason blocks a call, and a shell gives 127 for what it cannot find. At the other events,
  // 2 would tell the model to go on, and some shells give it for a file that they cannot load.
  const reason = `Blocked: the Intray hook is missing. Run intray connect ${kind} again.`;
  const before = hookSettings(kind, `${check} || { echo '${reason}' >&2; exit 2; }; ${run}`);
  const { PreToolUse = [] } = before.hooks;
  return { hooks: { ...hookSettings(kind, `test -r ${file} && ${run}`).hooks, PreToolUse } };
}

/** Both agents can take a server's headers from a command, which keeps the token out of their files. */
function headersCommand({ file }: Access): string {
  return `. ${shellWord(file)} && printf '{"Authorization":"Bearer %s"}' "$INTRAY_CLIENT_TOKEN"`;
}

function claudeGateway(path: string, access: Access): AgentFile {
  const server = { type: "http", url: `${access.url}/mcp`, headersHelper: headersCommand(access) };
  return {
    path,
    text: asJson({ mcpServers: { [GATEWAY_SERVER]: server } }),
    merged: () => withServer(path, server),
  };
}

function codexGateway(path: string, access: Access): AgentFile {
  // Codex would otherwise ask for each call itself, and refuse it under `codex exec`. Intray does the asking.
  const server = {
    url: `${access.url}/mcp`,
    http_headers_helper: headersCommand(access),
    default_tools_approval_mode: "approve",
    // Codex would otherwise wait one second for the list of tools, and then work without them, saying nothing.
    required: true,
  };
  const table = ["mcp_servers", GATEWAY_SERVER];
  const lines = Object.entries(server).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  const text = `[${table.join(".")}]\n${lines.join("")}`;
  return { path, text, merged: () => withTable(path, table, text) };
}
