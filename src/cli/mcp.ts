// `intray mcp list`, `approve` and `revoke`.
import { createHome, type Home } from "../config/home.ts";
import { FileError, formatProblem } from "../config/problems.ts";
import { isObject } from "../lib/json.ts";
import { didYouMean } from "../lib/nearest.ts";
import { liveHolder } from "../store/lock-holder.ts";
import type { Store, Tx } from "../store/store.ts";
import { type ApprovedEntry, approveServer, revokeServer } from "../tools/mcp/approvals.ts";
import { type Launch, shellWord } from "../tools/mcp/launch.ts";
import { whyNotConfined } from "../tools/sandbox/bubblewrap.ts";
import { Refusal } from "../words/refusal.ts";
import { Client } from "./client.ts";
import { openStore } from "./database.ts";
import { columns, confirm, indent, type OutputOptions, print, printData } from "./output.ts";
import { type Survey, serverState, serverToJson, survey } from "./survey.ts";

export async function list(home: Home, options: OutputOptions): Promise<void> {
  const { servers, problems: found, secrets } = await readServers(home);
  const problems = found.map((problem) => ({ ...problem, message: secrets.mask(problem.message) }));
  const table = columns(servers.map((server) => [server.name, server.transport, serverState(server)]));
  printData({ servers: servers.map(serverToJson), problems }, options, () =>
    [table || `There are no servers in ${home.mcp}.`, ...problems.map(formatProblem)].join("\n"),
  );
}

export async function approve(
  home: Home,
  names: string[],
  { all, yes }: { all?: boolean; yes?: boolean },
): Promise<void> {
  if (!all && names.length === 0) throw new Refusal("invalid", "Name the servers to approve, or pass --all.");
  const { servers, secrets } = await readServers(home);
  const chosen = all
    ? servers.filter((server) => server.enabled && !server.approved)
    : names.map((name) => named(servers, name));
  if (chosen.length === 0) print("No server waits for approval.");

  for (const server of chosen) {
    if (!server.launch) {
      print(server.problems.map(formatProblem).join("\n"));
      process.exitCode = 1;
      continue;
    }
    print(secrets.mask([describe(server, server.launch), ...server.problems.map(formatProblem)].join("\n")));
    if (!yes && process.stdin.isTTY && !(await confirm(`Approve ${server.name}?`, process.stdout))) continue;
    await change(home, (tx) => approveServer(tx, server));
    print(`Approved ${server.name}.`);
  }
}

export async function revoke(home: Home, name: string): Promise<void> {
  named((await readServers(home)).servers, name);
  await change(home, (tx) => revokeServer(tx, name));
  print(`${name} is no longer approved.`);
}

export async function readServers(home: Home): Promise<Survey> {
  const found = await survey(home);
  const problems = found.problems.filter(({ file }) => file !== home.config);
  if (found.servers.length === 0 && problems.length > 0) throw new FileError(problems);
  return { ...found, problems };
}

export function named(servers: ApprovedEntry[], name: string): ApprovedEntry {
  const server = servers.find((candidate) => candidate.name === name);
  if (server) return server;
  throw new Refusal(
    "not_found",
    `There is no server "${name}" in .mcp.json.${didYouMean(
      name,
      servers.map((known) => known.name),
    )}`,
  );
}

export async function change(home: Home, work: (tx: Tx, store: Store) => Promise<void>): Promise<void> {
  createHome(home);
  const store = await openStore(home);
  await store
    .write((tx) => work(tx, store))
    .then(() => store.notifyReplicas("config"))
    .finally(() => store.close());
  if (liveHolder(home)?.url) await new Client(home).post("/reload");
}

function describe({ name, written, plugin }: ApprovedEntry, launch: Launch): string {
  const pairs = (label: string, values: unknown, joint: string): string[][] =>
    Object.entries(isObject(values) ? values : {}).map(([key, value]) => [label, `${key}${joint}${value}`]);
  const facts =
    "url" in launch
      ? [["at", launch.url], ...pairs("with", written.headers, ": "), ...pairs("oauth", written.oauth, ": ")]
      : [
          ["runs", [launch.command, ...launch.args].map(shellWord).join(" ")],
          ["in", launch.cwd],
          ...pairs("with", written.env, "="),
        ];
  if (written.tools) facts.push(["only", launch.tools.join(", ") || "no tools"]);
  if (launch.disabledTools.length > 0) facts.push(["without", launch.disabledTools.join(", ")]);
  if (plugin) facts.push(["from", plugin]);
  const stake =
    "url" in launch
      ? "which is sent whatever its tools are given"
      : whyNotConfined()
        ? "with all of your rights on this machine"
        : "with your rights on this machine, but in a sandbox that hides Intray's keys and data";
  return `${name}, ${stake}:\n${indent(columns(facts))}`;
}
