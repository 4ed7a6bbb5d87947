// What `intray ask` and `intray report` share: how they read their flags, speak and fail.
import { type Command, CommanderError, InvalidArgumentError } from "commander";
import { visible } from "../../cards/layout/values.ts";
import { parseDuration } from "../../lib/duration.ts";
import { messageOf } from "../../lib/errors.ts";
import { machineLocale, OUTSIDE_WORDS } from "../../words/outside.ts";
import { CallFailure } from "./answers.ts";
import { Caller } from "./caller.ts";
import { EXIT } from "./exit-codes.ts";

export const locale = machineLocale(process.env);
export const words = OUTSIDE_WORDS[locale];

/** On standard error, since standard output is the command's. */
export function say(text: string): void {
  process.stderr.write(`intray: ${visible(text)}\n`);
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (!ms) throw new InvalidArgumentError("Write a length of time, such as 90s, 30m or 8h.");
  return ms;
}

/** Reads the flags and the variables, and turns a failure to get through into its exit code. */
export async function runCommand(
  command: Command,
  args: string[],
  reachWithinMs: () => number,
  work: (caller: Caller) => Promise<number>,
): Promise<number> {
  // A closed terminal or pipe must not stop the outcome from being reported.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  let caller: Caller;
  try {
    command.exitOverride().showHelpAfterError(`See ${command.name()} --help.`).parse(args, { from: "user" });
    caller = new Caller({
      reachWithinMs: reachWithinMs(),
      onAway: (cause) => say(`Cannot get through to Intray (${cause}). Trying again.`),
      onBack: () => say("Intray answers again."),
    });
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
    say(messageOf(error));
    return EXIT.refused;
  }
  try {
    return await work(caller);
  } catch (error) {
    if (!(error instanceof CallFailure)) throw error;
    say(error.message);
    return error.kind === "refused" ? EXIT.refused : EXIT.unreachable;
  }
}
