// Finds the client that a request comes from, and holds it to its rate.

import type { Context } from "hono";
import { type Client, type Config, clientsOf } from "../config/config.ts";
import { DoorRefusal } from "../inbox/door.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { HttpDeps } from "./deps.ts";
import { RateLimits } from "./rate-limits.ts";
import { bearerToken } from "./requests.ts";
import { isSameSecret } from "./sign-in.ts";

/** Throws Refusal unless the request is a client's, and may be served. Each `kind` has the client's rate to itself. */
export type AdmitClient = (c: Context, kind?: "request" | "cancellation") => Client;

export function clientOfRequest(c: Context, config: Config): Client | undefined {
  const token = bearerToken(c) ?? "";
  return clientsOf(config).find(({ client }) => isSameSecret(token, client.token));
}

export function clientAccess(deps: HttpDeps): AdmitClient {
  const limits = new RateLimits(deps.clock);
  return (c, kind = "request") => {
    const client = clientOfRequest(c, deps.config());
    if (!client) {
      c.header("WWW-Authenticate", "Bearer");
      throw new Refusal(
        "unauthorized",
        "Send Authorization: Bearer with the token of a client in intray.yaml. intray connect adds one.",
      );
    }
    const { name, pausedBecause } = client;
    const { perMinute, token } = client.client;
    if (isSameSecret(token, deps.token))
      throw new DoorRefusal("forbidden", phrase("clientHasOperatorToken", name), phrase("changeClientToken"));
    if (pausedBecause) throw new DoorRefusal("forbidden", pausedBecause, phrase("nameAnotherOwner"));
    if (deps.catalogue.asWritten(name))
      throw new DoorRefusal("forbidden", phrase("clientNamedAsSkill", name), phrase("renameClient"));
    if (!limits.allows(c, `${kind} ${name}`, perMinute))
      throw new DoorRefusal(
        "too_many",
        phrase("clientTooFrequent", name, perMinute),
        phrase("raiseClientRate"),
      );
    return client;
  };
}
