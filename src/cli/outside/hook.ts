// `intray hook <kind>`: one command for every event of a coding agent.
//
// Both agents read exit code 2 as "block". Before a call, that is how every failure ends. After a call it would tell the
// model that the call had failed, and at a stop it would send the model on for ever, so there a failure ends with 1.
import { addAbortSignal } from "node:stream";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { SECOND } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import { Caller, type CallerOptions } from "./caller.ts";
import { blocked } from "./hook-answers.ts";
import { type HookEvent, mayBeBeforeCall, readEvent, type ToolCall } from "./hook-events.ts";
import { permit } from "./hook-permit.ts";
import { reportLastMessage, reportOutcome, reportSessionEnd } from "./hook-reports.ts";
import { HOOK_KINDS, type HookKind, TIMEOUTS } from "./hook-settings.ts";

const HELP = `Usage: intray hook <claude-code|codex> [options]

Answers a coding agent's hook, whose event is on standard input. "intray connect" prints the settings that run it.
Needs INTRAY_URL and INTRAY_CLIENT_TOKEN.

Options:
  --defer              let a headless Claude Code run stop at a call that waits, to be resumed later (or set INTRAY_DEFER=1)
  --timeout <seconds>  the timeout that the agent's settings give PreToolUse (default: ${TIMEOUTS.codex.PreToolUse})
`;

const BLOCK = 2;
const REACH_WITHIN_MS = 7 * SECOND;
/** The hook stops waiting this long before the agent would, which leaves it the time to withdraw and to answer. */
const MARGIN_MS = 5 * SECOND;
/** How long a last message holds the agent up if Intray is away. After that it is left to a later hook. */
const RESTART_MS = 30 * SECOND;
const SHORTEST_TIMEOUT = 10;
const AGENT_CHECK_MS = 5 * SECOND;

interface Options {
  kind: HookKind;
  defer: boolean;
  timeout: number;
}

export async function runHook(args: string[]): Promise<number> {
  if (args.includes("--help") || args.includes("-h") || process.stdin.isTTY) {
    process.stdout.write(HELP);
    return args.includes("--help") || args.includes("-h") ? 0 : BLOCK;
  }
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])
    process.on(name, () => stop.abort(new Error(`The hook was stopped by ${name}.`)));
  let input = "";
  const fail = (error: unknown): number => {
    const isBeforeCall = mayBeBeforeCall(input);
    process.stderr.write(
      `${isBeforeCall ? blocked(messageOf(error)) : `intray hook: ${messageOf(error)}`}\n`,
    );
    return isBeforeCall ? BLOCK : 1;
  };
  process.prependListener("uncaughtException", (error) => process.exit(fail(error)));
  try {
    input = await readInput(stop);
    const [options, event] = [readOptions(args), readEvent(input)];
    if (event.type === "before-call") await answer(event.call, options, stop);
    else await report(event, options.kind, stop.signal);
    return 0;
  } catch (error) {
    return fail(stop.signal.reason ?? error);
  }
}

async function answer(
  call: ToolCall,
  { kind, defer, timeout }: Options,
  stop: AbortController,
): Promise<void> {
  // An agent that is killed sends no signal, but a write to it then fails. A space does no harm to the JSON that follows.
  process.stdout.on("error", () => stop.abort(new Error("The agent has gone.")));
  const check = setInterval(() => process.stdout.write(" "), AGENT_CHECK_MS).unref();
  const deadline = afterStart(timeout * SECOND - MARGIN_MS);
  const given = await permit(call, {
    kind,
    caller: new Caller(),
    signal: stop.signal,
    reachBy: Math.min(afterStart(REACH_WITHIN_MS), deadline),
    deadline,
    mayDefer: defer && canBeDeferred(call),
  }).finally(() => clearInterval(check));
  process.stdout.write(`${JSON.stringify(given)}\n`);
}

async function report(event: HookEvent, kind: HookKind, signal: AbortSignal): Promise<void> {
  const { PostToolUse, Stop, SessionEnd } = TIMEOUTS[kind];
  const within = (seconds: number, options?: CallerOptions) => ({
    kind,
    caller: new Caller(options),
    limits: { signal, deadline: afterStart((seconds - 1) * SECOND) },
  });
  // Intray was there for the claim, so if it is away now it is probably restarting.
  if (event.type === "after-call")
    await reportOutcome(event, within(PostToolUse, { reachWithinMs: Infinity }));
  else if (event.type === "last-message")
    await reportLastMessage(event, within(Stop, { reachWithinMs: RESTART_MS }));
  else if (event.type === "session-end") await reportSessionEnd(event, within(SessionEnd));
}

/** Only a headless run's own calls can. Elsewhere Claude Code passes over the answer, and might make the call. */
function canBeDeferred({ bySubagent }: ToolCall): boolean {
  return !bySubagent && (process.env.CLAUDE_CODE_ENTRYPOINT ?? "sdk").startsWith("sdk");
}

/** The agent's timeout runs from the start of this process. */
function afterStart(ms: number): number {
  return Date.now() - performance.now() + ms;
}

async function readInput(stop: AbortController): Promise<string> {
  const timer = setTimeout(() => stop.abort(new Error("The hook's input did not end.")), REACH_WITHIN_MS);
  return text(addAbortSignal(stop.signal, process.stdin)).finally(() => clearTimeout(timer));
}

function readOptions(args: string[]): Options {
  const options = { defer: { type: "boolean" }, timeout: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const kind = HOOK_KINDS.find((known) => known === positionals.join(" "));
  if (!kind) throw new Error(`Name the agent after "intray hook": ${HOOK_KINDS.join(" or ")}.`);
  if (values.defer && kind !== "claude-code") throw new Error("--defer works with Claude Code only.");
  const timeout = Number(values.timeout ?? TIMEOUTS[kind].PreToolUse);
  if (!Number.isInteger(timeout) || timeout < SHORTEST_TIMEOUT)
    throw new Error(`--timeout is a whole number of seconds, at least ${SHORTEST_TIMEOUT}.`);
  // The variable lets one run defer, with the same settings as every other.
  const defer = kind === "claude-code" && (values.defer ?? process.env.INTRAY_DEFER === "1");
  return { kind, defer, timeout };
}
