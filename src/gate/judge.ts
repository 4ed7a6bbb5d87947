// What the rules, the run's `interruptOn` and earned trust make of a call.

import { findPerson } from "../config/config.ts";
import { trustIn, useOf } from "../inbox/trust.ts";
import type { JsonObject } from "../lib/json.ts";
import { assess } from "../policy/risk.ts";
import { standingOf, withTrust } from "../policy/trust.ts";
import { hasBeenShownChat } from "../runs/chat-text.ts";
import type { Denial, Judgement, NewCall, NewTurn } from "../runs/ledger.ts";
import { recordTurn } from "../runs/ledger.ts";
import { hasReadOutsideText } from "../runs/outside-text.ts";
import type { Tx } from "../store/store.ts";
import { type CallRow, type RiskSource, toJson } from "../store/tables/index.ts";
import { allFaults, argumentFaults } from "../tools/arguments.ts";
import { BUILTIN_REF, START_SKILL_REF } from "../tools/builtin-refs.ts";
import type { Vetted } from "../tools/builtins/builtin.ts";
import { isClientTool, type Tool } from "../tools/tool.ts";
import { say } from "../words/phrase.ts";
import type { GateContext } from "./context.ts";

/** A call as it was proposed. One with a `fault` names no tool, or could not be read. */
export type CallRequest = { tool: Tool; args: JsonObject } | { name: string; fault: string };

/** The tool's own check of arguments that fit their schema. It may refuse them, or complete them. */
export type Vet = (tool: Tool, args: JsonObject) => Promise<Vetted<JsonObject>>;

export interface Verdict {
  judgement: Judgement;
  /** Present if a rule denies the call, or its run's owner may not use the skill. */
  denied: Denial | undefined;
}

/** Judges each call of a turn, and records the turn and its calls in the ledger. */
export async function judgeTurn(
  tx: Tx,
  context: GateContext,
  step: number,
  turn: Omit<NewTurn, "calls"> & { calls: CallRequest[] },
  vet: Vet = async (_tool, args) => ({ args }),
): Promise<CallRow[]> {
  const calls: NewCall[] = [];
  for (const request of turn.calls) calls.push(await toNewCall(tx, context, step, request, vet));
  return recordTurn(tx, context.run, step, { ...turn, calls });
}

/** A call is judged when it is proposed, and again when it is asked about and claimed, since the rules may change. */
export async function judge(
  tx: Tx,
  { config, run, interruptOn, isScripted, barred }: GateContext,
  step: number,
  tool: Tool,
  args: JsonObject,
): Promise<Verdict> {
  const assessed = assess({ id: run.skill, interruptOn }, tool, config.rules, args);
  const byRule = assessed.rule?.deny ? assessed.rule : undefined;
  const denied = barred ? { text: null, deny: say(barred) } : byRule;
  const rule = assessed.rule?.text ?? null;
  // A client can change in ways that Intray never sees, so it earns no trust.
  const standing = denied || run.source === "client" ? undefined : standingOf(assessed, tool);
  // Trust is its owner's word, which counts for nothing once they have left.
  const earned =
    standing && findPerson(config, run.owner)
      ? await trustIn(tx, useOf(run, { tool: tool.ref, rule }), standing)
      : [];
  const isTainted =
    earned.length > 0 &&
    (run.taskIsTainted === 1 || (!isScripted && (await hasReadOutsideText(tx.db, run, step))));
  const mayBeSteered =
    assessed.risk === "low" && (await isOpenToSteering(tx, { run, isScripted }, step, tool));
  const trusted = mayBeSteered
    ? ({ ...assessed, risk: "medium", riskSource: "tainted" } as const)
    : withTrust(assessed, earned, isTainted);
  const mayBeRepeated = trusted.effect && (run.restoredFromBackup === 1 || config.isPausedByRestore);
  const { risk, riskSource, effect } = mayBeRepeated
    ? ({ ...trusted, risk: "high", riskSource: "restored" } as const)
    : trusted;
  return {
    denied,
    judgement: {
      risk,
      riskSource: run.source === "client" ? asClients(riskSource, tool) : riskSource,
      rule,
      // MCP takes a tool that does not say otherwise to be open to the world.
      openWorld: tool.annotations.openWorldHint === false ? 0 : 1,
      effect: effect ? 1 : 0,
      standing: standing ? toJson(standing) : null,
    },
  };
}

/** A client has no skill, and its own tools have no annotations that count. */
function asClients(source: RiskSource, { ref }: Tool): RiskSource {
  if (source === "skill") return "client";
  return source === "unannotated" && isClientTool(ref) ? "client-tool" : source;
}

/** These calls have no effect now, but choose what later runs do unasked. Somebody else's words must not choose that. */
async function isOpenToSteering(
  { db }: Tx,
  { run, isScripted }: Pick<GateContext, "run" | "isScripted">,
  step: number,
  { ref }: Tool,
): Promise<boolean> {
  if (ref === START_SKILL_REF) return run.taskIsTainted === 1 || hasReadOutsideText(db, run, step);
  return ref === BUILTIN_REF.remember && !isScripted && hasBeenShownChat(db, run, step);
}

export const UNREADABLE: Judgement = {
  risk: "high",
  riskSource: "unannotated",
  effect: 1,
  openWorld: 0,
  rule: null,
  standing: null,
};

export function unreadableCall({ name, fault }: { name: string; fault: string }): NewCall {
  return { ...UNREADABLE, tool: name, proposedArgs: toJson({}), state: "invalid", result: fault };
}

async function toNewCall(
  tx: Tx,
  context: GateContext,
  step: number,
  request: CallRequest,
  vet: Vet,
): Promise<NewCall> {
  if ("fault" in request) return unreadableCall(request);
  const { tool } = request;
  const vetted = await checkArguments(tool, request.args, vet);
  const args = "args" in vetted ? vetted.args : request.args;
  const { judgement, denied } = await judge(tx, context, step, tool, args);
  const call = { ...judgement, tool: tool.ref, proposedArgs: toJson(args) };
  if ("fault" in vetted) return { ...call, state: "invalid", result: say(vetted.fault) };
  if (denied) return { ...call, state: "refused", result: denied.deny ?? "" };
  const { shadow, trial } = context.run;
  // A trial asks nobody, so it also leaves out a question, and a read that needs approval.
  const isLeftOut = (shadow && call.effect) || (trial && call.risk !== "low");
  return { ...call, state: isLeftOut ? "shadowed" : "proposed", result: null };
}

/** The arguments as the tool would take them, or why it would not. */
export async function checkArguments(tool: Tool, args: JsonObject, vet: Vet): Promise<Vetted<JsonObject>> {
  const fault = tool.unusable ?? misfit(tool, args);
  return fault ? { fault } : vet(tool, args);
}

function misfit({ schema }: Tool, args: JsonObject): string | undefined {
  const faults = say(allFaults(argumentFaults(schema, args)));
  return faults ? `The arguments do not fit. ${faults}` : undefined;
}
