// Snoozing an Action, or handing it to someone else, without deciding it.

import { type Actor, audit } from "../runs/audit.ts";
import { getRun } from "../runs/runs.ts";
import { recordActivity } from "../store/activity.ts";
import { refreshCardsOfAction } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import { aboutAction, getAction, requireOpen } from "./actions.ts";
import { refreshOwnersOf } from "./is-held-up.ts";
import { reroute } from "./recipients.ts";

/**
 * Snoozes an Action for this person, and for its channel if it has one. Their escalation and expiry clocks
 * stop, and restart when they are told again.
 */
export async function snooze(tx: Tx, id: string, until: number, actor: Actor): Promise<void> {
  const action = await getAction(tx.db, id);
  requireOpen(action);
  await tx.db
    .updateTable("recipients")
    .set({ snoozedUntil: until, quiet: 1 })
    .where("actionId", "=", id)
    .where((eb) => eb("person", "=", actor.person).or("role", "=", "channel"))
    .execute();
  await reroute(tx, id);
  await refreshOwnersOf(tx, [id]);
  await recordActivity(tx, "action.snoozed", {
    ...actor,
    runId: action.runId,
    actionId: id,
    until: new Date(until).toISOString(),
  });
  await audit(tx, "decision", {
    ...aboutAction(await getRun(tx.db, action.runId), action, actor),
    detail: `snooze: until ${new Date(until).toISOString()}`,
  });
}

/**
 * Hands an Action to someone else. The original owner or approvers can still decide it, but are no longer
 * reminded.
 */
export async function handTo(
  tx: Tx,
  id: string,
  handedTo: string,
  approvers: string[],
  actor: Actor,
): Promise<void> {
  const action = await getAction(tx.db, id);
  requireOpen(action);
  await refreshOwnersOf(tx, [id]);
  await tx.db.deleteFrom("recipients").where("actionId", "=", id).where("person", "=", handedTo).execute();
  await reroute(tx, id, { handedTo, handedUnder: approvers.join(), level: 0 });
  await refreshCardsOfAction(tx, id);
  await recordActivity(tx, "action.handed", { ...actor, runId: action.runId, actionId: id, to: handedTo });
  await audit(tx, "escalation", {
    ...aboutAction(await getRun(tx.db, action.runId), action, actor),
    detail: `Handed to ${handedTo}.`,
  });
}
