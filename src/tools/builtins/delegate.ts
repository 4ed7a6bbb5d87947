// Hands a task to another skill. It has no effect of its own: whatever that skill does goes through its own gate.
import { z } from "zod";
import { either } from "../../lib/text.ts";
import { builtin } from "./builtin.ts";

export const task = z.object({
  skill: z.string(),
  input: z
    .unknown()
    .optional()
    .describe("All that it needs to know, as text or JSON: it sees nothing else of this run"),
});

export const DELEGATE = builtin({
  name: "delegate",
  describe: ({ delegates }) =>
    `Has another skill do a task, and waits for its answer. You may call on ${either(delegates)}.`,
  input: task,
  annotations: { readOnlyHint: true, openWorldHint: true },
  lack: ({ delegates }) =>
    delegates.length > 0 ? undefined : "List the skills that it may call on, under delegates.",
  vet(args, { reach: { delegates } }) {
    if (delegates.includes(args.skill)) return { args };
    // It lists none, since some may not be for the run's owner. The tool's description names those that are.
    return { fault: `"${args.skill}" is not among the skill's delegates.` };
  },
  call: () => Promise.reject(new Error("The gate starts a delegate as a run")),
});
