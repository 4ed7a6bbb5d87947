// `intray connect`: adds a client to the home, and gives its program the settings that reach Intray.

import { loadEnvironment } from "../../config/environment.ts";
import { createHome, type Home } from "../../config/home.ts";
import { formatProblem, isError, type Problem } from "../../config/problems.ts";
import { replaceFiles } from "../../config/replace-files.ts";
import { personId } from "../../config/schema.ts";
import { Secrets } from "../../lib/secrets.ts";
import { refuseVanishedConfig } from "../../lifecycle/vanished-config.ts";
import { liveHolder } from "../../store/lock-holder.ts";
import { Refusal } from "../../words/refusal.ts";
import { Client } from "../client.ts";
import { hasDatabase, readStored } from "../database.ts";
import type { OutputOptions } from "../output.ts";
import { addClient, type ClientSettings } from "./add-client.ts";
import { agentFiles } from "./agent-settings.ts";
import { firstLineBeyondJson } from "./json-settings.ts";
import { isCodingAgent, type Kind } from "./kinds.ts";
import { printConnection } from "./report.ts";
import { accessFor, tokenFileText } from "./token-file.ts";

interface ConnectOptions extends ClientSettings, OutputOptions {
  name?: string;
  url?: string;
  write?: boolean;
}

/** Everything is worked out before anything is written, so a Refusal leaves every file as it was. */
export async function connect(home: Home, kind: Kind, options: ConnectOptions): Promise<void> {
  const { name = kind, owner, expect, tools, url, write = false, json = false } = options;
  const badName = personId.safeParse(name).error?.issues[0];
  if (badName) throw new Refusal("invalid", `--name: ${badName.message}`);
  if (write && !isCodingAgent(kind))
    throw new Refusal(
      "invalid",
      `--write is for claude-code and codex. Without it, ${kind}'s settings are printed.`,
    );

  createHome(home);
  loadEnvironment(home, process.env, new Secrets());
  const client = addClient(home, process.env, kind, name, { owner, expect, tools });
  // With a client written into it, a file that has vanished would pass for a whole one.
  if (hasDatabase(home))
    await readStored(home, (db) => refuseVanishedConfig(db, home, client.configBefore), { anyFormat: true });
  const access = accessFor(home, client.configBefore, name, client.token, url);
  const files = isCodingAgent(kind) ? agentFiles(kind, access, client.hasGateway, process.env) : [];
  const written = write
    ? files.map(({ path, merged }) => ({ path, text: merged(), mayMakeFolder: true }))
    : [];

  replaceFiles([
    // Before intray.yaml, which does not load without the token.
    { path: home.env, text: client.envText, mode: 0o600 },
    { path: home.config, text: client.configText },
    { path: access.file, text: tokenFileText(access), mode: 0o600, mayMakeFolder: true },
    ...written,
  ]);
  const service = await tellService(home);
  const ignored = written.flatMap(({ path, text }) => {
    const line = path.endsWith(".json") && firstLineBeyondJson(text);
    return line ? `${path}:${line}` : [];
  });
  if (ignored.length > 0) process.exitCode = 1;
  printConnection({ home, kind, name, client, access, files, isWritten: write, ignored, service }, json);
}

/** Returns what the person should know about the service, if anything. */
async function tellService(home: Home): Promise<string | undefined> {
  if (!liveHolder(home)?.url) return "Intray is not running. Start it with: intray serve";
  try {
    const { problems } = await new Client(home).post<{ problems: Problem[] }>("/reload");
    const errors = problems.filter(
      (problem) => isError(problem) && [home.config, home.env].includes(problem.file),
    );
    if (errors.length === 0) return undefined;
    process.exitCode = 1;
    return `The running service cannot take the client in until this is mended:\n${errors.map(formatProblem).join("\n")}`;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `The running service could not be told, and will read the change by itself in a moment. ${error.message}`;
  }
}
