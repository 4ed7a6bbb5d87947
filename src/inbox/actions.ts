// Finding, closing and withdrawing Actions. raising.ts makes them.

import { sql } from "kysely";
import type { JsonObject } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import type { Actor } from "../runs/audit.ts";
import { aboutRun } from "../runs/audit.ts";
import { getRun } from "../runs/runs.ts";
import { leaveCap, runsAtDailyCap } from "../runs/state.ts";
import { recordActivity } from "../store/activity.ts";
import { refreshCardsOfAction, refreshMessageOfRun } from "../store/outbox.ts";
import { prepared } from "../store/prepared.ts";
import type { Db, Tx } from "../store/store.ts";
import type { Enclosed } from "../store/tables/chat-requests.ts";
import type { CallAction } from "../store/tables/index.ts";
import { type ActionRow, type DecisionType, fromJson, type RunRow, toJson } from "../store/tables/index.ts";
import { unindexed } from "../store/unindexed.ts";
import { ASK } from "../tools/builtins/ask.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { escalateAfterAction } from "./acknowledging.ts";
import { refreshOwnersOf } from "./is-held-up.ts";
import { withdrawNotices } from "./notices.ts";
import { releaseRecipients } from "./recipients.ts";

/** Of the notice, or the alarm, about an Action that too few people may decide. */
export const subjectOfAction = (skill: string, id: string): string => `${skill} ${id}`;

export type Closing = Pick<ActionRow, "status"> &
  Partial<
    Pick<ActionRow, "decision" | "decidedBy" | "message" | "cause" | "via" | "bulk" | "approvedBy" | "needs">
  >;

/** Closes a waiting Action and every card that shows it. False if it was already closed. */
export async function closeAction(tx: Tx, action: ActionRow, closing: Closing): Promise<boolean> {
  await refreshOwnersOf(tx, [action.id]);
  const { numUpdatedRows } = await tx.db
    .updateTable("actions")
    .set({ ...closing, closedAt: tx.now, escalateAt: null, expireAt: null })
    .where("id", "=", action.id)
    .where("status", "=", "waiting")
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) return false;
  await refreshCardsOfAction(tx, action.id);
  await releaseRecipients(tx, action.id);
  await escalateAfterAction(tx, action.runId);
  const { urgent, skill } = await getRun(tx.db, action.runId);
  if (urgent || action.needs) await withdrawNotices(tx, "service", subjectOfAction(skill, action.id));
  // A run's Actions expire together, so this Action may have been holding back the expiry of the others.
  tx.wake("attention");
  // The letter of a run that has ended names the unknown outcomes that are still open.
  if (action.kind === "unknown") await refreshMessageOfRun(tx, action.runId, "answer");
  return true;
}

/**
 * Withdraws a run's waiting Actions. By default those about unknown outcomes stay, because ending the run
 * does not answer them.
 */
export async function withdrawActions(
  tx: Tx,
  runId: string,
  reason: Phrase,
  isWithdrawn = ({ kind }: ActionRow): boolean => kind !== "unknown",
): Promise<void> {
  for (const action of (await waitingActionsOf(tx.db, runId)).filter(isWithdrawn)) {
    await closeAction(tx, action, { status: "withdrawn", cause: toJson(reason) });
    // Other runs may still wait for that login, and one of them has to ask now.
    if (action.kind === "login") tx.wake("accounts");
    if (action.cap === "daily-cap") await requeueNextRunAtDailyCap(tx, runId);
    await recordActivity(tx, "action.withdrawn", {
      runId,
      person: action.person,
      actionId: action.id,
      reason: say(reason),
    });
  }
}

/**
 * One Action asks about all of an owner's runs at a daily cap. When it is withdrawn, the next of those runs is queued,
 * meets the cap again, and raises a new one.
 */
async function requeueNextRunAtDailyCap(tx: Tx, runId: string): Promise<void> {
  const next = await runsAtDailyCap(tx.db)
    .select("id")
    .where("id", "!=", runId)
    .where(unindexed("owner"), "=", tx.db.selectFrom("runs").select("owner").where("id", "=", runId))
    .orderBy(unindexed("seq"))
    .limit(1)
    .executeTakeFirst();
  if (next) await leaveCap(tx, next.id);
}

export async function getAction(db: Db, id: string): Promise<ActionRow> {
  const action = await db
    .selectFrom("actions")
    .selectAll()
    .where("id", "=", id)
    .$castTo<ActionRow>()
    .executeTakeFirst();
  if (!action) throw new Refusal("not_found", phrase("noSuchAction", clip(id, 40)));
  return action;
}

const waitingInRun = prepared((db, { runId }: { runId: string }) =>
  db
    .selectFrom("actions")
    .selectAll()
    .where("runId", "=", runId)
    // A literal, because SQLite plans a query afresh each time if a partial index depends on a bound value.
    .where("status", "=", sql.lit("waiting"))
    .orderBy("seq")
    .$castTo<ActionRow>(),
);

export function waitingActionsOf(db: Db, runId: string): Promise<ActionRow[]> {
  return waitingInRun(db, { runId });
}

export type Decision =
  | { type: "edit"; args: JsonObject; message?: string }
  | { type: Exclude<DecisionType, "edit">; message?: string; enclosed?: Enclosed | undefined };

export function refusalIfClosed(action: ActionRow): Refusal | undefined {
  if (action.decision)
    return new Refusal("closed", phrase("alreadyDecided", action.decision, action.decidedBy ?? ""));
  if (action.status === "expired") return new Refusal("closed", phrase("alreadyExpired"));
  if (action.status === "withdrawn")
    return new Refusal("closed", phrase("alreadyWithdrawn", action.cause ? fromJson(action.cause) : ""));
  return undefined;
}

export function requireOpen(action: ActionRow): void {
  const refusal = refusalIfClosed(action);
  if (refusal) throw refusal;
}

/** Once its run is over, an unknown outcome can still be answered, but nothing can be made again. */
export function openDecisions(action: ActionRow, runIsOver: boolean): DecisionType[] {
  return fromJson(action.allowed).filter((type) => !(runIsOver && type === "rerun"));
}

/** In the API, the metrics, the activity stream and the audit log, an Action about a cap or a login is a question put by `builtin:ask`. */
export function publicKindAndTool({
  kind,
  tool,
}: Pick<ActionRow, "kind" | "tool">): Pick<CallAction, "kind" | "tool"> {
  return { kind: kind === "cap" || kind === "login" ? "question" : kind, tool: tool ?? ASK.ref };
}

/** The same kind, for a query. */
export const PUBLIC_KIND = sql<
  CallAction["kind"]
>`case when kind in ('cap', 'login') then 'question' else kind end`;

/** The fields of an audit entry that name an Action, and who acted on it. */
export function aboutAction(run: RunRow, action: ActionRow, actor?: Actor) {
  const { tool } = publicKindAndTool(action);
  return {
    ...aboutRun(run),
    actionId: action.id,
    tool,
    args: action.args,
    by: actor?.person,
    via: actor?.via,
  };
}
