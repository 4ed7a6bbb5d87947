// What `intray check` finds wrong with the clients.

import type { Listing } from "../catalogue/catalogue.ts";
import { type Client, type Config, clientsOf } from "../config/config.ts";
import type { Home } from "../config/home.ts";
import { errorIn, type Problem, warningIn } from "../config/problems.ts";
import { didYouMean } from "../lib/nearest.ts";
import { isApi, isClientTool, matchesRef, parseRef } from "../tools/tool.ts";
import type { Toolbox } from "../tools/toolbox.ts";

export function* clientProblems(
  home: Home,
  config: Config,
  toolbox: Toolbox,
  listings: Listing[],
): Generator<Problem> {
  for (const client of clientsOf(config)) {
    const { name, line } = client;
    if (listings.some(({ id }) => id === name))
      yield errorIn(
        home.config,
        line,
        `clients.${name}: A skill has this name too, and rules could not tell the two apart. Rename the client.`,
      );
    for (const [field, pattern] of servedToolsNamedBy(client)) {
      const fault = faultOf(pattern, toolbox);
      if (fault)
        yield (fault.isSure ? errorIn : warningIn)(
          home.config,
          line,
          `clients.${name}.${field}: ${fault.text}`,
        );
      else if (field === "interruptOn" && !isOffered(client, pattern))
        yield warningIn(
          home.config,
          line,
          `clients.${name}.interruptOn: ${pattern} is not among its tools, so this setting does nothing.`,
        );
    }
  }
}

function servedToolsNamedBy({ client: { tools, interruptOn } }: Client): [field: string, pattern: string][] {
  const fields = {
    tools,
    interruptOn: Object.keys(interruptOn).filter((pattern) => !isClientTool(pattern)),
    "interruptOn.preview": Object.values(interruptOn).flatMap(({ preview }) => preview?.tool ?? []),
  };
  return Object.entries(fields).flatMap(([field, patterns]) =>
    patterns.map((pattern): [string, string] => [field, pattern]),
  );
}

function isOffered({ client }: Client, pattern: string): boolean {
  return client.tools.some((granted) => matchesRef(granted, pattern) || matchesRef(pattern, granted));
}

function faultOf(pattern: string, toolbox: Toolbox): { text: string; isSure: boolean } | undefined {
  const { server } = parseRef(pattern);
  const servers = [...toolbox.entries.map(({ name }) => name), ...toolbox.apis.names];
  if (!servers.includes(server)) {
    const file = isApi(server) ? "intray.yaml" : ".mcp.json";
    return { text: `There is no server "${server}" in ${file}.${didYouMean(server, servers)}`, isSure: true };
  }
  const offer = toolbox.offer(server);
  if (!("tools" in offer)) return { text: `${pattern} cannot be offered. ${offer.reason}`, isSure: false };
  const refs = offer.tools.map(({ ref }) => ref);
  // Nothing is known of the tools of a `perPerson` server until someone has used it.
  if (refs.some((ref) => matchesRef(pattern, ref)) || (offer.isProvisional && refs.length === 0))
    return undefined;
  return { text: `${pattern} matches no tool.${didYouMean(pattern, refs)}`, isSure: !offer.isProvisional };
}
