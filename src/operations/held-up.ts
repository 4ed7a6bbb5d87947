// What a run's owner, or an admin, can do about a call that waits for someone else: nudge them, or withdraw the call.

import { type Nudged, nudgeHolders } from "../attention/nudges.ts";
import { withdrawCall } from "../gate/withdraw.ts";
import { getAction, requireOpen } from "../inbox/actions.ts";
import { waitingInRun } from "../inbox/held-up.ts";
import { addNotice } from "../inbox/notices.ts";
import { routeActions } from "../inbox/routing.ts";
import type { Actor } from "../runs/audit.ts";
import { openReplyWindow } from "../runs/reply-window.ts";
import { isActionId } from "../store/id-shapes.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { requireManagedRun } from "./permissions.ts";

/**
 * Takes the id of a run, for everyone who holds it up, or of an Action, for those who hold that up. Either way one
 * nudge covers all of the run's calls that a person has.
 */
export function nudge({ store, config }: OperationDeps, actor: Actor, id: string): Promise<Nudged[]> {
  return store.write(async (tx) => {
    const run = await requireManagedRun(tx.db, personOf({ config }, actor), id);
    if (isActionId(id)) requireOpen(await getAction(tx.db, id));
    // A hand-over of a moment ago may not have been routed yet.
    await routeActions(tx, config());
    const all = await waitingInRun(tx.db, run.id);
    const named = all
      .filter((action) => !isActionId(id) || action.id === id)
      .flatMap(({ holders }) => holders);
    if (named.length === 0) throw new Refusal("invalid", phrase("nobodyToNudge"));
    const actions = all.map((action) => ({
      ...action,
      holders: action.holders.filter(({ person }) => named.some((holder) => holder.person === person)),
    }));
    return nudgeHolders(tx, config(), actions, actor);
  });
}

/** Throws Refusal unless the call is withdrawn. */
export function withdraw({ store, config }: OperationDeps, actor: Actor, actionId: string): Promise<void> {
  return store.write(async (tx) => {
    const action = await getAction(tx.db, actionId);
    const run = await requireManagedRun(tx.db, personOf({ config }, actor), action.runId);
    await withdrawCall(tx, run, action, actor);
    if (actor.via !== "api") await openReplyWindow(tx, run.threadId, actor.person);
    if (actor.person === run.owner) return;
    const cause = phrase("withdrewTheirCall", actor.person, action.id, run.id);
    await addNotice(tx, { person: run.owner, kind: "service", subject: run.skill, cause });
  });
}
