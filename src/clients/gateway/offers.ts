// Which of Intray's servers and APIs a client may use, and what they offer it.

import { usableOffer } from "../../catalogue/readiness.ts";
import { whyBarred } from "../../catalogue/users.ts";
import { type Client, findClient } from "../../config/config.ts";
import { matchesRef, type Offer, parseRef } from "../../tools/tool.ts";
import type { Phrase } from "../../words/phrase.ts";
import type { GatewayDeps } from "./exchange.ts";

export function serversOf({ client }: Client): string[] {
  return [...new Set(client.tools.map((pattern) => parseRef(pattern).server))];
}

export function isGranted({ client }: Client, ref: string): boolean {
  return client.tools.some((pattern) => matchesRef(pattern, ref));
}

/** As with a skill, all the work of a client that may use someone's own account is kept from channels and deputies. */
export function usesOwnAccounts({ toolbox }: GatewayDeps, client: Client): boolean {
  return serversOf(client).some((server) => toolbox.isPerPerson(server));
}

/** Why the server's `users` leave out the person whom the client works for, if they do. */
export function whyServerIsBarred(
  { config, toolbox }: GatewayDeps,
  client: string,
  owner: string,
  server: string,
): Phrase | undefined {
  const tools = [server.startsWith("api:") ? `${server}:*` : `mcp:${server}:*`];
  return whyBarred(
    config(),
    toolbox.entries,
    { id: client, users: undefined, tools },
    { owner, trigger: client },
  );
}

/** Why a call that has been recorded may not be made after all. The settings can change while it waits. */
export function whyToolIsBarred(
  deps: GatewayDeps,
  name: string,
  owner: string,
  ref: string,
): Phrase | undefined {
  const client = findClient(deps.config(), name);
  if (!client || !isGranted(client, ref)) return `${ref} is no longer among the tools of ${name}.`;
  return whyServerIsBarred(deps, name, owner, parseRef(ref).server);
}

export function usableBy({ config }: GatewayDeps, client: string, server: string, offer: Offer): Offer {
  return usableOffer({ kind: "client", identity: client }, server, offer, config());
}

/** What the server offers the client's owner now, narrowed to the client's `tools`. */
export async function offerToClient(deps: GatewayDeps, client: Client, server: string): Promise<Offer> {
  await deps.toolbox.catchUp([server]);
  return narrowed(deps, client, server, await deps.toolbox.offerTo(client.owner, server));
}

/** Only good for describing the tools of a server that is away. */
export function lastOfferToClient(deps: GatewayDeps, client: Client, server: string): Offer {
  return narrowed(deps, client, server, deps.toolbox.lastOfferTo(client.owner, server));
}

function narrowed(deps: GatewayDeps, client: Client, server: string, given: Offer): Offer {
  const offer = usableBy(deps, client.name, server, given);
  if ("reason" in offer) return offer;
  return { ...offer, tools: offer.tools.filter(({ ref, unusable }) => !unusable && isGranted(client, ref)) };
}
