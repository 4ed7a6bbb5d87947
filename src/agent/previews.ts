// A preview is a read that a skill pairs with a call, so that a person does not approve the call blind.

import { messageOf } from "../lib/errors.ts";
import { asText, type JsonObject, tryParseExactly } from "../lib/json.ts";
import { assess, interruptSettingFor } from "../policy/risk.ts";
import { aboutRun, audit } from "../runs/audit.ts";
import { argsOf } from "../runs/ledger.ts";
import { type CallRow, toJson } from "../store/tables/index.ts";
import { phrase, say } from "../words/phrase.ts";
import type { RunContext } from "./run-context.ts";
import { send } from "./send.ts";
import { spellOutArgs } from "./spelled-out-args.ts";
import { TransientFault } from "./stops.ts";

/** Makes the call's preview, if its skill gives it one. A failure is a result too, and is shown as one. */
export async function readPreview(ctx: RunContext, call: CallRow): Promise<string | null> {
  const preview = interruptSettingFor(ctx.skill, call.tool)?.preview;
  if (!preview) return null;
  const failed = (cause: string): string => say(phrase("previewFailed", cause));
  ctx.requireAccess();
  const tool = ctx.tool(preview.tool);
  const args = attempt(() => spellOutArgs(tool, preview.args, scopeOf(argsOf(call))));
  if (args instanceof Error) return failed(args.message);
  const { rule, effect, risk } = assess(ctx.skill, tool, ctx.deps.config().rules, args);
  if (rule?.deny || effect || risk !== "low")
    return failed(rule?.deny ?? `${preview.tool} may not run without asking.`);

  await ctx.proceed((tx, run) =>
    audit(tx, "call", {
      ...aboutRun(run),
      tool: preview.tool,
      args: toJson(args),
      detail: `The preview of ${call.tool}.`,
    }),
  );
  const outcome = await send(ctx, call, preview.tool, args);
  if (outcome.kind === "cut-off") throw new TransientFault(outcome.cause);
  if ("isUnsent" in outcome) throw new TransientFault(outcome.text);
  return outcome.kind === "failed" ? failed(outcome.text) : picked(outcome.text, preview.pick);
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
