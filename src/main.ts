#!/usr/bin/env node
import { runCli } from "./cli/program.ts";

// Loaded on demand, so that a short command does not pay for the agent's libraries.
await runCli(process.argv, async (options) => (await import("./service.ts")).startService(options));
