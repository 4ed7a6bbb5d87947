// A preview is a read that `interruptOn` pairs with a call, so that a person does not approve the call blind.

import { messageOf } from "../lib/errors.ts";
import { asText, type JsonObject, tryParseExactly } from "../lib/json.ts";
import { assess, interruptSettingFor } from "../policy/risk.ts";
import { aboutRun, audit } from "../runs/audit.ts";
import { argsOf } from "../runs/ledger.ts";
import type { Tx } from "../store/store.ts";
import { type CallRow, type RunRow, toJson } from "../store/tables/index.ts";
import { spellOutArgs } from "../tools/spelled-out-args.ts";
import type { CallOutcome, Tool } from "../tools/tool.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";
import type { GateContext } from "./context.ts";

/** What the gate's driver does for a preview. Each of these may throw, to stop its work on the call. */
export interface PreviewDriver {
  tool(ref: string): Tool;
  write(work: (tx: Tx, run: RunRow) => Promise<void>): Promise<void>;
  send(ref: string, args: JsonObject): Promise<CallOutcome>;
}

/** The text is null if the call has no preview. A failure is a result too, and is shown as one. */
export type Preview = { text: string | null } | { unanswered: Phrase };

export async function makePreview(
  { config, run, interruptOn }: Pick<GateContext, "config" | "run" | "interruptOn">,
  call: CallRow,
  driver: PreviewDriver,
): Promise<Preview> {
  const preview = interruptSettingFor({ interruptOn }, call.tool)?.preview;
  if (!preview) return { text: null };
  const failed = (cause: string): Preview => ({ text: say(phrase("previewFailed", cause)) });
  const tool = driver.tool(preview.tool);
  const args = attempt(() => spellOutArgs(tool, preview.args, scopeOf(argsOf(call))));
  if (args instanceof Error) return failed(args.message);
  const { rule, effect, risk } = assess({ id: run.skill, interruptOn }, tool, config.rules, args);
  if (rule?.deny || effect || risk !== "low")
    return failed(rule?.deny ?? `${preview.tool} may not run without asking.`);

  await driver.write((tx, current) =>
    audit(tx, "call", {
      ...aboutRun(current),
      tool: preview.tool,
      args: toJson(args),
      detail: `The preview of ${call.tool}.`,
    }),
  );
  const outcome = await driver.send(preview.tool, args);
  if (outcome.kind === "cut-off") return { unanswered: outcome.cause };
  if ("isUnsent" in outcome) return { unanswered: outcome.text };
  return outcome.kind === "failed" ? failed(outcome.text) : { text: picked(outcome.text, preview.pick) };
}

/** The whole result, unless it is JSON that has every one of the paths. */
function picked(result: string, paths: string[]): string {
  const json = tryParseExactly(result);
  const values = paths.map((path) => path.split(".").reduce((value, key) => Object(value)[key], json));
  if (paths.length === 0 || values.includes(undefined)) return result;
  return paths.map((path, index) => `${path}: ${asText(values[index])}`).join("\n");
}

function scopeOf(args: JsonObject) {
  return { values: { args }, timezone: "UTC" };
}

function attempt<Result>(render: () => Result): Result | Error {
  try {
    return render();
  } catch (error) {
    return new Error(messageOf(error));
  }
}
