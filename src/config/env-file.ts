// Reads `.env`. The checks are in environment.ts, so that a short command does not load them.
import { parse } from "dotenv";
import type { Home } from "./home.ts";
import { readTextFile } from "./text-file.ts";
import type { Env } from "./variables.ts";

/** The home's `.env` under the process's own variables, unchecked. */
export function readEnvironment(home: Home, inherited: Env): Env {
  return { ...parse(readTextFile(home.env) ?? ""), ...inherited };
}
