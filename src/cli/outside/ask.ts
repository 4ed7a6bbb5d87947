// `intray ask`: asks about a command, waits, claims the approval, runs the command and reports how it ended.
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { Command } from "commander";
import { readCommand } from "../../cards/forms/typed-command.ts";
import { MINUTE, SECOND } from "../../lib/clock.ts";
import { COMMAND_TOOL, toCommandLine } from "../../lib/command-line.ts";
import { messageOf } from "../../lib/errors.ts";
import { WORDS } from "../../words/phrase.ts";
import { type Ask, CallFailure } from "./answers.ts";
import type { Caller } from "./caller.ts";
import { EXIT } from "./exit-codes.ts";
import { codeFor, type Ending, notRun, runProgram, STOP_SIGNALS } from "./run-program.ts";
import { duration, locale, runCommand, say, words } from "./terminal.ts";

/** Enough for a restart, and short enough that a wrong address is soon noticed. */
const REACH_WITHIN_MS = 30 * SECOND;
const WITHDRAW_WITHIN_MS = 3 * SECOND;
const REPORT_WITHIN_MS = 2 * MINUTE;

const SCHEMA = {
  type: "object",
  title: "Run a command",
  properties: {
    command: { type: "string", minLength: 1 },
    host: { type: "string", readOnly: true },
    folder: { type: "string", readOnly: true },
  },
  required: ["command", "host", "folder"],
  additionalProperties: false,
};

const HELP = `
It needs INTRAY_URL and INTRAY_CLIENT_TOKEN. No shell reads the command: for a
pipe or a redirection, ask for sh -c '…'.

It exits with the command's code. If the command was not run: ${EXIT.rejected} rejected,
${EXIT.expired} expired or timed out, ${EXIT.unreachable} Intray unreachable, ${EXIT.alreadyRun} already run under this key,
${EXIT.refused} wrong address, token or key. See docs/ask-and-report.md.`;

interface Options {
  reason?: string;
  session?: string;
  key?: string;
  timeout?: number;
}

export function runAsk(args: string[]): Promise<number> {
  const command = new Command("intray ask")
    .usage("[options] -- <command...>")
    .description("Show a command on a card, and run it once it is approved.")
    .argument("<command...>", "the program and its arguments")
    .option("--reason <text>", "why it should run, for the card")
    .option("--session <name>", "gather the asks and the report of one job in one thread")
    .option("--key <key>", "the same key finds the same ask, which runs at most once")
    .option("--timeout <duration>", "withdraw the ask after this long, such as 30m or 8h", duration)
    .passThroughOptions()
    .addHelpText("after", HELP);
  return runCommand(
    command,
    args,
    () => REACH_WITHIN_MS,
    (caller) => askAndRun(caller, command.args, command.opts()),
  );
}

async function askAndRun(caller: Caller, argv: string[], options: Options): Promise<number> {
  const { timeout = Infinity, key = randomUUID(), ...about } = options;
  const args = { command: toCommandLine(argv), host: hostname(), folder: process.cwd() };
  const limits = { deadline: Date.now() + timeout, signal: nextStopSignal() };
  let answer: { ask: Ask; isMine: boolean };
  try {
    const first = await caller.ask({ ...about, key, tool: COMMAND_TOOL, args, schema: SCHEMA }, limits);
    if (first.status === "pending")
      say(`Waiting for approval, in chat or on Intray's local page, of: ${args.command}`);
    answer = await caller.waitAndClaim(first, limits);
  } catch (error) {
    if (!limits.signal.aborted) throw error;
    await takeBack(caller, key, words.interrupted(limits.signal.reason));
    return codeFor(limits.signal.reason);
  }

  const { ask, isMine } = answer;
  if (isMine) {
    const { code, text } = await (ask.edited ? runEdited(String(ask.args.command)) : runProgram(argv));
    const reporting = { deadline: Date.now() + REPORT_WITHIN_MS, signal: nextStopSignal() };
    await caller.outcome(ask, { ok: code === 0, text }, reporting).catch((error) => {
      say(`Intray was not told how the command ended, and will ask a person. (${messageOf(error)})`);
    });
    return code;
  }
  if (ask.status === "pending") await takeBack(caller, key, words.timedOut);
  const [code, why] = NOT_RUN[ask.status];
  say([why, ask.message].filter(Boolean).join(" "));
  return code;
}

const NOT_RUN: Record<Ask["status"], [code: number, why: string]> = {
  pending: [EXIT.expired, "Not run: --timeout passed with no approval."],
  expired: [EXIT.expired, "Not run: the ask expired."],
  rejected: [EXIT.rejected, "Not run: rejected."],
  withdrawn: [EXIT.rejected, "Not run: the ask was withdrawn."],
  approved: [EXIT.alreadyRun, "Not run: the approval under this key has already been used."],
};

/** The line is read as the edit form reads it. An edit through the API has not been through that form. */
async function runEdited(line: string): Promise<Ending> {
  const read = readCommand(line, line, WORDS[locale]);
  if ("error" in read) return notRun(EXIT.unreadableEdit, read.error);
  say(`Approved with an edit. Running: ${toCommandLine(read.value)}`);
  return runProgram(read.value);
}

/** By its key, since the ask or its claim may have arrived although the answer did not. */
async function takeBack(caller: Caller, key: string, cause: string): Promise<void> {
  const limits = { deadline: Date.now() + WITHDRAW_WITHIN_MS };
  try {
    const ask = await caller.find(key, limits);
    if (!ask) return;
    if (!ask.claimed) await caller.withdraw(ask, limits);
    else if (await caller.claim(ask, limits))
      await caller.outcome(ask, { ok: false, text: words.notRun(cause) }, limits);
    else return;
    say("The ask is withdrawn.");
  } catch (error) {
    if (!(error instanceof CallFailure)) throw error;
    say(
      `The ask could not be withdrawn, so its card may stay open. Approving it runs nothing. ${error.message}`,
    );
  }
}

/** Aborts with the signal's name. From this call on, those signals no longer end the process by themselves. */
function nextStopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => stop.abort(name));
  return stop.signal;
}
