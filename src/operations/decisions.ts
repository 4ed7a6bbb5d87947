// Deciding an Action.

import type { Config } from "../config/config.ts";
import { recordRefusal, refusalOfPerson, type VetEdit } from "../gate/authorise.ts";
import { decide } from "../gate/decide.ts";
import { type Decision, getAction } from "../inbox/actions.ts";
import type { Actor } from "../runs/audit.ts";
import { getRun, skillOfRun } from "../runs/runs.ts";
import type { Store } from "../store/store.ts";
import type { ActionRow } from "../store/tables/index.ts";
import { findBuiltin } from "../tools/builtins/index.ts";
import { READ_SKILL_FILE } from "../tools/builtins/read-skill-file.ts";
import type { Desk } from "../tools/concierge/desk.ts";
import { Refusal } from "../words/refusal.ts";
import type { OperationDeps } from "./deps.ts";

/** Throws Refusal unless the decision is made. */
export async function decideAction(
  { store, config, desk }: OperationDeps,
  actor: Actor,
  actionId: string,
  decision: Decision,
  { bulk = false, remember = false } = {},
): Promise<ActionRow> {
  const result = await store.write((tx) =>
    decide(tx, config(), { actionId, decision, actor, bulk, remember, vetEdit: builtinsVet(config(), desk) }),
  );
  if (result instanceof Refusal) throw result;
  return result;
}

/** For opening a form about an Action. Throws Refusal, and records the attempt, unless this person may decide it. */
export async function requireDecider(store: Store, id: string, actor: Actor): Promise<ActionRow> {
  const action = await getAction(store.db, id);
  const refusal = await refusalOfPerson(store.db, action, actor);
  if (!refusal) return action;
  throw await store.write(async (tx) =>
    recordRefusal(tx, await getRun(tx.db, action.runId), action, actor, refusal),
  );
}

/** A built-in tool would refuse a bad edit when it is called, but by then the Action would be closed. */
function builtinsVet(config: Config, desk: Desk): VetEdit {
  return async (db, run, tool, args) => {
    const builtin = findBuiltin(tool);
    if (!builtin || tool === READ_SKILL_FILE.ref) return undefined;
    const { reach } = await skillOfRun(db, run);
    const vetted = await builtin.vet(args, { db, run, reach, config, desk, skillFolder: undefined });
    return "fault" in vetted ? vetted.fault : undefined;
  };
}
