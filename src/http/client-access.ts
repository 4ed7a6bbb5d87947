// Finds the client that a request comes from, and holds it to its rate.

import type { Context } from "hono";
import { type Client, clientsOf } from "../config/config.ts";
import { Refusal } from "../words/refusal.ts";
import type { HttpDeps } from "./deps.ts";
import { RateLimits } from "./rate-limits.ts";
import { bearerToken } from "./requests.ts";
import { isSameSecret } from "./sign-in.ts";

/** Throws Refusal unless the request is a client's, and may be served. */
export type AdmitClient = (c: Context) => Client;

export function clientAccess(deps: HttpDeps): AdmitClient {
  const limits = new RateLimits(deps.clock);
  return (c) => {
    const token = bearerToken(c) ?? "";
    const client = clientsOf(deps.config()).find(({ client }) => isSameSecret(token, client.token));
    if (!client) {
      c.header("WWW-Authenticate", "Bearer");
      throw new Refusal(
        "unauthorized",
        "Send Authorization: Bearer with the token of a client in intray.yaml. intray connect adds one.",
      );
    }
    const { name, pausedBecause } = client;
    if (isSameSecret(token, deps.token))
      throw new Refusal(
        "forbidden",
        `${name} has the operator's token, which can decide Actions. Give it one of its own.`,
      );
    if (pausedBecause) throw new Refusal("forbidden", pausedBecause);
    if (deps.catalogue.asWritten(name))
      throw new Refusal(
        "forbidden",
        `A skill is also called ${name}, and rules could not tell the two apart. Rename the client.`,
      );
    if (!limits.allows(c, name, client.client.perMinute))
      throw new Refusal(
        "too_many",
        `${name} may send ${client.client.perMinute} requests a minute. Wait, or raise its perMinute.`,
      );
    return client;
  };
}
