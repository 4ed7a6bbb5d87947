// From what is stored to what the API answers.

import { gist } from "../cards/layout/wording.ts";
import { reasonOf } from "../cards/screens/action-heading.ts";
import type { Listing } from "../catalogue/catalogue.ts";
import { openDecisions, publicKindAndTool } from "../inbox/actions.ts";
import type { Attachment } from "../inbox/attachments.ts";
import type { RunLine } from "../inbox/boxes.ts";
import type { HeldUp } from "../inbox/held-up.ts";
import type { Status } from "../inbox/status.ts";
import type { ActionView, LetterLine, RunView } from "../inbox/views.ts";
import type { JsonObject } from "../lib/json.ts";
import { approvalsOf } from "../runs/approvals.ts";
import { argsOf } from "../runs/ledger.ts";
import { versionOf } from "../runs/prompts.ts";
import { originOf, trialOf } from "../runs/provenance.ts";
import type { Activity } from "../store/activity.ts";
import { type CallRow, fromJson, sayStored } from "../store/tables/index.ts";
import { say, WORDS } from "../words/phrase.ts";
import { attachmentPath } from "./downloads.ts";
import { heldUpToJson } from "./held-up.ts";
import { pauseToJson } from "./pausing.ts";
import type {
  ActionJson,
  AttachmentJson,
  CallJson,
  LetterJson,
  RunJson,
  RunLineJson,
  SkillJson,
  StatusJson,
} from "./responses.ts";

function iso(time: number): string;
function iso(time: number | null): string | null;
function iso(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}

export function runToJson({ run, calls, waiting, letter, attachments }: RunView, heldUp: HeldUp): RunJson {
  const { id, threadId, skill, owner, trigger, status, text } = run;
  const trial = trialOf(run);
  return {
    id,
    threadId,
    skill,
    owner,
    origin: originOf(run),
    trigger,
    status,
    text,
    reason: sayStored(run.reason) || null,
    input: fromJson(run.input),
    eventCount: run.sightings,
    identity: run.identity,
    shadow: run.shadow === 1,
    trial: trial
      ? { model: trial.model ?? null, at: iso(trial.at ?? null), schedule: trial.schedule ?? null }
      : null,
    version: versionOf(run.skillHash),
    model: run.model,
    urgent: run.urgent === 1,
    late: run.lateMs > 0,
    createdAt: iso(run.createdAt),
    endedAt: iso(run.endedAt),
    calls: calls.map(callToJson),
    actionIds: waiting.map((action) => action.id),
    heldUp: heldUpToJson(heldUp),
    tally: sayStored(run.tally) || null,
    letterId: letter?.id ?? null,
    attachments: attachmentsToJson(run.id, attachments),
  };
}

export function attachmentsToJson(runId: string, attachments: Attachment[]): AttachmentJson[] {
  return attachments.map(({ number, name, size }) => ({
    name,
    size,
    path: `/api${attachmentPath(runId, number)}`,
  }));
}

function callToJson(call: CallRow): CallJson {
  const { step, tool, risk, state, result, decidedBy } = call;
  return {
    step,
    tool,
    risk,
    state,
    result,
    decidedBy,
    args: argsOf(call),
    proposedArgs: fromJson(call.proposedArgs),
    effect: call.effect === 1,
  };
}

export function actionToJson(action: ActionView): ActionJson {
  const { id, runId, skill, person, risk, status, decision, decidedBy, message } = action;
  const { kind, tool } = publicKindAndTool(action);
  return {
    id,
    runId,
    kind,
    skill,
    person,
    tool,
    risk,
    status,
    decision,
    decidedBy,
    approvals: approvalsOf(action).map(({ person, via }) => ({ person, via })),
    stillNeeded: action.needs && (status === "waiting" || decision === "edit") ? fromJson(action.needs) : [],
    message,
    reason: reasonOf(action),
    args: fromJson(action.args),
    schema: fromJson(action.schema),
    why: action.kind === "unknown" ? "the call was cut off" : WORDS.en.why[action.riskSource],
    warning:
      action.kind === "approval" && status === "waiting" && action.cause ? say(fromJson(action.cause)) : null,
    allowedDecisions: status === "waiting" ? openDecisions(action, action.runEndedAt !== null) : [],
    createdAt: iso(action.createdAt),
    toldAt: iso(action.toldAt),
    overdue: action.level > 0,
    expiresAt: iso(action.expireAt),
    preview: action.preview,
    repeats: action.repeats && fromJson(action.repeats),
  };
}

export function letterToJson(letter: LetterLine): LetterJson {
  const { id, runId, skill, status } = letter;
  return {
    id,
    runId,
    skill,
    status,
    headline: gist(letter),
    useful: letter.useful === null ? null : letter.useful === 1,
    createdAt: iso(letter.createdAt),
    readAt: iso(letter.readAt),
  };
}

export function runLineToJson(run: RunLine): RunLineJson {
  const { id, skill, trigger, status } = run;
  return {
    id,
    runId: id,
    skill,
    trigger,
    status,
    headline: gist(run),
    late: run.lateMs > 0,
    createdAt: iso(run.createdAt),
  };
}

export function skillToJson({ id, name, description, readiness }: Listing): SkillJson {
  const reason = "reason" in readiness ? readiness.reason : null;
  return { id, name, description, ready: reason === null, reason };
}

export function statusToJson({ undelivered, triggers, clients, ...rest }: Status): StatusJson {
  return {
    ...rest,
    parts: rest.parts.map(({ kind, name, fault }) => ({
      kind,
      name,
      fault: fault && { cause: say(fault.cause), since: iso(fault.since), nextStep: say(fault.nextStep) },
    })),
    paused: rest.paused && pauseToJson(rest.paused),
    remarks: rest.remarks.map(({ remark }) => say(remark)),
    connections: rest.connections.map((entry) => ({ ...entry, fault: entry.fault && say(entry.fault) })),
    undelivered: undelivered.map((entry) => ({ ...entry, since: iso(entry.since) })),
    clients: clients.map(({ name, heardAt, fault }) => ({
      name,
      heardAt: iso(heardAt),
      fault: fault && say(fault),
    })),
    triggers: triggers.map(({ lastRun, nextAt, ...trigger }) => ({
      ...trigger,
      lastRun: lastRun && { ...lastRun, at: iso(lastRun.at) },
      nextAt: iso(nextAt),
      fault: trigger.fault && say(trigger.fault),
    })),
  };
}

export function activityToJson({
  seq,
  at,
  type,
  runId,
  person,
  data,
}: Activity): JsonObject & { id: number } {
  return { ...data, id: seq, type, at: iso(at), runId, person };
}
