// The last step of set-up: whether there is a model, and whether it works.
import { loadConfig } from "../../config/load.ts";
import { nameOfModel } from "../../config/providers.ts";
import type { Clock } from "../../lib/clock.ts";
import type { Context } from "./guide.ts";

const LEVELS = { ok: "success", warning: "warn", error: "error" } as const;

/** It costs tokens, so it is asked for. Chat is set up by now, whatever the model does. */
export async function offerModelCheck(
  { home, env, inherited, terminal }: Context,
  clock: Clock,
): Promise<void> {
  const words = terminal.words.model;
  const { model } = loadConfig(home, env);
  if (!model) {
    terminal.say("warn", words.missing(home.env), words.thenCheck);
    return;
  }
  if (!(await terminal.confirm(words.offer(nameOfModel(model))))) return;
  const { reportOnModel } = await import("../check-model.ts");
  terminal.say("step", words.asking);
  const report = await terminal.busy((signal) => reportOnModel(home, inherited, clock, signal));
  for (const { level, text } of report.findings) terminal.say(LEVELS[level], text);
  if (!report.works) terminal.say("warn", words.unfit(nameOfModel(model)), words.checkAgain);
}
