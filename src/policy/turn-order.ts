// The order in which the calls of one turn are asked and made.

import type { CallRow } from "../store/tables/index.ts";
import { BUILTIN_REF } from "../tools/builtin-refs.ts";

type Ordered = Pick<CallRow, "position" | "tool" | "risk" | "effect" | "state"> & {
  editedArgs: unknown;
  delegate?: string | null;
  unmadeBecause?: CallRow["unmadeBecause"];
};

export type GateMove<C> =
  /** The call was started by a worker that has since died. */
  | { kind: "recover"; call: C }
  | { kind: "ask"; calls: C[] }
  | { kind: "make"; call: C }
  /** These calls were planned assuming that the call `because` would go as proposed, and it did not. */
  | { kind: "hand-back"; calls: C[]; because: C }
  | { kind: "wait" }
  | { kind: "finished" };

/**
 * What the gate does next, given the ledger's rows for one turn. The calls of a repeated step `areIndependent`: none
 * counts on another, so they are one stage whatever their risks.
 */
export function nextGateMove<C extends Ordered>(calls: C[], areIndependent = false): GateMove<C> {
  const orphan = calls.find((call) => call.state === "started" && !call.delegate);
  if (orphan) return { kind: "recover", call: orphan };

  const stages = areIndependent ? [calls] : stagesOf(calls);
  for (const [index, stage] of stages.entries()) {
    // The rest of a batch goes on without a call that was withdrawn. Another tool's call may have counted on it.
    const withdrawn = calls.find(
      (call) =>
        wasWithdrawn(call) && stage.some((next) => next.position > call.position && next.tool !== call.tool),
    );
    const unstarted = withdrawn ? proposedIn(stages.slice(index)) : [];
    if (withdrawn && unstarted.length > 0) return { kind: "hand-back", calls: unstarted, because: withdrawn };

    const toAsk = stage.filter((call) => call.state === "proposed" && call.risk !== "low");
    if (toAsk.length > 0) return { kind: "ask", calls: toAsk };
    const toMake = stage.find((call) => call.state === "proposed" || call.state === "cleared");
    if (toMake) return { kind: "make", call: toMake };
    if (stage.some((call) => ["asking", "unknown", "started"].includes(call.state))) return { kind: "wait" };

    const because = stage.find(didNotGoAsProposed);
    const later = because ? proposedIn(stages.slice(index + 1)) : [];
    if (because && later.length > 0) return { kind: "hand-back", calls: later, because };
  }
  return { kind: "finished" };
}

function proposedIn<C extends Ordered>(stages: C[][]): C[] {
  return stages.flat().filter((call) => call.state === "proposed");
}

/**
 * Groups calls into stages. Consecutive calls to one tool that need approval are one stage: they are asked
 * together, and each runs once approved. Any other call is its own stage, because it may depend on the call
 * before.
 */
function stagesOf<C extends Ordered>(calls: C[]): C[][] {
  const stages: C[][] = [];
  for (const call of calls) {
    const stage = stages.at(-1);
    if (stage?.every((other) => other.tool === call.tool && other.risk !== "low" && call.risk !== "low"))
      stage.push(call);
    else stages.push([call]);
  }
  return stages;
}

/** It was cut off, and a person says that it took no effect. */
export function didNotHappen({ unmadeBecause }: Pick<Ordered, "unmadeBecause">): boolean {
  return unmadeBecause === "not-happened";
}

/** Its run's owner, or an admin, took it back while it waited. */
export function wasWithdrawn({ unmadeBecause }: Pick<Ordered, "unmadeBecause">): boolean {
  return unmadeBecause === "withdrawn";
}

function didNotGoAsProposed(call: Ordered): boolean {
  if (didNotHappen(call)) return true;
  if (call.editedArgs !== null || ["rejected", "answered", "refused"].includes(call.state)) return true;
  return (
    (call.effect === 1 || call.tool === BUILTIN_REF.delegate) &&
    (call.state === "failed" || call.state === "invalid")
  );
}

/** Only a call that nobody had to approve, and that changes nothing, may be made twice without asking. */
export function isReplayable(call: Pick<CallRow, "risk" | "effect">): boolean {
  return call.risk === "low" && call.effect === 0;
}
