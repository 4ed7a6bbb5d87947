// Turns the calls in an answer into requests for the gate: each with its tool and plain arguments, or with its fault.
import { AIMessage } from "@langchain/core/messages";
import type { CallRequest } from "../../gate/judge.ts";
import type { JsonObject } from "../../lib/json.ts";
import { didYouMean } from "../../lib/nearest.ts";
import { maskFaultIn } from "../../tools/masking.ts";
import { nameForModel } from "../../tools/model-names.ts";
import type { Tool } from "../../tools/tool.ts";
import type { WrittenCall } from "./answer.ts";
import { restoreArgumentNames } from "./functions.ts";
import { argumentsIn, plainArguments } from "./plain-arguments.ts";

export function requestsFor(calls: WrittenCall[], tools: Tool[]): CallRequest[] {
  const named = new Map(tools.map((tool) => [nameForModel(tool.ref), tool]));
  return calls.map(({ name: written = "", args: given, error }): CallRequest => {
    const name = written.slice(0, 200);
    const tool = named.get(name);
    if (!tool) {
      const fault = `There is no such tool.${didYouMean(name, named.keys())}`;
      return { name: name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed", fault };
    }
    // A call that its client could not parse has lost its place among the others, so it may only be made alone.
    const found = error !== undefined && calls.length > 1 ? undefined : argumentsIn(given ?? null);
    if (!found)
      return {
        name: tool.ref,
        fault: "The arguments were not a valid JSON object, or were nested too deeply.",
      };
    const args = plainArguments(tool.schema, found === given ? found : underOwnNames(tool, found));
    const fault = maskFaultIn(tool, args);
    return fault ? { name: tool.ref, fault } : { tool, args };
  });
}

/** Arguments that came inside a string still have the names that the model was shown. */
function underOwnNames(tool: Tool, args: JsonObject): JsonObject {
  const message = new AIMessage({ content: "", tool_calls: [{ name: nameForModel(tool.ref), args }] });
  restoreArgumentNames(message, [tool]);
  return message.tool_calls?.[0]?.args ?? args;
}
