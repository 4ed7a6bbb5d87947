// What a person can do with an Action short of deciding it: read it, snooze it, or hand it to someone else.

import { refusalOfPerson } from "../gate/authorise.ts";
import { getAction, requireOpen } from "../inbox/actions.ts";
import { askingOf, whoMayTakeOver } from "../inbox/routing.ts";
import { handTo, snooze } from "../inbox/snooze-and-hand-over.ts";
import { type ActionView, getActionView } from "../inbox/views.ts";
import type { Asking } from "../policy/recipients.ts";
import type { Actor } from "../runs/audit.ts";
import { getRun } from "../runs/runs.ts";
import { enqueueAskedFor } from "../store/outbox.ts";
import type { ActionRow } from "../store/tables/index.ts";
import { personOf, wordsFor } from "./actor.ts";
import { requireDecider } from "./decisions.ts";
import type { OperationDeps } from "./deps.ts";
import { invalidInput } from "./invalid-input.ts";
import { readsEveryRun } from "./permissions.ts";

/** Throws Refusal unless the actor may decide the Action. It may have closed. */
export async function readAction({ store }: OperationDeps, actor: Actor, id: string): Promise<ActionView> {
  await requireDecider(store, id, actor);
  return getActionView(store.db, id);
}

/** For showing an Action and no more. An admin or an auditor may look at one that they cannot decide. */
export async function lookAtAction(
  deps: OperationDeps,
  actor: Actor,
  id: string,
): Promise<{ action: ActionView; mayDecide: boolean }> {
  const { db } = deps.store;
  const onlyLooks =
    readsEveryRun(personOf(deps, actor)) && !(await mayDecide(deps, actor, await getAction(db, id)));
  const action = onlyLooks ? await getActionView(db, id) : await readAction(deps, actor, id);
  return { action, mayDecide: !onlyLooks };
}

/** For leaving out buttons that would only be refused. */
export async function mayDecide({ store }: OperationDeps, actor: Actor, action: ActionRow): Promise<boolean> {
  return !(await refusalOfPerson(store.db, action, actor));
}

/** As `readAction`, but also refuses one that has closed. */
export async function readOpenAction(deps: OperationDeps, actor: Actor, id: string): Promise<ActionView> {
  const action = await readAction(deps, actor, id);
  requireOpen(action);
  return action;
}

/** An urgent Action cannot be snoozed. */
export async function snoozeAction(
  deps: OperationDeps,
  actor: Actor,
  id: string,
  until: number,
): Promise<void> {
  const action = await readOpenAction(deps, actor, id);
  const isAhead = until > deps.clock.now();
  if (!isAhead || action.urgent) throw invalidInput({ until: wordsFor(deps, actor).form.chooseOne });
  await deps.store.write((tx) => snooze(tx, action.id, until, actor));
}

export async function handActionOver(
  deps: OperationDeps,
  actor: Actor,
  id: string,
  to: string,
): Promise<void> {
  const action = await readOpenAction(deps, actor, id);
  if (!(await handOverCandidates(deps, actor, action)).includes(to))
    throw invalidInput({ to: wordsFor(deps, actor).form.chooseOne });
  const { approvers } = await askingFor(deps, action);
  await deps.store.write((tx) => handTo(tx, action.id, to, approvers, actor));
}

/** The people to whom the actor may hand the Action. */
export async function handOverCandidates(
  deps: OperationDeps,
  actor: Actor,
  action: ActionView,
): Promise<string[]> {
  return whoMayTakeOver(await askingFor(deps, action), deps.config()).filter((id) => id !== actor.person);
}

async function askingFor({ store, config }: OperationDeps, action: ActionView): Promise<Asking> {
  const { identity, channel } = await getRun(store.db, action.runId);
  return askingOf({ ...action, identity, channel }, config());
}

/** Queues a message that lists the Actions waiting for the actor. */
export async function askForPendingList({ store }: OperationDeps, actor: Actor): Promise<void> {
  await store.write((tx) => enqueueAskedFor(tx, actor.person, "pending"));
}
