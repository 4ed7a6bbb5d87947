#!/usr/bin/env node
import { outsideCommandIn } from "./cli/outside/commands.ts";
import { obstacleToHelp } from "./cli/preflight.ts";

async function main(): Promise<void> {
  const outsideCommand = outsideCommandIn(process.argv.slice(2));
  if (outsideCommand) return outsideCommand();
  const obstacle = obstacleToHelp();
  if (!obstacle) return (await import("./cli/program.ts")).runCli(process.argv);
  process.stderr.write(`${obstacle}\n`);
  process.exitCode = 1;
}

await main();
