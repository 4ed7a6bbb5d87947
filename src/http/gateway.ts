// The route of the MCP gateway. What it serves is in clients/gateway/.

import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { OpenRequests } from "../clients/gateway/open-requests.ts";
import { Refusal } from "../words/refusal.ts";
import { type AdmitClient, clientOfRequest } from "./client-access.ts";
import type { DoorVariables } from "./client-door.ts";
import type { HttpDeps } from "./deps.ts";
import { parseBody } from "./requests.ts";

/** The SDK checks the rest. A batch is refused, since it would pass many calls off as one request. */
export const mcpMessage = z
  .looseObject({ jsonrpc: z.literal("2.0") })
  .describe("One JSON-RPC message of MCP.");

type Bindings = { Bindings: HttpBindings; Variables: DoorVariables };

export function gatewayRoutes(deps: HttpDeps, admit: AdmitClient): Hono<Bindings> {
  const routes = new Hono<Bindings>();
  const open = new OpenRequests();
  routes.all("/", async (c) => {
    const { outgoing } = c.env;
    const wasSent = new Promise<boolean>((resolve) => {
      outgoing.once("finish", () => resolve(true)).once("close", () => resolve(false));
      if (outgoing.closed) resolve(false);
    });
    refuseOtherOrigins(c);
    const isClientsPost = c.req.method === "POST" && !!clientOfRequest(c, deps.config());
    const message = isClientsPost ? await readMessage(c, admit) : undefined;
    // If a busy client's cancellation were turned away, the answer would count as received, and its repeat as a new call.
    const client = admit(c, message?.method === "notifications/cancelled" ? "cancellation" : "request");
    // There is no stream to listen to, and no session to end.
    if (!message) return c.body(null, 405, { Allow: "POST" });

    c.set("isHousekeeping", message.method !== "tools/call");
    const { answerMcp } = await import("../clients/gateway/protocol.ts");
    const signal = AbortSignal.any([deps.stopping, c.req.raw.signal]);
    return answerMcp(c.req.raw, message, { deps, client, signal, wasSent }, open);
  });
  return routes;
}

/** One that cannot be read counts against its client's rate too. */
function readMessage(c: Context, admit: AdmitClient): Promise<z.infer<typeof mcpMessage>> {
  return parseBody(c, mcpMessage).catch((error) => {
    admit(c);
    throw error;
  });
}

/** Only a browser sends an Origin, and no other site's page has any business here. */
function refuseOtherOrigins(c: Context): void {
  const origin = c.req.header("Origin");
  if (origin === undefined || (URL.canParse(origin) && new URL(origin).host === c.req.header("Host"))) return;
  throw new Refusal("forbidden", "The gateway takes no requests from another site's page.");
}
