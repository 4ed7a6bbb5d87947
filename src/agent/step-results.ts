// What a template can read of a step that has been made.

import { type JsonObject, tryParseExactly } from "../lib/json.ts";
import { didNotHappen, wasWithdrawn } from "../policy/turn-order.ts";
import { argsOf } from "../runs/ledger.ts";
import type { Step } from "../skills/frontmatter.ts";
import type { CallRow } from "../store/tables/index.ts";
import { splitAtDataMark, withoutNextPageMark } from "../tools/tool.ts";

type ItemOutcome = "done" | "shadowed" | "answered" | "rejected" | "withdrawn" | "refused" | "failed";

/** Undefined for a single call that was skipped. A repeated step always has its `items`, though there may be none. */
export function resultOfStep({ each }: Step, calls: CallRow[]): JsonObject | undefined {
  if (each === undefined) return calls[0] && resultOf(calls[0]);
  return {
    items: calls.map((call) => ({ ...resultOf(call), outcome: outcomeOf(call), by: call.decidedBy })),
  };
}

export function wentWrong(call: CallRow): boolean {
  return ["failed", "invalid", "refused"].includes(call.state) || didNotHappen(call);
}

function resultOf(call: CallRow): JsonObject {
  const { text, data = "" } = splitAtDataMark(call.result ?? "");
  const json = tryParseExactly(withoutNextPageMark(text)) ?? tryParseExactly(data) ?? null;
  return { text, json, args: argsOf(call) };
}

function outcomeOf(call: CallRow): ItemOutcome {
  switch (call.state) {
    case "happened":
      return "done";
    case "done":
    case "shadowed":
    case "answered":
    case "rejected":
    case "refused":
      return call.state;
    default:
      return wasWithdrawn(call) ? "withdrawn" : "failed";
  }
}
