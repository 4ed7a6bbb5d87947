// A `perPerson` server that writes down which credential each call carried: as a program, and over HTTP.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { onTestFinished } from "vitest";
import { holderOf, makeCrm } from "./crm-tools.mjs";
import { makeHome } from "./home.ts";
import { approveServers } from "./world.ts";

export { holderOf };

/** Of the person, or of their second account. */
export const tokenOf = (person, account = 1) => `${person}-4f9Kq2xT7bLm0ZpR${account}`;

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function crmProgram() {
  const folder = makeHome();
  folder.write("crm.jsonl", "");
  const file = join(folder.paths.root, "crm.jsonl");
  const entries = () =>
    readFileSync(file, "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    entry: {
      command: process.execPath,
      args: [join(import.meta.dirname, "crm-server.mjs"), file],
      env: { CRM_TOKEN: `\${person.CRM_TOKEN}` },
      perPerson: true,
    },
    /** Each as `{ tool, args, token }`. */
    calls: () => entries().filter(({ tool }) => tool),
    /** The processes that are alive, each as `{ started: token, pid }`. */
    running: () => entries().filter(({ started, pid }) => started && isRunning(pid)),
  };
}

export async function crmOverHttp() {
  const calls = [];
  const listener = createServer(async (request, response) => {
    const token = request.headers.authorization?.replace("Bearer ", "");
    if (!token || crm.revoked.has(token)) return void response.writeHead(401).end();
    if (request.method !== "POST") return void response.writeHead(405).end();
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await makeCrm(token, (call) => calls.push(call)).server.connect(transport);
    await transport.handleRequest(request, response);
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  onTestFinished(() => {
    listener.close();
    listener.closeAllConnections();
  });
  const crm = {
    entry: {
      url: `http://127.0.0.1:${listener.address().port}/mcp`,
      headers: { Authorization: `Bearer \${person.CRM_TOKEN}` },
      perPerson: true,
    },
    calls: () => calls,
    /** Tokens that get a 401. */
    revoked: new Set(),
  };
  return crm;
}

/** Makes `entry` the approved server `crm` of a world, beside its shop. A running service has to reload. */
export async function addCrm({ home, shop, env }, entry) {
  const files = { command: "none", disabled: true };
  home.write(".mcp.json", { mcpServers: { shop: shop.entry, files, crm: entry } });
  await approveServers(home, env);
}

export function signIn(intray, person, token = tokenOf(person)) {
  return intray.post("/credentials", { person, server: "crm", values: { CRM_TOKEN: token } });
}
