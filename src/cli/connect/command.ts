// Declares `intray connect`. What it does is loaded on demand.
import { Argument, type Command } from "commander";
import type { Home } from "../../config/home.ts";
import { KINDS } from "./kinds.ts";

export function addConnectCommand(program: Command, home: () => Home): void {
  program
    .command("connect")
    .description("let a script or another agent use the inbox: add it as a client, and print its settings")
    .addArgument(new Argument("<kind>").choices(KINDS))
    .option("--name <name>", "what cards and rules call it (default: the kind)")
    .option("--owner <id>", "who gets its cards and letters (default: the first admin)")
    .option("--expect <duration>", "no word from it for this long, such as 26h, is a problem")
    .option(
      "--tools <refs>",
      'what the MCP gateway offers it, such as "mcp:github:*"; with commas, or repeated',
      (refs, earlier: string[] = []) => [...earlier, ...refs.split(",").map((ref) => ref.trim())],
    )
    .option("--url <address>", "where it reaches Intray (default: where the service listens)")
    .option("--write", "put the settings in Claude Code's or Codex's own files")
    .option("--json", "print JSON")
    .action(async (kind, options) => (await import("./index.ts")).connect(home(), kind, options));
}
