// Runs one of the programs that the skill lists: with no shell, in the workspace, and without Intray's keys.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, isAbsolute } from "node:path";
import type { Readable } from "node:stream";
import { z } from "zod";
import { SECOND, withDeadline } from "../../lib/clock.ts";
import { codeOf, messageOf } from "../../lib/errors.ts";
import { either, figure } from "../../lib/text.ts";
import { phrase, say } from "../../words/phrase.ts";
import type { CallOutcome } from "../tool.ts";
import { builtin } from "./builtin.ts";

const USUAL_TIMEOUT_SECONDS = 300;
const KEPT_AT_EACH_END = 200_000;
const INHERITED = ["HOME", "LANG", "LC_ALL", "LOGNAME", "TMPDIR", "TZ", "USER"];

const input = z.object({
  program: z.string(),
  args: z
    .array(z.string())
    .max(1000)
    .default([])
    .describe("Each is passed as it is: there is no shell, so no quotes, pipes or globs"),
  stdin: z.string().optional(),
  timeoutSeconds: z.int().min(1).max(3600).optional().describe(`The default is ${USUAL_TIMEOUT_SECONDS}`),
});

export const EXEC = builtin({
  name: "exec",
  describe: ({ programs }) => `Runs ${either(programs)} in the workspace, and returns what it prints.`,
  input,
  annotations: { destructiveHint: true, openWorldHint: true },
  lack: ({ programs }) =>
    programs.length > 0 ? undefined : "List the programs that it may run, under programs.",
  vet(args, { reach: { programs } }) {
    if (programs.includes(args.program)) return { args };
    return { fault: `"${args.program}" is not among the skill's programs: ${programs.join(", ")}.` };
  },
  call(args, { home, clock, signal }) {
    const ms = (args.timeoutSeconds ?? USUAL_TIMEOUT_SECONDS) * SECOND;
    return withDeadline(clock, ms, new Error(say(phrase("noAnswerWithin", ms))), (deadline) =>
      run(args, home.workspace, AbortSignal.any([signal, deadline])),
    );
  },
});

async function run(
  { program, args, stdin }: z.infer<typeof input>,
  cwd: string,
  stop: AbortSignal,
): Promise<CallOutcome> {
  let child: ChildProcessWithoutNullStreams;
  try {
    stop.throwIfAborted();
    // In a group of its own, so that whatever it starts can be stopped with it.
    child = spawn(program, args, { cwd, env: environment(), detached: true });
    await once(child, "spawn");
  } catch (error) {
    const cause = codeOf(error) === "ENOENT" ? "it is not installed, or not on the PATH" : messageOf(error);
    return { kind: "failed", text: `${program} could not be started: ${cause}.` };
  }
  const [output, errors] = [collect(child.stdout), collect(child.stderr)];
  // It may well end without reading.
  child.stdin.on("error", () => {}).end(stdin);
  child.once("exit", () => {
    // Something that it left running may hold its pipes open. On the real clock, which is what a process lives by.
    setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), SECOND).unref();
  });
  try {
    const [code, signal] = await once(child, "close", { signal: stop });
    if (signal) return { kind: "cut-off", cause: phrase("programKilled", program, signal) };
    const printed = [output(), errors() && `[Standard error]\n${errors()}`].filter(Boolean).join("\n");
    if (code === 0) return { kind: "done", text: printed };
    return { kind: "failed", text: `${program} exited with ${code}.\n${printed}`.trim() };
  } catch {
    killGroup(child.pid);
    return { kind: "cut-off", cause: phrase("programStopped", program, messageOf(stop.reason)) };
  }
}

/** A relative folder on the PATH would let a file in the workspace stand in for a listed program. */
function environment(): NodeJS.ProcessEnv {
  const PATH =
    (process.env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter) || "/usr/bin:/bin";
  return { ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])), PATH };
}

/** Keeps the start and the end, which is where a long log says what went wrong. */
function collect(stream: Readable): () => string {
  let [start, end, length] = ["", "", 0];
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    length += chunk.length;
    if (start.length < KEPT_AT_EACH_END) start += chunk;
    else end = (end + chunk).slice(-KEPT_AT_EACH_END);
  });
  return () => {
    const dropped = length - start.length - end.length;
    if (dropped === 0) return start + end;
    // At a line's end on both sides, so that the cut does not leave half a secret behind.
    const [before, after] = [
      start.slice(0, start.lastIndexOf("\n") + 1 || undefined),
      end.slice(end.indexOf("\n") + 1),
    ];
    return `${before}\n[Cut: ${figure(length - before.length - after.length)} characters are left out here.]\n${after}`;
  };
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // It has only just gone.
  }
}
