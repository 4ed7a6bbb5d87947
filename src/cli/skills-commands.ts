// Declares `intray skills …`. What each does is loaded on demand.
import type { Command } from "commander";
import type { Home } from "../config/home.ts";

export function addSkillsCommands(program: Command, home: () => Home): void {
  const skills = program.command("skills").description("list, start and install skills");
  skills
    .command("list", { isDefault: true })
    .showHelpAfterError("The others are: intray skills new, intray skills add")
    .description("list each skill, and why it is unavailable if it is")
    .option("--json", "print JSON")
    .action(async (options) => (await import("./skills.ts")).list(home(), options));
  skills
    .command("new <id>")
    .description("start a skill in the home")
    .option("--from <skill>", "as a copy of this skill, in place of the template")
    .option("--json", "print JSON")
    .action(async (id, options) => (await import("./skills.ts")).create(home(), id, options));
  skills
    .command("add <folder>")
    .description(
      "show what a skill, a folder of skills, an agent's file or a plugin asks for, and install it",
    )
    .option("-y, --yes", "do not ask, even at a terminal")
    .option("--force", "replace what is installed under the same name")
    .option("--dry-run", "show it, and install nothing")
    .option("--json", "print JSON")
    .action(async (path, options) => (await import("./skills-add.ts")).add(home(), path, options));
}
