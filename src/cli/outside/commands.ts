// The commands that a client runs. They need no home and no database, so they start without the rest of Intray.
import { messageOf } from "../../lib/errors.ts";
import { EXIT } from "./exit-codes.ts";

interface OutsideCommand {
  usage: string;
  summary: string;
  /** The exit code for a failure that the command did not foresee. */
  failureCode: number;
  load(): Promise<(args: string[]) => Promise<number>>;
}

export const OUTSIDE_COMMANDS: Record<string, OutsideCommand> = {
  ask: {
    usage: "ask <command...>",
    summary: "as a client: show a command on a card, and run it once it is approved",
    failureCode: EXIT.unforeseen,
    load: async () => (await import("./ask.ts")).runAsk,
  },
  report: {
    usage: "report",
    summary: "as a client: turn standard input into a letter",
    failureCode: EXIT.unforeseen,
    load: async () => (await import("./report.ts")).runReport,
  },
  hook: {
    usage: "hook <kind>",
    summary: "as a client: answer a hook of Claude Code or Codex",
    // The code with which a hook blocks a call.
    failureCode: 2,
    load: async () => (await import("./hook.ts")).runHook,
  },
};

/** Undefined if the words name another command. `--home` may come first, as everywhere, and means nothing here. */
export function outsideCommandIn(words: string[]): (() => Promise<void>) | undefined {
  const [name = "", ...args] = words;
  if (name === "--home") return outsideCommandIn(args.slice(1));
  if (name.startsWith("--home=")) return outsideCommandIn(args);
  if (name === "help" && args[0]) return outsideCommandIn([args[0], "--help"]);
  const command = Object.hasOwn(OUTSIDE_COMMANDS, name) ? OUTSIDE_COMMANDS[name] : undefined;
  if (!command) return undefined;
  return async () => {
    // Left to itself, Node exits with 1, which a coding agent takes from a hook as leave to go ahead.
    const fail = (error: unknown): never => {
      process.stderr.write(`intray ${name}: ${messageOf(error)}\n`);
      process.exit(command.failureCode);
    };
    process.on("uncaughtException", fail);
    process.exitCode = command.failureCode;
    process.exitCode = await command
      .load()
      .then((run) => run(args))
      .catch(fail);
  };
}
