// Runs an approved command with no shell, as if `intray ask` were not in between.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { constants } from "node:os";
import { toCommandLine } from "../../lib/command-line.ts";
import { codeOf, messageOf } from "../../lib/errors.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { EXIT } from "./exit-codes.ts";
import { outputsAreOne, passOn, realPipe } from "./output-pipes.ts";
import { Printed } from "./printed.ts";
import { say, words } from "./terminal.ts";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

const LONGEST_COMMAND = 60;
const LONGEST_TAIL = 2000;

export interface Ending {
  code: number;
  /** For the outcome, in Markdown. */
  text: string;
}

export const codeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

export function notRun(code: number, cause: string): Ending {
  const text = words.notRun(cause);
  say(text);
  return { code, text };
}

export async function runProgram([program = "", ...args]: string[]): Promise<Ending> {
  const out = realPipe();
  const error = outputsAreOne() ? out : realPipe();
  const pipes = [...new Set([out, error])].flatMap((pipe) => pipe ?? []);
  let child: ChildProcess;
  try {
    child = spawn(program, args, { stdio: ["inherit", out?.fd ?? "pipe", error?.fd ?? "pipe"] });
    await once(child, "spawn");
  } catch (cause) {
    return codeOf(cause) === "ENOENT"
      ? notRun(EXIT.noSuchProgram, words.noSuchProgram(program))
      : notRun(EXIT.cannotStart, words.cannotStart(program, codeOf(cause) ?? messageOf(cause)));
  } finally {
    for (const { fd } of pipes) closeSync(fd);
  }

  const printed = new Printed();
  const routes = [
    [out?.reader ?? child.stdout, process.stdout],
    [error && error !== out ? error.reader : child.stderr, process.stderr],
  ] as const;
  const drains = routes.flatMap(([from, to]) => {
    const decoder = new TextDecoder();
    return from ? passOn(from, to, (bytes) => printed.add(decoder.decode(bytes, { stream: true }))) : [];
  });
  // A terminal sends Ctrl-C to the command itself, and Terraform, for one, takes a second as "stop without saving".
  const passed = hasTerminal() ? (["SIGTERM", "SIGHUP"] as const) : STOP_SIGNALS;
  for (const signal of passed) process.on(signal, () => child.kill(signal));
  // A signal that cannot be sent, as to a command that became root, is no reason to stop watching.
  child.on("error", (cause) => say(`The signal did not reach the command: ${cause.message}`));

  const [code, signal] = await new Promise<[number, NodeJS.Signals | null]>((resolve) =>
    child.on("exit", (code, signal) => resolve([signal ? codeFor(signal) : (code ?? 0), signal])),
  );
  await Promise.all(drains.map((drain) => drain()));
  const command = asCode(clip(oneLine(toCommandLine([program, ...args])), LONGEST_COMMAND));
  const summary = signal ? words.killed(command, signal) : words.exited(command, code);
  const tail = printed.tail(LONGEST_TAIL);
  return { code, text: tail ? `${summary}\n\n${asBlock(tail)}` : summary };
}

function hasTerminal(): boolean {
  try {
    closeSync(openSync("/dev/tty", "r"));
    return true;
  } catch {
    return false;
  }
}

/** A backtick in it would end the code. The card has the exact line. */
const asCode = (text: string): string => `\`${text.replaceAll("`", "'")}\``;

/** Indented rather than fenced: no output can close it, and it reads well where a card puts it on one line. */
const asBlock = (text: string): string => text.replace(/^/gm, "    ");
