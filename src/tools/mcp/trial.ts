// Connects once with the values that a person has just given, to see whether they work. It calls no tool.

import type { Home } from "../../config/home.ts";
import { type Clock, SECOND, waitAtMost } from "../../lib/clock.ts";
import type { Log } from "../../lib/log.ts";
import { Secrets } from "../../lib/secrets.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { type PersonalLaunch, type Values, withValues } from "./per-person.ts";
import { McpServer } from "./server.ts";

const TIMEOUT_MS = 30 * SECOND;

/** A program does not say whether it was the values that kept it from starting. */
export type Trial = "works" | "refused" | "unreachable" | "no-start";

interface Deps {
  home: Home;
  clock: Clock;
  log: Log;
  specFiles(): string[];
}

export async function tryValues(
  name: string,
  entry: PersonalLaunch,
  values: Values,
  deps: Deps,
): Promise<Trial> {
  const { home, clock, specFiles } = deps;
  const launch = withValues(entry, values);
  // The sandbox shows what the entry names, and never a path that a person gives as a value.
  const sandbox =
    "url" in entry
      ? undefined
      : new Sandbox(home, { named: [...entry.args, ...Object.values(entry.env)], specFiles });
  // A server may print a value that it refuses, so nothing is logged. Without a store, it is sent no shared login.
  const log = deps.log.child({}, { level: "silent" });
  const server = new McpServer(name, launch, { clock, log, secrets: new Secrets(), sandbox });
  await waitAtMost(clock, TIMEOUT_MS, server.attempt);
  const hasConnected = "tools" in server.offer;
  await server.stop();
  sandbox?.close();
  if (hasConnected) return "works";
  if (!("url" in launch)) return "no-start";
  const { refusesHeaders } = await import("./oauth.ts");
  return (await refusesHeaders(launch, clock)) ? "refused" : "unreachable";
}
