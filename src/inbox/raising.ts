// Raising an Action: storing it, and routing it to the people who may decide it, in the same transaction.

import type { Config } from "../config/config.ts";
import type { JsonObject } from "../lib/json.ts";
import { delegatorsOf } from "../runs/delegation.ts";
import { escalateAgain, markAlerted } from "../runs/escalation.ts";
import { argsOf } from "../runs/ledger.ts";
import { recordActivity } from "../store/activity.ts";
import { newId } from "../store/numbering.ts";
import type { Tx } from "../store/store.ts";
import type {
  ActionRow,
  Approval,
  CallAction,
  CallRow,
  CapAction,
  DecisionType,
  LoginAction,
  Naming,
  Repeat,
  RunRow,
  Timeouts,
} from "../store/tables/index.ts";
import { fromJson, toJson } from "../store/tables/index.ts";
import { isClientTool } from "../tools/tool.ts";
import type { Phrase } from "../words/phrase.ts";
import { stopEscalating } from "./acknowledging.ts";
import { getAction, publicKindAndTool } from "./actions.ts";
import { routeActionNow } from "./routing.ts";

/** What an Action is about, and what its card shows. */
export type NewAction = (
  | Pick<CallAction, "kind" | "step" | "position" | "tool">
  | Pick<CapAction, "kind" | "cap" | "capKey">
  | Pick<LoginAction, "kind">
) &
  Pick<ActionRow, "risk" | "riskSource"> & {
    allowed: DecisionType[];
    args?: JsonObject;
    schema?: JsonObject | undefined;
    reason?: string;
    cause?: Phrase | undefined;
    preview?: string | null;
    repeats?: Repeat | undefined;
    naming?: Naming | undefined;
    timeouts?: Timeouts;
    /** Those that this very call has had already. */
    approvals?: Approval[];
  };

export async function raiseAction(tx: Tx, config: Config, run: RunRow, content: NewAction): Promise<void> {
  const {
    args = {},
    schema = {},
    timeouts = {},
    reason = "",
    allowed,
    cause,
    repeats,
    naming,
    approvals = [],
    ...subject
  } = content;
  const id = await newId(tx, "actions");
  const seq = await recordActivity(tx, "action.raised", {
    runId: run.id,
    person: run.owner,
    actionId: id,
    ...publicKindAndTool({ tool: null, ...subject }),
    risk: subject.risk,
  });
  await tx.db
    .insertInto("actions")
    .values({
      ...subject,
      id,
      seq,
      runId: run.id,
      person: run.owner,
      reason,
      createdAt: tx.now,
      args: toJson(args),
      schema: toJson(schema),
      allowed: toJson(allowed),
      timeouts: toJson(timeouts),
      cause: cause ? toJson(cause) : null,
      repeats: repeats ? toJson(repeats) : null,
      naming: naming ? toJson(naming) : null,
      approvedBy: approvals.length > 0 ? toJson(approvals) : null,
      status: "waiting",
      bulk: 0,
      routing: "due",
      level: 0,
      handable: 0,
    })
    .execute();
  await routeActionNow(tx, config, id);
  // A request to sign in reaches only the owner, so an urgent run has to go on climbing by itself.
  if (run.urgent && content.kind !== "login") await stopRunEscalationForAction(tx, run, id);
  tx.wake("attention");
}

/** The part of an Action that names its call. */
export function subjectOf(call: CallRow) {
  const { step, position, tool, risk, riskSource } = call;
  return { step, position, tool, risk, riskSource, args: argsOf(call) };
}

/** For a call in the state `unknown`. Only a person can say whether it took effect. */
export async function askWhetherItHappened(
  tx: Tx,
  config: Config,
  run: RunRow,
  call: CallRow,
  cause: Phrase,
): Promise<void> {
  const { runId, step, position } = call;
  // Given the approval's schema, the rules read the arguments as they did then, and so name the same approvers.
  const approval = await tx.db
    .selectFrom("actions")
    .select(["schema", "naming"])
    .where((eb) => eb.and({ runId, step, position }))
    .orderBy("seq", "desc")
    .executeTakeFirst();
  await raiseAction(tx, config, run, {
    ...subjectOf(call),
    kind: "unknown",
    risk: "high",
    schema: approval && fromJson(approval.schema),
    naming: approval?.naming ? fromJson(approval.naming) : undefined,
    cause,
    // Only its client could make such a call again, or stop.
    allowed: isClientTool(call.tool)
      ? ["happened", "not-happened"]
      : ["happened", "not-happened", "rerun", "stop"],
  });
}

/**
 * An Action alerts people and escalates by itself. So stop the separate escalation of its run, and of the
 * runs that delegated to that run. One that needs a quorum never leaves its approvers, so its run goes on climbing.
 */
async function stopRunEscalationForAction(tx: Tx, run: RunRow, actionId: string): Promise<void> {
  const { needs } = await getAction(tx.db, actionId);
  for (const { id } of [run, ...(await delegatorsOf(tx.db, run)).map((above) => above.run)]) {
    await markAlerted(tx, id);
    if (!needs) await stopEscalating(tx, id);
    // A client's session stops climbing between its calls.
    else if (run.source === "client" && run.urgent) await escalateAgain(tx, id);
  }
}
