// What an MCP client's model is told of a call. Pure.

import { outcomeForModel } from "../../gate/outcome-for-model.ts";
import { isObject, tryParseExactly } from "../../lib/json.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { withoutDetail } from "../../lifecycle/cut-off.ts";
import { didNotHappen } from "../../policy/turn-order.ts";
import { type AskRow, type CallRow, type RunRow, sayStored } from "../../store/tables/index.ts";
import { ASK } from "../../tools/builtins/ask.ts";
import { withEnclosed } from "../../tools/enclosed-text.ts";
import { type Image, splitAtDataMark } from "../../tools/tool.ts";
import type { CallToolResult } from "./exchange.ts";

export interface Standing {
  ask: AskRow;
  call: CallRow;
}

export function isPending({ call }: Standing): boolean {
  return ["proposed", "asking", "cleared", "started"].includes(call.state);
}

export function whatItWaitsFor({ ask, call }: Standing): string {
  if (call.state === "started") return "The call is being made.";
  if (call.state === "asking")
    return call.tool === ASK.ref
      ? "The question waits for an answer."
      : "The call waits for a person's approval.";
  const held = sayStored(ask.heldUpBy);
  return held ? `The call is held up. ${held}` : "The call is about to go on.";
}

export function errorAnswer(text: string): CallToolResult {
  return { isError: true, content: [{ type: "text", text }] };
}

/** It is an error, so that no program takes it for the call's success. */
export function pendingAnswer(standing: Standing, secrets: Secrets): CallToolResult {
  const { id } = standing.ask;
  const text = `Pending (id ${id}): there is no result yet. ${secrets.mask(whatItWaitsFor(standing))} It is saved, and goes ahead by itself once it may, even if you stop. Call intray_result with {"id": "${id}"} to wait for its result. Do not look for another way to do it.`;
  return { ...errorAnswer(text), _meta: about(standing, "pending") };
}

export interface Ending extends Standing {
  run: RunRow;
  images: Image[];
  /** The call was over before this request came, and this request only joined it. */
  isRepeat: boolean;
}

export function finalAnswer(ending: Ending, secrets: Secrets): CallToolResult {
  const { call, images, isRepeat } = ending;
  const text = secrets.mask(textOf(ending, secrets));
  const isSuccess =
    ["done", "happened"].includes(call.state) || (call.state === "answered" && call.tool === ASK.ref);
  // Some clients show their model only the structured content, and it would then not hear of the edit.
  const data =
    call.state === "done" && !call.editedArgs && tryParseExactly(splitAtDataMark(text).data ?? text);
  return {
    isError: !isSuccess,
    content: [
      { type: "text", text },
      ...images.map(({ mimeType, base64 }) => ({ type: "image" as const, mimeType, data: base64 })),
      ...(isRepeat && call.state !== "unknown" ? [{ type: "text" as const, text: aboutRepeat(call) }] : []),
    ],
    ...(isObject(data) && { structuredContent: data }),
    _meta: about(ending, call.state),
  };
}

function textOf({ ask, call, run }: Ending, secrets: Secrets): string {
  if (call.state === "unknown")
    return `The outcome is unknown (id ${ask.id}): the call was cut off, and may or may not have taken effect. ${withoutDetail(call.result ?? "")} A person has been asked to find out. Do not make it again, in this way or another. intray_result with {"id": "${ask.id}"} gives what they find.`;
  if (call.state === "unmade" && !didNotHappen(call)) {
    const why = (call.unmadeBecause === "run-ended" && sayStored(run.reason)) || call.result;
    return `This call was not made. ${why} Go on without it, and say so in your report.`;
  }
  const result = withEnclosed(call.result ?? "", call.enclosed);
  const editedArgs = call.editedArgs && secrets.maskJson(call.editedArgs);
  return outcomeForModel({ ...call, result, editedArgs }, "your report");
}

function aboutRepeat({ endedAt }: CallRow): string {
  const when = endedAt === null ? "" : `, which ended at ${new Date(endedAt).toISOString()}`;
  return `[This is the answer to the same call from earlier${when}. That answer may not have reached you, so nothing was done a second time.]`;
}

function about({ ask }: Standing, state: string): CallToolResult["_meta"] {
  return { "intray/id": ask.id, "intray/state": state };
}
