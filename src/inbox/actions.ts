import type { JsonObject } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import { recordEvent } from "../store/events.ts";
import { newId } from "../store/numbering.ts";
import { refreshCardsOfCall, refreshMessageOfRun } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import { type ActionRow, type CallRow, type DecisionType, type RunRow, toJson } from "../store/tables.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { argsOf, endCall, moveCall } from "./ledger.ts";
import { releaseRecipients, setRecipients } from "./recipients.ts";

interface Question {
  reason: string;
  cause?: Phrase;
  schema: JsonObject;
  allowed: DecisionType[];
}

export async function askApproval(tx: Tx, run: RunRow, call: CallRow, question: Question): Promise<void> {
  await moveCall(tx, call, "proposed", { state: "asking" });
  await raise(tx, run, call, "approval", question);
}

/** A call was cut off after it started. Only a person can say what became of it. */
export async function askOutcome(
  tx: Tx,
  run: RunRow,
  call: CallRow,
  cause = phrase("serviceStopped"),
): Promise<void> {
  await endCall(tx, run, call, "unknown", say(cause));
  await raise(tx, run, call, "unknown", {
    reason: "",
    cause,
    schema: {},
    allowed: ["happened", "rerun", "stop"],
  });
}

async function raise(
  tx: Tx,
  run: RunRow,
  call: CallRow,
  kind: ActionRow["kind"],
  question: Question,
): Promise<void> {
  const { runId, step, position, tool, riskSource } = call;
  const id = await newId(tx, "actions");
  const risk = kind === "unknown" ? "high" : call.risk;
  const seq = await recordEvent(tx, "action.raised", {
    runId,
    person: run.owner,
    actionId: id,
    kind,
    tool,
    risk,
  });
  await tx.db
    .insertInto("actions")
    .values({
      ...{ id, seq, runId, step, position, kind, tool, risk, riskSource },
      person: run.owner,
      args: toJson(argsOf(call)),
      schema: toJson(question.schema),
      reason: question.reason,
      cause: question.cause ? toJson(question.cause) : null,
      allowed: toJson(question.allowed),
      status: "waiting",
      addressed: 0,
      createdAt: tx.now,
    })
    .execute();
  // Nobody is told until the planner has looked at who should be.
  await setRecipients(tx, id, [{ person: run.owner, role: "owner", quiet: 1 }]);
  tx.wake("attention");
}

export type Closing = Pick<ActionRow, "status"> &
  Partial<Pick<ActionRow, "decision" | "decidedBy" | "message" | "cause">>;

/** Closes a waiting Action and every card that shows it. False if it was already closed. */
export async function closeAction(tx: Tx, action: ActionRow, closing: Closing): Promise<boolean> {
  const { numUpdatedRows } = await tx.db
    .updateTable("actions")
    .set({ ...closing, closedAt: tx.now })
    .where("id", "=", action.id)
    .where("status", "=", "waiting")
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) return false;
  await refreshCardsOfCall(tx, action);
  await releaseRecipients(tx, action.id);
  // The letter of a run that has ended names the unknown outcomes that are still open.
  if (action.kind === "unknown") await refreshMessageOfRun(tx, action.runId, "answer");
  return true;
}

/** Unknown outcomes stay: the end of a run does not answer them. */
export async function withdrawApprovals(tx: Tx, runId: string, reason: Phrase): Promise<void> {
  for (const action of await waitingActionsOf(tx.db, runId)) {
    if (action.kind !== "approval") continue;
    await closeAction(tx, action, { status: "withdrawn", cause: toJson(reason) });
    await recordEvent(tx, "action.withdrawn", {
      runId,
      person: action.person,
      actionId: action.id,
      reason: say(reason),
    });
  }
}

export async function getAction(db: Db, id: string): Promise<ActionRow> {
  const action = await db.selectFrom("actions").selectAll().where("id", "=", id).executeTakeFirst();
  if (!action) throw new Refusal("not_found", phrase("noSuchAction", clip(id, 40)));
  return action;
}

export function waitingActionsOf(db: Db, runId: string): Promise<ActionRow[]> {
  return db
    .selectFrom("actions")
    .selectAll()
    .where("runId", "=", runId)
    .where("status", "=", "waiting")
    .orderBy("seq")
    .execute();
}
