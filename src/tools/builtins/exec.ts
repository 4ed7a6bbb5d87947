// Runs one of the programs that the skill lists: in the run's worktree if it has one, and else in the workspace.
import { normalize } from "node:path";
import { z } from "zod";
import { SECOND, withDeadline } from "../../lib/clock.ts";
import { either } from "../../lib/text.ts";
import { findWorktree } from "../../store/worktrees.ts";
import { phrase, say } from "../../words/phrase.ts";
import type { Invocation } from "../programs.ts";
import type { Overlay } from "../sandbox/mounts.ts";
import { runConfined } from "../sandbox/run-confined.ts";
import { commandFor, isScript } from "../scripts.ts";
import type { CallOutcome } from "../tool.ts";
import { inWorktree } from "../worktree/in-worktree.ts";
import { builtin, type CallContext } from "./builtin.ts";

const USUAL_TIMEOUT_SECONDS = 300;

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
  describe: ({ programs }) => `Runs ${either(programs)} in your working folder, and returns what it prints.`,
  input,
  annotations: { destructiveHint: true, openWorldHint: true },
  lack: ({ programs }) =>
    programs.length > 0 ? undefined : "List the programs that it may run, under programs.",
  vet(args, { reach: { programs } }) {
    // Rules see a script as the skill spells it, with or without its `./`.
    const isMeant = (listed: string): boolean =>
      listed === args.program ||
      (isScript(listed) && isScript(args.program) && normalize(listed) === normalize(args.program));
    const program = programs.find(isMeant);
    if (program) return { args: { ...args, program } };
    return { fault: phrase("notAProgram", args.program, programs.join(", ")) };
  },
  async call(args, context) {
    if (await findWorktree(context.db, context.run.id)) return execInWorktree(args, context);
    return exec(args, context, { cwd: context.home.workspace });
  },
});

type Args = z.infer<typeof input>;

const execInWorktree = inWorktree<Args>((args, checkout, context) =>
  checkout.lend((overlay) => exec(args, context, { cwd: checkout.folder, isTethered: true }, overlay)),
);

async function exec(
  { timeoutSeconds = USUAL_TIMEOUT_SECONDS, ...invocation }: Args,
  context: CallContext,
  place: Pick<Invocation, "cwd" | "isTethered">,
  overlay?: Overlay,
): Promise<CallOutcome> {
  const { clock, signal, skillFolder } = context;
  const command = isScript(invocation.program)
    ? commandFor(invocation.program, skillFolder)
    : [invocation.program];
  if ("fault" in command) return { kind: "failed", text: command.fault };
  const [program = "", ...args] = [...command, ...invocation.args];
  const ms = timeoutSeconds * SECOND;
  const result = await withDeadline(clock, ms, new Error(say(phrase("noAnswerWithin", ms))), (deadline) =>
    runConfined(
      context,
      { ...invocation, program, args, ...place },
      AbortSignal.any([signal, deadline]),
      overlay,
    ),
  );
  if (result.kind !== "exited") return result;
  if (result.code === 0) return { kind: "done", text: result.printed };
  return {
    kind: "failed",
    text: `${invocation.program} exited with ${result.code}.\n${result.printed}`.trim(),
  };
}
