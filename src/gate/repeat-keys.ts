import type { RepeatKeys } from "../inbox/repeats.ts";
import { sha256 } from "../lib/hash.ts";
import type { JsonObject } from "../lib/json.ts";
import { canonicalJson } from "../lib/json.ts";
import { renderText } from "../lib/templates.ts";
import { interruptSettingFor } from "../policy/risk.ts";
import { argsOf } from "../runs/ledger.ts";
import type { CallRow } from "../store/tables/index.ts";
import { fromJson } from "../store/tables/index.ts";
import { isClientTool, type Tool } from "../tools/tool.ts";
import type { GateContext } from "./context.ts";

/** The keys by which two calls are recognised as the same effect, so that a card can warn of a repeat. */
export function repeatKeys({ interruptOn, run }: GateContext, call: CallRow, { account }: Tool): RepeatKeys {
  if (!call.effect) return { sameKey: null, proposedKey: null, onceKey: null };
  const args = argsOf(call);
  const template = interruptSettingFor({ interruptOn }, call.tool)?.once;
  const once = template && renderOnce(template, args);
  // The same call with another person's account is another effect, and a warning of it would show what they did.
  // So is the same call by another client to a tool of its own, which may be on any machine.
  const maker = isClientTool(call.tool) ? run.skill : account && run.owner;
  const tool = maker ? `${call.tool} as ${maker}` : call.tool;
  return {
    sameKey: sha256(tool + canonicalJson(args)),
    proposedKey: call.editedArgs && sha256(tool + canonicalJson(fromJson(call.proposedArgs))),
    onceKey: once ? sha256(`${tool} ${once}`) : null,
  };
}

/** A call that lacks an argument which the template names has no such key. */
function renderOnce(template: string, args: JsonObject): string | undefined {
  try {
    return renderText(template, { values: { args }, timezone: "UTC" }).trim().toLowerCase();
  } catch {
    return undefined;
  }
}
