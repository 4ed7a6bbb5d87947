// What is on record of a run: its calls, how it ended, and what people made of both.

import type { PastCall, PastRun, ProposedCall } from "../../policy/replay-verdict.ts";
import { isSilentMarker } from "../../policy/silence.ts";
import { wasWithdrawn } from "../../policy/turn-order.ts";
import type { Turn } from "../../runs/ledger.ts";
import type { Outcome } from "../../runs/state.ts";
import type { Db } from "../../store/store.ts";
import { type CallRow, fromJson, type RunRow } from "../../store/tables/index.ts";
import { BUILTIN_REF } from "../../tools/builtin-refs.ts";
import { findBuiltin } from "../../tools/builtins/index.ts";

export async function pastRunOf(db: Db, run: RunRow, history: Turn[]): Promise<PastRun> {
  const letter = await db
    .selectFrom("letters")
    .select("useful")
    .where("runId", "=", run.id)
    .orderBy("seq", "desc")
    .executeTakeFirst();
  const approvals = await approvalsOf(db, run.id);
  const calls: PastCall[] = [];
  for (const call of proposedIn(history)) {
    const last = approvals.findLast(({ step, position }) => step === call.step && position === call.position);
    // To drop a delegation is to drop whatever was approved in it.
    const isApproved = call.delegate ? await hasApprovedCall(db, call.delegate) : false;
    calls.push({
      ...asRecorded(call),
      decision: wasWithdrawn(call) ? undefined : isApproved ? "approved" : decisionOf(last),
    });
  }
  return { ending: endingOf(run, history), wasNotUseful: letter?.useful === 0, calls };
}

export function endingOf({ status, text }: Outcome | RunRow, history: Turn[]): PastRun["ending"] {
  // Whoever writes to the concierge is sent some stock words if its model has none. That is still silence.
  if (status === "done" && text && isSilentMarker(history.at(-1)?.text ?? "")) return "silent";
  return status === "done" ? "letter" : status === "silent" ? "silent" : "failed";
}

/** The calls that reached a tool or a person, or would have. */
export function proposedIn(history: Turn[]): CallRow[] {
  return history
    .flatMap(({ calls }) => calls)
    .filter(
      ({ state, unmadeBecause }) =>
        state !== "invalid" && state !== "refused" && unmadeBecause !== "handed-back",
    );
}

export function asProposed(call: CallRow): ProposedCall {
  const handsOn = call.tool === BUILTIN_REF.ask || call.tool === BUILTIN_REF.delegate;
  return {
    tool: call.tool,
    args: fromJson(call.proposedArgs),
    isRead: !call.effect && !handsOn && !writesWithinIntray(call.tool),
  };
}

export function asRecorded(call: CallRow): PastCall {
  return { ...asProposed(call), editedArgs: call.editedArgs ? fromJson(call.editedArgs) : undefined };
}

/** The gate counts these as having no effect, but they are no reads either. */
export function writesWithinIntray(ref: string): boolean {
  return ref === BUILTIN_REF.attach || !!findBuiltin(ref)?.writes;
}

/** A call may be asked about several times, and the last time counts. */
function approvalsOf(db: Db, runId: string) {
  return db
    .selectFrom("actions")
    .select(["step", "position", "status", "decision"])
    .where((eb) => eb.and({ runId, kind: "approval" }))
    .orderBy("seq")
    .execute();
}

function decisionOf(
  action: Awaited<ReturnType<typeof approvalsOf>>[number] | undefined,
): PastCall["decision"] {
  if (action?.status !== "decided") return undefined;
  if (action.decision === "reject") return "rejected";
  return action.decision === "approve" || action.decision === "edit" ? "approved" : undefined;
}

async function hasApprovedCall(db: Db, runId: string): Promise<boolean> {
  if ((await approvalsOf(db, runId)).some((action) => decisionOf(action) === "approved")) return true;
  const calls = await db.selectFrom("calls").select("delegate").where("runId", "=", runId).execute();
  for (const { delegate } of calls) if (delegate && (await hasApprovedCall(db, delegate))) return true;
  return false;
}
