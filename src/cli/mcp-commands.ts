import type { Command } from "commander";
import type { Home } from "../config/home.ts";

export function addMcpCommands(program: Command, home: () => Home): void {
  const mcp = program.command("mcp").description("list and approve the servers in .mcp.json");
  mcp
    .command("list", { isDefault: true })
    .showHelpAfterError("The others are: intray mcp approve, intray mcp revoke")
    .description("list each entry")
    .option("--json", "print JSON")
    .action(async (options) => (await import("./mcp.ts")).list(home(), options));
  mcp
    .command("approve [names...]")
    .description("show what a server will run, and allow it")
    .option("--all", "every entry that waits for approval")
    .option("-y, --yes", "do not ask, even at a terminal")
    .action(async (names, options) => (await import("./mcp.ts")).approve(home(), names, options));
  mcp
    .command("revoke <name>")
    .description("stop a server, and take its approval back")
    .action(async (name) => (await import("./mcp.ts")).revoke(home(), name));
}
