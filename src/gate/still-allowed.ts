// Whether what allowed a call, an approval or a low risk, still holds when the call is about to be made. Pure.
// An approval binds the call's arguments, where it goes or which script it runs, whose account it uses, what its preview showed, and who had to give it.

import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/config.ts";
import { findPerson, termsOfTrigger } from "../config/config.ts";
import { personInCharge, withDuty } from "../config/duty.ts";
import { sha256 } from "../lib/hash.ts";
import { canonicalJson } from "../lib/json.ts";
import { approvalsThatCount, approversIn, quorumsFor, stillNeeded } from "../policy/approvers.ts";
import type { Subject } from "../policy/rules.ts";
import { applyRules } from "../policy/rules.ts";
import { approvalsOf } from "../runs/approvals.ts";
import { argsOf, type Denial } from "../runs/ledger.ts";
import type { Approval, CallRow, RunRow } from "../store/tables/index.ts";
import { fromJson } from "../store/tables/index.ts";
import { parseRef, type Tool } from "../tools/tool.ts";
import type { Phrase } from "../words/phrase.ts";
import { phrase } from "../words/phrase.ts";
import type { GateContext } from "./context.ts";
import type { Verdict } from "./judge.ts";

export type Lapse =
  | { kind: "denied"; rule: Denial }
  /** It was to run without asking, and its risk has risen since. */
  | { kind: "must-ask" }
  /** It is asked about again, on a card that says `why`. The `approvals` that it has had go on counting. */
  | { kind: "ask-again"; why: Phrase; approvals: Approval[] };

/** How things stand at the moment of the claim. */
export interface Present {
  verdict: Verdict;
  tool: Tool;
  preview: string | null;
}

/** Undefined if it still holds. */
export function whyNoLongerAllowed(
  context: GateContext,
  call: CallRow,
  { verdict, tool, preview }: Present,
): Lapse | undefined {
  if (verdict.denied) return { kind: "denied", rule: verdict.denied };
  if (call.state === "proposed") return verdict.judgement.risk === "low" ? undefined : { kind: "must-ask" };

  const askAgain = (why: Phrase, approvals: Approval[] = []): Lapse => ({
    kind: "ask-again",
    why,
    approvals,
  });
  if (call.overtakenBy) return askAgain(phrase("approvedBeforeMail"));
  if (call.binding !== null && call.binding !== bindingOf(tool))
    return askAgain(
      tool.scriptsHash
        ? phrase("scriptChanged")
        : phrase("destinationChanged", tool.destination?.address ?? ""),
    );
  const { run } = context;
  if (call.account !== (tool.account ?? null))
    return askAgain(phrase("accountChanged", run.owner, parseRef(tool.ref).server));
  const config = withDutyAtApproval(context.config, call);
  const subject = { skill: run.skill, tool: tool.ref, schema: tool.schema, args: argsOf(call) };
  const quorums = quorumsFor(config, subject, run.owner);
  if (quorums.length === 0 && !approverStillCounts(config, run, call, tool))
    return askAgain(phrase("approverChanged", call.decidedBy ?? ""));
  if (preview !== call.preview) return askAgain(phrase("previewChanged"));
  const approvals = approvalsThatCount(quorums, approvalsOf(call));
  return stillNeeded(quorums, approvals).length > 0 ? askAgain(whyTooFew(call), approvals) : undefined;
}

/** A hand-over does not take back an approval, though a change to the rules still can. */
function withDutyAtApproval(config: Config, { approvedOnDuty }: CallRow): Config {
  if (!approvedOnDuty) return config;
  return withDuty(config, new Map([...config.onDuty, ...Object.entries(fromJson(approvedOnDuty))]));
}

function whyTooFew(call: CallRow): Phrase {
  const person = call.decidedBy ?? "";
  if (call.startedAt !== null) return phrase("rerunNeedsApprovals", person);
  if (!approvalsOf(call).at(-1)?.isEdit) return phrase("moreApprovalsNeeded");
  const [before, after] = [fromJson(call.proposedArgs), argsOf(call)];
  const changed = Object.keys({ ...before, ...after }).filter(
    (name) => !isDeepStrictEqual(before[name], after[name]),
  );
  return phrase("editedByApprover", person, changed.join(", ") || Object.keys(after).join(", "));
}

export function bindingOf({ destination, schema, account, scriptsHash }: Tool): string {
  return sha256(
    canonicalJson([destination?.hash ?? scriptsHash ?? null, schema, ...(account ? ["own account"] : [])]),
  );
}

/** Those whom a rule names for the call, or else whoever is in charge of the run and its trigger's approvers. */
export function decidersByRight(
  config: Config,
  run: RunRow,
  call: Pick<Subject, "tool" | "schema" | "args">,
): string[] {
  const named = approversIn(applyRules(config.rules, { ...call, skill: run.skill }), run.owner);
  if (named.length > 0) return named;
  return [personInCharge(config, run), ...(termsOfTrigger(config, run.trigger)?.approvers ?? [])];
}

function approverStillCounts(config: Config, run: RunRow, call: CallRow, { ref, schema }: Tool): boolean {
  if (call.decidedBy === null || !findPerson(config, call.decidedBy)) return false;
  const deciders = decidersByRight(config, run, { tool: ref, schema, args: argsOf(call) });
  if (deciders.includes(call.decidedBy)) return true;
  // A deputy, or someone whom it was handed or escalated to, decided on behalf of others, who must all still have the right.
  const onBehalfOf = call.approvedUnder ? fromJson(call.approvedUnder) : [run.owner];
  return onBehalfOf.every((person) => deciders.includes(person));
}
