import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../lib/json.ts";
import { either } from "../lib/text.ts";
import { recordEvent } from "../store/events.ts";
import { wakeRun } from "../store/queue.ts";
import type { Store, Tx } from "../store/store.ts";
import {
  type ActionRow,
  type DecisionType,
  fromJson,
  type Origin,
  type RunRow,
  toJson,
} from "../store/tables.ts";
import { allFaults, editFaults } from "../tools/arguments.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { closeAction, getAction } from "./actions.ts";
import { cancelRun } from "./endings.ts";
import { moveCall } from "./ledger.ts";
import { recipientsOfAction } from "./recipients.ts";
import { attend, getRun } from "./runs.ts";

export const LONGEST_MESSAGE = 10_000;

export type Decision =
  { type: "edit"; args: JsonObject } | { type: Exclude<DecisionType, "edit">; message?: string };

/** Who acts, and by which way in. */
export interface Actor {
  person: string;
  via: Exclude<Origin, "schedule">;
}

/** The only way in which an Action is decided. The first valid decision wins; others throw Refusal. */
export async function decide(
  store: Store,
  id: string,
  given: Decision,
  actor: Actor,
  { bulk = false } = {},
): Promise<ActionRow> {
  await requireDecider(store, id, actor);
  return store.write(async (tx) => {
    const action = await getAction(tx.db, id);
    const run = await getRun(tx.db, action.runId);
    requireOpen(action);
    checkDecision(action, run, given);
    const decision: Decision = isUnchangedEdit(action, given) ? { type: "approve" } : given;

    const message = ("message" in decision && decision.message?.trim()) || null;
    const closing = { status: "decided", decision: decision.type, decidedBy: actor.person, message } as const;
    if (!(await closeAction(tx, action, closing))) requireOpen(await getAction(tx.db, id));
    await recordEvent(tx, "action.decided", {
      ...actor,
      runId: run.id,
      actionId: id,
      decision: decision.type,
      bulk,
    });
    await applyToCall(tx, action, run, decision, actor.person, message);
    if (actor.via !== "api") await attend(tx, run.threadId, actor.person);
    await wakeRun(tx, run.id);
    return { ...action, ...closing, closedAt: tx.now };
  });
}

/** Refuses anyone but the Action's recipients, and keeps a record of the attempt. */
export async function requireDecider(store: Store, id: string, actor: Actor): Promise<ActionRow> {
  const action = await getAction(store.db, id);
  const deciders = (await recipientsOfAction(store.db, id)).flatMap(({ person, role }) =>
    role === "channel" ? [] : person,
  );
  if (deciders.includes(actor.person)) return action;
  await store.write((tx) =>
    recordEvent(tx, "action.refused", { ...actor, runId: action.runId, actionId: id }),
  );
  throw new Refusal("forbidden", phrase("onlyDecider", deciders.join(", ")));
}

export function requireOpen(action: ActionRow): void {
  if (action.decision)
    throw new Refusal("closed", phrase("alreadyDecided", action.decision, action.decidedBy ?? ""));
  if (action.status === "withdrawn")
    throw new Refusal("closed", phrase("alreadyWithdrawn", action.cause ? fromJson(action.cause) : ""));
}

/** Once its run is over, an unknown outcome can still be answered, but nothing can be made again. */
export function openDecisions(action: ActionRow, runIsOver: boolean): DecisionType[] {
  return fromJson(action.allowed).filter((type) => !(runIsOver && type === "rerun"));
}

function checkDecision(action: ActionRow, run: RunRow, decision: Decision): void {
  const open = openDecisions(action, run.endedAt !== null || run.cancelReason !== null);
  if (!open.includes(decision.type)) {
    throw new Refusal("invalid", phrase("takesOnly", either(open), decision.type));
  }
  if (decision.type === "edit") {
    const faults = editFaults(fromJson(action.schema), fromJson(action.args), decision.args);
    if (Object.keys(faults).length > 0) throw new Refusal("invalid", allFaults(faults), faults);
  } else if (decision.type === "respond" && !decision.message?.trim()) {
    throw new Refusal("invalid", phrase("emptyResponse"));
  } else if ((decision.message?.length ?? 0) > LONGEST_MESSAGE) {
    throw new Refusal("invalid", phrase("longMessage"));
  }
}

function isUnchangedEdit(action: ActionRow, decision: Decision): boolean {
  return decision.type === "edit" && isDeepStrictEqual(decision.args, fromJson(action.args));
}

function applyToCall(
  tx: Tx,
  action: ActionRow,
  run: RunRow,
  decision: Decision,
  decidedBy: string,
  message: string | null,
): Promise<void> {
  switch (decision.type) {
    case "approve":
      return moveCall(tx, action, "asking", { state: "cleared", decidedBy });
    case "edit":
      return moveCall(tx, action, "asking", {
        state: "cleared",
        decidedBy,
        editedArgs: toJson(decision.args),
      });
    case "reject":
      return moveCall(tx, action, "asking", { state: "rejected", decidedBy, result: message });
    case "respond":
      return moveCall(tx, action, "asking", { state: "answered", decidedBy, result: message });
    case "happened":
      return moveCall(tx, action, "unknown", { state: "happened", decidedBy, result: message });
    case "rerun":
      return moveCall(tx, action, "unknown", { state: "cleared", decidedBy, result: null, endedAt: null });
    case "stop":
      return cancelRun(tx, run, phrase("stoppedBy", decidedBy));
  }
}
