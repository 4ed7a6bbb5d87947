// The tools that a client is offered, as MCP describes them, and the way back from a name to a tool.

import { z } from "zod";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { didYouMean } from "../../lib/nearest.ts";
import { clip } from "../../lib/text.ts";
import { askForLogin, isLoginAskedFor } from "../../lifecycle/awaiting-login.ts";
import { markOwnerOnly } from "../../runs/amend.ts";
import { ASK } from "../../tools/builtins/ask.ts";
import { maskTool } from "../../tools/masking.ts";
import { nameForModel } from "../../tools/model-names.ts";
import type { LoginWanted, Tool } from "../../tools/tool.ts";
import { phrase, say } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { startClientRun } from "../runs.ts";
import type { Exchange, McpTool } from "./exchange.ts";
import { lastOfferToClient, offerToClient, serversOf, whyServerIsBarred } from "./offers.ts";

export const resultArgs = z.object({ id: z.string().describe("The id that the call was answered with") });

export const reportArgs = z.object({
  text: z
    .string()
    .trim()
    .min(1)
    .describe("The outcome in the first line, and then what matters. Or [SILENT]"),
  failed: z.boolean().optional().describe("True if the work could not be done"),
});

export const OWN_TOOLS = {
  result: {
    name: "intray_result",
    description:
      'Fetches the result of a call that was answered with "Pending". It waits for up to 45 seconds, and may answer "Pending" again. It never makes a call a second time.',
    inputSchema: asInputSchema(z.toJSONSchema(resultArgs, { io: "input" })),
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  ask: { ...describe(ASK), name: "intray_ask" },
  report: {
    name: "intray_report",
    description:
      "Leaves a letter in the inbox of the person you work for. Call it once, when your work is over. Claim only what your tools' results show.",
    inputSchema: asInputSchema(z.toJSONSchema(reportArgs, { io: "input" })),
    annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  },
} satisfies Record<string, McpTool>;

/** A client reads the list once, so a server that is away for now is listed as it last was. */
export async function listTools(exchange: Exchange): Promise<McpTool[]> {
  const { deps, client } = exchange;
  const toolsOf = async (server: string): Promise<Tool[]> => {
    if (whyServerIsBarred(deps, client.name, client.owner, server)) return [];
    const offer = await offerToClient(deps, client, server);
    if ("tools" in offer) return offer.tools;
    if (offer.login) await askOwnerToSignIn(exchange, offer.login);
    const last = lastOfferToClient(deps, client, server);
    return "tools" in last ? last.tools : [];
  };
  const tools = (await Promise.all(serversOf(client).map(toolsOf))).flat();
  return [...tools.map((tool) => describe(maskTool(tool, deps.secrets))), ...Object.values(OWN_TOOLS)];
}

/** Throws Refusal if the client has no such tool, or cannot use it now. */
export async function findTool(exchange: Exchange, name: string): Promise<Tool> {
  const { deps, client } = exchange;
  const names = Object.values(OWN_TOOLS).map((tool) => tool.name);
  let away: string | undefined;
  for (const server of serversOf(client).filter((server) => mayBeOfServer(name, server))) {
    const barred = whyServerIsBarred(deps, client.name, client.owner, server);
    const offer = barred
      ? { reason: say(barred), login: undefined }
      : await offerToClient(deps, client, server);
    if ("tools" in offer) {
      const tool = offer.tools.find(({ ref }) => nameForModel(ref) === name);
      if (tool) return tool;
      names.push(...offer.tools.map(({ ref }) => nameForModel(ref)));
    } else if (offer.login) {
      await askOwnerToSignIn(exchange, offer.login);
      away = `${offer.reason} They have been asked to sign in. Make the call again once they have.`;
    } else away = offer.reason;
  }
  const cause = away ?? `There is no tool "${clip(name, 80)}".${didYouMean(name, names)}`;
  throw new Refusal("unavailable", phrase("both", "Nothing was sent.", cause));
}

/** So that a call starts no other server for its owner. A name that had to be altered does not show its server. */
function mayBeOfServer(name: string, server: string): boolean {
  return name.startsWith("_") || name.startsWith(`${server.replace(/^api:/, "api__")}__`);
}

/** No call has been recorded, so the Action gets a run of its own, which ends once the Action is closed. */
async function askOwnerToSignIn({ deps, client }: Exchange, login: LoginWanted): Promise<void> {
  await deps.store.write(async (tx) => {
    if (await isLoginAskedFor(tx.db, client.owner, login.server)) return;
    const run = await startClientRun(tx, deps.config(), client, undefined);
    await askForLogin(tx, deps.config(), await markOwnerOnly(tx, run.id), login);
    tx.wake("clients");
  });
}

function describe({ ref, title, description, schema, annotations }: Tool): McpTool {
  return { name: nameForModel(ref), title, description, inputSchema: asInputSchema(schema), annotations };
}

/** The SDK's clients refuse a whole list in which one tool's schema is looser than this. */
function asInputSchema({ properties, required, ...schema }: JsonObject): McpTool["inputSchema"] {
  const named = Object.entries(isObject(properties) ? properties : {}).map(([name, property]) => [
    name,
    isObject(property) ? property : property === false ? { not: {} } : {},
  ]);
  return {
    ...schema,
    type: "object",
    properties: Object.fromEntries(named),
    ...(Array.isArray(required) && { required: required.map(String) }),
  };
}
