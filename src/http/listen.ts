import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import type { Config } from "../config/config.ts";
import type { Env } from "../config/variables.ts";
import { codeOf, messageOf } from "../lib/errors.ts";
import { Refusal } from "../words/refusal.ts";

export interface Listener {
  /** Where this machine reaches it. */
  url: string;
  close(): Promise<void>;
}

/** Why the service may not listen there, if it may not. */
export function exposureFault({ host }: Config["listen"], env: Env): string | undefined {
  if (env.INTRAY_API_TOKEN || /^(localhost|127(\.\d{1,3}){3}|::1)$/.test(host)) return undefined;
  return `Listening on ${host} lets other machines in. Set INTRAY_API_TOKEN to a long random value first.`;
}

export async function listen(app: Hono, { host, port }: Config["listen"]): Promise<Listener> {
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await new Promise<void>((resolve, reject) =>
    server.once("error", reject).listen(port, host, resolve),
  ).catch((error) => {
    const cause = codeOf(error) === "EADDRINUSE" ? "another program has that port" : messageOf(error);
    throw new Refusal(
      "unavailable",
      `Cannot listen on ${host}:${port}: ${cause}. Set listen in intray.yaml, or pass --listen.`,
    );
  });
  return {
    url: urlOf({ host, port: (server.address() as AddressInfo).port }),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** How a program on this machine reaches what listens there. */
export function urlOf({ host, port }: Config["listen"]): string {
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
