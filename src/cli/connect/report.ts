// What `intray connect` prints. Standard output has the settings alone, so that it can go to `eval` or into a file.

import { visible } from "../../cards/layout/values.ts";
import type { Home } from "../../config/home.ts";
import { shellWord } from "../../tools/mcp/launch.ts";
import { AGENT_NAMES, GATEWAY_SERVER, type HookKind } from "../outside/hook-settings.ts";
import type { AddedClient } from "./add-client.ts";
import { type AgentFile, asJson } from "./agent-settings.ts";
import { isCodingAgent, type Kind } from "./kinds.ts";
import { type Access, exportLines } from "./token-file.ts";

interface Connection {
  home: Home;
  kind: Kind;
  name: string;
  client: AddedClient;
  access: Access;
  files: AgentFile[];
  isWritten: boolean;
  /** Each `file:line` that keeps the agent from reading a file that was written. */
  ignored: string[];
  /** What there is to say about the service. */
  service: string | undefined;
}

const explain = (text: string): boolean => process.stderr.write(`${visible(text)}\n`);

export function printConnection(connection: Connection, json: boolean): void {
  const { home, kind, name, client, access, files, isWritten, service } = connection;
  const show = (settings: string): boolean => json || process.stdout.write(settings);
  explain(
    client.isNew ? `Added the client ${name} to ${home.config}.` : `${name} is a client in ${home.config}.`,
  );
  if (isCodingAgent(kind)) printForAgent(kind, connection, show);
  else if (kind === "shell") printForShell(connection, show);
  else printForMcp(connection, show);
  if (service) explain(service);
  if (!json) return;
  const { url, token, file: tokenFile } = access;
  const settings = files.map(({ path, text }) => ({ path, text }));
  process.stdout.write(asJson({ name, url, token, tokenFile, files: settings, written: isWritten }));
}

type Show = (settings: string) => void;

function printForShell({ access }: Connection, show: Show): void {
  show(exportLines(access));
  const load = `. ${shellWord(access.file)}`;
  if (process.stdout.isTTY) explain(`To set these in this shell, run: ${load}`);
  explain(`Try it: intray ask -- echo hello\nIn a script or a cron job, begin with: ${load}`);
}

function printForMcp({ access, client }: Connection, show: Show): void {
  explain("Give this to your MCP client, in a file that only you can read. It has the token.");
  const server = {
    type: "http",
    url: `${access.url}/mcp`,
    headers: { Authorization: `Bearer ${access.token}` },
  };
  show(asJson({ mcpServers: { [GATEWAY_SERVER]: server } }));
  if (!client.hasGateway)
    explain('It can only ask and report. To offer it tools, run this again with --tools "mcp:<server>:*".');
}

function printForAgent(kind: HookKind, { files, isWritten, ignored }: Connection, show: Show): void {
  for (const { path, text } of files) {
    explain(
      isWritten
        ? `Intray's settings are in ${path}.`
        : `Add this to ${path}, or run this again with --write:`,
    );
    if (!isWritten) show(text);
  }
  const agent = AGENT_NAMES[kind];
  for (const place of ignored)
    explain(
      `${place}: ${agent} ignores a file that has a comment or a trailing comma, so Intray's settings are not in force. Remove them, and run this again.`,
    );
  if (ignored.length === 0)
    explain(
      `With these settings, ${agent} asks before every call but its reads. Every call is blocked while Intray is away.`,
    );
  if (kind === "codex")
    explain(
      "Then start codex, type /hooks, and trust Intray's hooks. Until then Codex skips them without a word, and nothing asks.",
    );
}
