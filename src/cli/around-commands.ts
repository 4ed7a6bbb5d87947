// What comes before every command, and after one that fails. `--help` needs neither, and does not load this file.
import { type Home, locateHome } from "../config/home.ts";
import { namesAProxy } from "../lib/proxy.ts";
import { Refusal } from "../words/refusal.ts";
import { printError } from "./output.ts";
import { obstacleOn } from "./preflight.ts";

/** Returns the command's home. Throws Refusal if Intray cannot run here. */
export async function prepare(homeFlag: string | undefined, usesProxies: boolean): Promise<Home> {
  const obstacle = obstacleOn();
  if (obstacle) throw new Refusal("unavailable", obstacle);
  const home = locateHome(homeFlag, process.env);
  if (usesProxies) await followProxyVariables(home);
  return home;
}

/** Any error but a Refusal is a fault in Intray, and is thrown again for the sake of its stack trace. */
export function reportFailure(error: unknown, asJson: boolean): void {
  if (!(error instanceof Refusal)) throw error;
  printError(error, asJson);
  process.exitCode = 1;
}

async function followProxyVariables(home: Home): Promise<void> {
  const { readEnvironment } = await import("../config/env-file.ts");
  let env = process.env;
  try {
    env = readEnvironment(home, env);
  } catch {
    // A command that needs the file says what is wrong with it.
  }
  if (namesAProxy(env)) (await import("../lib/network.ts")).useProxies(env);
}
