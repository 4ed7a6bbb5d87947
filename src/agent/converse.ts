// One turn of a model: ask it, and read its answer as calls, a letter or silence.

import type { AIMessage } from "@langchain/core/messages";
import type { NewCall } from "../inbox/ledger.ts";
import { isObject, isTooDeep } from "../lib/json.ts";
import { didYouMean } from "../lib/nearest.ts";
import { chooseModel } from "../policy/readiness.ts";
import { textBeforeMarker } from "../policy/silence.ts";
import type { Skill } from "../skills/skill.ts";
import { nameForModel } from "../tools/model-names.ts";
import type { Tool } from "../tools/tool.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { failure, type Job } from "./job.ts";
import { callModel, wasCutShort } from "./models.ts";
import { conclude, type Proposal, proposeCall, type Situation } from "./proposal.ts";
import { transcript } from "./transcript.ts";

const MOST_CALLS_IN_A_TURN = 200;

export async function askModel(job: Job, situation: Situation): Promise<Proposal> {
  const config = job.deps.config();
  const turns = situation.history.filter((turn) => turn.source === "model");
  if (turns.length >= config.limits.steps) {
    throw failure(phrase("tooManySteps", config.limits.steps));
  }
  const model = chooseModel(job.skill, config);
  if ("reason" in model) throw failure(model.reason);

  const tools = job.tools();
  const answer = await callModel(job, model, transcript(job.skill, situation), tools);
  const text = job.deps.secrets.mask(answer.text.trim());
  const calls = callsIn(answer, job.skill, tools);
  const turn = { source: "model", text, tokens: answer.usage_metadata?.total_tokens ?? 0, calls } as const;

  const fault = faultIn(answer, text, calls);
  if (fault) return { turn: { ...turn, calls: [] }, outcome: { status: "failed", reason: fault } };
  if (calls.length > 0) return { turn };

  const beforeMarker = textBeforeMarker(text);
  const hasChosen = turns.some((earlier) => earlier.calls.length === 0);
  if (beforeMarker && !hasChosen) return { turn };
  return { turn, outcome: conclude(beforeMarker ?? text, situation.history) };
}

function faultIn(answer: AIMessage, text: string, calls: NewCall[]): Phrase | undefined {
  const cause = wasCutShort(answer);
  if (cause) return cause;
  if (calls.length > MOST_CALLS_IN_A_TURN) return phrase("tooManyCalls", MOST_CALLS_IN_A_TURN);
  return calls.length === 0 && !text ? phrase("emptyAnswer") : undefined;
}

function callsIn(answer: AIMessage, skill: Skill, tools: Tool[]): NewCall[] {
  const named = new Map(tools.map((tool) => [nameForModel(tool.ref), tool]));
  const read = ({ name = "", args }: { name?: string; args?: unknown }): NewCall => {
    const tool = named.get(name);
    if (!tool)
      return invalid(
        name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed",
        `There is no such tool.${didYouMean(name, named.keys())}`,
      );
    if (isObject(args) && !isTooDeep(args)) return proposeCall(skill, tool, args);
    return invalid(tool.ref, "The arguments were not a valid JSON object, or were nested too deeply.");
  };
  // The clients set broken calls apart and lose their place. They go first, so that what leant on one is handed back.
  return [...(answer.invalid_tool_calls ?? []), ...(answer.tool_calls ?? [])].map(read);
}

function invalid(tool: string, fault: string): NewCall {
  return { tool, args: {}, risk: "high", riskSource: "unannotated", effect: true, fault };
}
