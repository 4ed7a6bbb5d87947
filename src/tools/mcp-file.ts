// Reads .mcp.json. Nothing here launches anything.
import { createRequire } from "node:module";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { z } from "zod";
import { explainIssues, section } from "../config/fields.ts";
import { type Home, resolvePath } from "../config/home.ts";
import { errorIn, FileError, type Problem } from "../config/problems.ts";
import { readTextFile } from "../config/text-file.ts";
import { type Env, expand, explainUnset } from "../config/variables.ts";
import { MINUTE } from "../lib/clock.ts";
import { sha256 } from "../lib/hash.ts";
import { isObject, type JsonObject } from "../lib/json.ts";
import type { Secrets } from "../lib/secrets.ts";

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
  callTimeoutMs: number;
}

export interface ServerEntry {
  name: string;
  transport: "stdio" | "http" | "sse";
  enabled: boolean;
  /** The one agent that may use it. */
  identity?: string | undefined;
  bundled: boolean;
  /** As the operator wrote it, with no variable expanded. */
  written: unknown;
  /** What an approval is given for. A secret rotated in `env` does not change it; a different program does. */
  fingerprint: string;
  /** Absent when there is a problem. */
  launch?: Launch;
  problems: Problem[];
}

const stdioEntry = section({
  type: z.enum(["stdio", "local"]).optional(),
  command: z.string().min(1, "Name the program to run"),
  args: z.array(z.union([z.string(), z.number()]).transform(String)).default([]),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).default({}),
  cwd: z.string().default("."),
  timeout: z
    .int()
    .min(1000, "It is in milliseconds: write 60000 for a minute")
    .max(24 * 60 * MINUTE)
    .default(MINUTE),
  identity: z.string().min(1).optional(),
  disabled: z.boolean().optional(),
  enabled: z.boolean().optional(),
  description: z.string().optional(),
});

export function filesServer(home: Home, folders: string[]): ServerEntry {
  const program = createRequire(import.meta.url).resolve(
    "@modelcontextprotocol/server-filesystem/dist/index.js",
  );
  const written = { command: process.execPath, args: [program, home.workspace, ...folders] };
  const launch = { ...written, env: {}, cwd: home.workspace, callTimeoutMs: MINUTE };
  return {
    name: "files",
    transport: "stdio",
    enabled: true,
    bundled: true,
    written,
    fingerprint: "",
    launch,
    problems: [],
  };
}

/** Throws FileError if the file as a whole cannot be read; a bad entry only carries its problems. */
export function readMcpFile(home: Home, env: Env, secrets: Secrets): ServerEntry[] {
  const text = readTextFile(home.mcp) ?? "";
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const hint = /[“”]/.test(text)
      ? "Replace the curly quotes with straight ones."
      : "Check the commas and brackets.";
    const message = `This is not valid JSON (${printParseErrorCode(errors[0].error)}). ${hint}`;
    throw new FileError([errorIn(home.mcp, lineAt(errors[0].offset), message)]);
  }
  if (!tree) return [];

  const list = findNodeAtLocation(tree, ["mcpServers"]) ?? findNodeAtLocation(tree, ["servers"]) ?? tree;
  const entries: unknown = getNodeValue(list);
  if (!isObject(entries)) {
    const message = 'Expected { "mcpServers": { "<name>": { "command": "…" } } }.';
    throw new FileError([errorIn(home.mcp, lineAt(list.offset), message)]);
  }
  const [lost] = unreadEntries(tree, list);
  if (lost) {
    const message = `"${lost.value}" appears twice, or outside mcpServers. Give each server one entry, inside it.`;
    throw new FileError([errorIn(home.mcp, lineAt(lost.offset), message)]);
  }
  return Object.entries(entries)
    .filter(([name]) => name !== "$schema")
    .map(([name, written]) => {
      const problems: Problem[] = [];
      const complain = (message: string, key?: PropertyKey): undefined => {
        const node =
          findNodeAtLocation(list, [name, String(key)]) ?? findNodeAtLocation(list, [name]) ?? list;
        problems.push(errorIn(home.mcp, lineAt(node.offset), `Server "${name}": ${message}`));
      };
      const fields = isObject(written) ? written : {};
      const transport = transportOf(fields);
      if (/[:*]/.test(name)) complain("A server's name cannot contain : or *. Rename it.");
      const launch =
        transport === "stdio"
          ? readLaunch(written, { home, env, secrets }, complain)
          : complain(
              "Remote servers are not available in this version of Intray. Use one that has a command.",
            );
      const enabled = fields.disabled !== true && fields.enabled !== false;
      return {
        name,
        transport,
        enabled,
        identity: typeof fields.identity === "string" ? fields.identity : undefined,
        bundled: false,
        written,
        fingerprint: fingerprintOf(fields, launch),
        launch: problems.length === 0 ? launch : undefined,
        problems: enabled ? problems : problems.map((problem) => ({ ...problem, level: "warning" })),
      };
    });
}

/** The names of entries that JSON would drop for a later one, or that stand beside the list. */
function unreadEntries(tree: Node, list: Node): Node[] {
  const namesIn = (node: Node): Node[] =>
    node.children?.flatMap((property) => property.children?.[0] ?? []) ?? [];
  const doubled = namesIn(list).filter(
    (name, index, all) => all.findIndex(({ value }) => value === name.value) < index,
  );
  const beside =
    tree === list ? [] : namesIn(tree).filter(({ value }) => findNodeAtLocation(tree, [value, "command"]));
  return [...doubled, ...beside];
}

function transportOf({ type, url, command }: JsonObject): ServerEntry["transport"] {
  if (type === "sse") return "sse";
  return type === "http" || type === "streamable-http" || (url !== undefined && !command) ? "http" : "stdio";
}

function readLaunch(
  written: unknown,
  { home, env, secrets }: { home: Home; env: Env; secrets: Secrets },
  complain: (message: string, key?: PropertyKey) => undefined,
): Launch | undefined {
  const parsed = stdioEntry.safeParse(written, { reportInput: true });
  if (!parsed.success) {
    for (const { path, message } of explainIssues(parsed.error)) complain(message, path[0]);
    return undefined;
  }
  const fill = (key: string, template: string): string => {
    const { text, unset, values } = expand(template, env);
    for (const name of unset) complain(explainUnset(name), key);
    if (key === "env") for (const value of values) secrets.add(value);
    return text;
  };
  const entry = parsed.data;
  return {
    command: fill("command", entry.command),
    args: entry.args.map((arg) => fill("args", arg)),
    env: Object.fromEntries(Object.entries(entry.env).map(([name, value]) => [name, fill("env", value)])),
    cwd: resolvePath(home.root, fill("cwd", entry.cwd)),
    callTimeoutMs: entry.timeout,
  };
}

function fingerprintOf(written: JsonObject, launch: Launch | undefined): string {
  const variables = Object.entries(isObject(written.env) ? written.env : {}).sort();
  return sha256(JSON.stringify([launch?.command, launch?.args, written.cwd, variables]));
}
