// The tools with which a model does for a person what they could do by command. None decides an Action.
import type { z } from "zod";
import { say } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { isOwnChange } from "../builtin-refs.ts";
import { type Builtin, builtin } from "../builtins/builtin.ts";
import { INPUTS, type Input, type ToolName } from "./inputs.ts";

const ON_A_CARD = "The person confirms it on a card.";

export const CONCIERGE_TOOLS = [
  tool("list_skills", "Lists the skills that the person may start or schedule."),
  tool("start_skill", "Starts a skill now. It answers the person by itself, and you do not see its answer."),
  tool("list_runs", "Lists the person's own runs, newest first, each with what it did and how it ended."),
  tool("read_run", "Reads one of the person's own runs: its input, its calls and its letter."),
  tool("list_schedules", "Lists the person's own schedules and reminders, with their next times."),
  tool("read_settings", "Reads the person's digest time, quiet hours, pings a day, time zone and language."),
  tool("add_schedule", `Proposes to run a skill on a schedule, or once at a later time. ${ON_A_CARD}`),
  tool(
    "add_reminder",
    `Proposes one reminder. With unless, it looks first, and may stay silent. ${ON_A_CARD}`,
  ),
  tool(
    "change_schedule",
    `Proposes to change a schedule or a reminder. Give only what changes. ${ON_A_CARD}`,
  ),
  tool("pause_schedule", `Proposes to pause a schedule. ${ON_A_CARD}`),
  tool("resume_schedule", `Proposes to resume a paused schedule. ${ON_A_CARD}`),
  tool("remove_schedule", `Proposes to remove a schedule or a reminder. ${ON_A_CARD}`),
  tool("change_settings", `Proposes to change the person's settings. Give only what changes. ${ON_A_CARD}`),
];

function tool<Name extends ToolName>(name: Name, description: string): Builtin {
  const inputs: { [Each in ToolName]: z.ZodType<Input<Each>> } = INPUTS;
  return builtin<Input<Name>>({
    name,
    describe: () => description,
    input: inputs[name],
    isGrantedByName: true,
    // As with a delegate, whatever a started skill does goes through its own gate.
    ...(name === "start_skill" && { writes: true }),
    annotations: {
      readOnlyHint: !isOwnChange(`builtin:${name}`),
      destructiveHint: false,
      openWorldHint: false,
    },
    async vet(args, { desk, run, ...circumstances }) {
      try {
        return { args: (await desk(name).check?.(args, run, circumstances)) ?? args };
      } catch (error) {
        return { fault: causeOf(error) };
      }
    },
    call: (args, { desk, run, call }) =>
      desk(name)
        .call(args, run, call)
        .then(
          (answer) => ({ kind: "done", ...answer }),
          (error) => ({ kind: "failed", text: causeOf(error) }),
        ),
  });
}

function causeOf(error: unknown): string {
  if (error instanceof Refusal) return say(error.phrase);
  throw error;
}
