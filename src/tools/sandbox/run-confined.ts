// Runs a program for a run: in a sandbox, with the files that its owner sent for it.
import type { CallContext } from "../builtins/builtin.ts";
import { type Invocation, type ProgramResult, runProgram } from "../programs.ts";
import { loanFor } from "../received/loans.ts";
import type { Overlay } from "./mounts.ts";
import { Sandbox } from "./sandbox.ts";

export async function runConfined(
  { db, home, run, specFiles, skillFolder }: CallContext,
  invocation: Invocation,
  stop: AbortSignal,
  overlay?: Overlay,
): Promise<ProgramResult> {
  // Wherever a link has put the skill's folder, its scripts are no more to be changed than an API's spec is.
  const readOnly = (): string[] => [...specFiles(), ...(skillFolder ? [skillFolder] : [])];
  const sandbox = new Sandbox(home, { specFiles: readOnly, overlay });
  // A script may open a file that its arguments do not name. Without a sandbox, lending it would hold up others' calls.
  const inputs = db.selectFrom("runs").select("input").where("threadId", "=", run.threadId);
  const thread = sandbox.isConfined ? await inputs.execute() : [];
  const texts = [...invocation.args, invocation.stdin, ...thread.map(({ input }) => input)];
  const loan = await loanFor(db, run.owner, texts.join("\n"));
  return sandbox
    .during(loan.folders && loan, () => runProgram({ ...invocation, sandbox }, stop))
    .finally(() => sandbox.close());
}
