// Declares every command and flag.

import { Argument, Command, Option } from "commander";
import type { Home } from "../config/home.ts";
import { VERSION } from "../lib/package.ts";
import { CHAT_PLATFORMS } from "../lib/platforms.ts";
import { AUDIT_TYPES } from "../runs/audit-types.ts";
import { addConnectCommand } from "./connect/command.ts";
import { addMcpCommands } from "./mcp-commands.ts";
import { OUTSIDE_COMMANDS } from "./outside/commands.ts";
import { addSkillsCommands } from "./skills-commands.ts";

const around = () => import("./around-commands.ts");
const inbox = () => import("./inbox.ts");

/** What a command does is loaded on demand, so that a short one does not pay for the agent's libraries. */
export async function runCli(argv: string[]): Promise<void> {
  const program = new Command("intray")
    .description("An inbox for background agents.")
    .version(VERSION)
    .option("--home <folder>", "where configuration and data are kept (default: $INTRAY_HOME, or ~/.intray)")
    .configureHelp({ showGlobalOptions: true });
  let preparedHome: Home;
  const home = () => preparedHome;
  // These reach nothing but the service. It is never behind a proxy, so they are spared loading the code for one.
  const local = new Set<Command>();
  program.hook("preAction", async (_, command) => {
    preparedHome = await (await around()).prepare(program.opts().home, !local.has(command));
  });
  const printing = (words: string, description: string): Command =>
    program.command(words).description(description).option("--json", "print JSON");
  const asking = (words: string, description: string): Command => {
    const command = printing(words, description);
    local.add(command);
    return command;
  };
  const acting = (words: string, description: string): Command =>
    asking(words, description).option("--person <id>", "act for this person (default: the first admin)");

  program
    .command("serve")
    .description("run the service")
    .option("--listen <host:port>", "listen here, whatever intray.yaml says")
    .action(async (options) => (await import("./serve.ts")).serve(home(), options));
  printing("check", "find mistakes in the configuration and the skills")
    .option("--model [provider:name]", "try a model with one small, real tool call instead")
    .action(async (options) => (await import("./check.ts")).check(home(), options));
  program
    .command("setup")
    .description("connect a chat platform, step by step")
    .addArgument(new Argument("<platform>").choices(CHAT_PLATFORMS))
    .action(async (platform) => (await import("./setup/index.ts")).setup(home(), platform));
  program
    .command("schema")
    .description("print the JSON Schema of intray.yaml or of a skill, or the API's OpenAPI document")
    .addArgument(new Argument("<of>").choices(["config", "skill", "openapi"]))
    .action(async (name) => (await import("./schemas.ts")).printSchema(name));
  asking("status", "show connections, triggers and what cannot be delivered").action(async (options) =>
    (await import("./status.ts")).status(home(), options),
  );
  asking("link [person]", "print a sign-in link for the local page").action(async (person, options) =>
    (await inbox()).link(home(), person, options),
  );

  addSkillsCommands(program, home);
  addMcpCommands(program, home);
  addConnectCommand(program, home);
  // These are here for the list in --help. main.ts runs them without loading this file.
  for (const { usage, summary } of Object.values(OUTSIDE_COMMANDS))
    program.command(usage).description(summary);

  acting("run <skill> [input...]", "start a skill in the background")
    .option("--input-json <json>", "the input, for a skill that takes fields")
    .option("--wait", "print the run once it has ended or waits for a person")
    .action(async (skill, words, options) => (await inbox()).run(home(), skill, words.join(" "), options));
  acting("try <skill> [input...]", "make one shadow run, and show what it would have done")
    .option("--input-json <json>", "the input, for a skill that takes fields")
    .option("--model <provider:name>", "use this model instead")
    .option("--at <time>", 'tell it that this is the time, such as "2026-06-05 09:00"')
    .action(async (skill, words, options) =>
      (await import("./try.ts")).trySkill(home(), skill, words.join(" "), options),
    );
  acting("inbox", "list what waits, what is unread, or every run")
    .addOption(new Option("--box <box>", "which list").choices(["action", "unread", "all"]).default("action"))
    .option("--limit <number>", "at most this many, up to 500")
    .option("--cursor <next>", "go on from an earlier list")
    .option("-q, --search <text>", "only items that have this text")
    .action(async (options) => (await inbox()).list(home(), options));
  acting("runs", "list runs: everyone's for an admin or an auditor")
    .option("--owner <id>", "only this person's")
    .option("--skill <id>", "only this skill's")
    .option("--status <status>", "such as failed, parked or waiting")
    .option("--failing-tool <ref>", "a call to this tool failed; a * matches anything")
    .option("-q, --search <text>", "only runs that have this text")
    .option("--limit <number>", "at most this many, up to 500")
    .option("--cursor <next>", "go on from an earlier list")
    .action(async (options) => (await import("./runs.ts")).runs(home(), options));
  asking("show <id>", "show a run, an Action or a letter").action(async (id, options) =>
    (await inbox()).show(home(), id, options),
  );
  acting("read <id>", "mark a letter read").action(async (id, options) =>
    (await inbox()).read(home(), id, options),
  );

  const decisions = {
    "approve <id>": "approve an Action",
    "respond <id> <text...>": "answer in place of the tool",
    "happened <id>": "say that a call which was cut off took effect",
    "not-happened <id>": "say that a call which was cut off took no effect",
    "rerun <id>": "make a call which was cut off again",
    "stop <id>": "end the run of a call which was cut off",
  };
  for (const [words, description] of Object.entries(decisions)) {
    acting(words, description).action(async function (this: Command) {
      const [id = "", ...text] = this.args;
      return (await inbox()).decide(
        home(),
        id,
        { type: this.name(), message: text.join(" ") || undefined },
        this.opts(),
      );
    });
  }
  acting("reject <id> [reason...]", "reject an Action; more ids may come before the reason")
    .option("--remember", "keep the reason as guidance for the skill")
    .action(async (id, words, options) => (await inbox()).reject(home(), [id, ...words], options));
  acting("edit <id> [name=value...]", "change an Action's arguments, and approve it")
    .option("--args <json>", "all of the arguments, in place of the proposed ones")
    .option("--message <text>", "tell the agent why")
    .option("--remember", "keep the message as guidance for the skill")
    .action(async (id, changes, options) => (await inbox()).edit(home(), id, changes, options));
  acting("guidance [skill]", "list what skills have been told to remember")
    .option("--remove <id>", "remove this piece")
    .option("--restore <id>", "put back a piece that was removed")
    .action(async (skill, options) => (await import("./guidance.ts")).guidance(home(), skill, options));
  acting("nudge <id>", "remind whoever holds up a call or a run").action(async (id, options) =>
    (await import("./held-up.ts")).nudge(home(), id, options),
  );
  acting("withdraw <id>", "take back one call, and let its run go on").action(async (id, options) =>
    (await import("./held-up.ts")).withdraw(home(), id, options),
  );
  acting("cancel <id>", "stop a run").action(async (id, options) =>
    (await inbox()).cancel(home(), id, options),
  );
  acting("retry <id>", "let a parked run go on from where it stopped").action(async (id, options) =>
    (await inbox()).retry(home(), id, options),
  );
  acting("digest", "send the digest now").action(async (options) => (await inbox()).digest(home(), options));
  acting("take", "take up the urgent work that has reached you").action(async (options) =>
    (await import("./take.ts")).take(home(), options),
  );

  acting("stats [days]", "show how much supervision each skill has needed")
    .option("--skill <id>", "only this skill")
    .option("--days <number>", "today and the days before it (default: 14)")
    .action(async (days, options) =>
      (await import("./stats.ts")).stats(home(), days ? { ...options, days } : options),
    );
  acting(
    "replay <skill-or-run>",
    "make past runs again with today's skill, and judge them by what people decided",
  )
    .option("--model <provider:name>", "use this model in place of the skill's")
    .option("--since <time>", "only runs from this date or time, or this long ago, such as 30d")
    .option("--limit <number>", "the newest so many runs, up to 500 (default: 50)")
    .action(async (target, options) => (await import("./replay.ts")).replay(home(), target, options));
  printing("audit", "list, export or verify the audit log")
    .option("--since <time>", "from this date or time, or this long ago, such as 7d")
    .option("--until <time>", "before this")
    .option("--person <id>", "for or by this person")
    .option("--agent <identity>", "by this agent")
    .option("--skill <id>", "in this skill")
    .option("--tool <ref>", "of this tool; a * matches anything")
    .option("--run <id>", "in this run")
    .addOption(new Option("--type <type>", "of this type").choices(AUDIT_TYPES))
    .addOption(
      new Option("--format <format>", "jsonl is the same as --json")
        .choices(["text", "jsonl", "csv"])
        .default("text"),
    )
    .option("--effects", "one row for each effect, stopped call and change, in place of every record")
    .option("--verify", "check that nothing in the whole log has been changed")
    .action(async (options) => (await import("./audit.ts")).audit(home(), options));
  acting("simulate", "replay a person's history under other settings")
    .option("--pings <numbers>", "budgets to compare, such as 2,5,unlimited")
    .option("--gap <duration>", "the least time between pings")
    .option("--quiet <hours>", "such as 22:00-08:00, or false")
    .option("--digest-at <time>", "such as 09:00")
    .option("--batch-at <times>", "such as 12:00,16:00")
    .option("--file <path>", "JSON Lines of { at, risk, person? }, in place of what was recorded")
    .action(async (options) => (await import("./simulate.ts")).simulate(home(), options));

  program
    .command("backup <folder>")
    .description("copy the database and the home's files to a new folder, also while serving")
    .action(async (folder) => (await import("./backups/backup.ts")).backup(home(), folder));
  program
    .command("restore <folder>")
    .description("go back to a backup, with triggers paused and every effect asking")
    .action(async (folder) => (await import("./backups/restore.ts")).restore(home(), folder));
  acting("pause [reason...]", "stop every trigger and every call with an effect").action(
    async (words, options) => (await import("./pausing.ts")).pause(home(), words.join(" "), options),
  );
  acting("resume", "end a pause, or let triggers run again after a restore").action(async (options) =>
    (await import("./pausing.ts")).resume(home(), options),
  );
  program
    .command("migrate")
    .description("move the home's SQLite database to the PostgreSQL of INTRAY_DATABASE_URL")
    .action(async () => (await import("./backups/migrate.ts")).migrate(home()));

  try {
    await program.parseAsync(argv);
  } catch (error) {
    (await around()).reportFailure(error, argv.includes("--json"));
  }
}
