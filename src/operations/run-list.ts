// Listing runs.

import { findRuns, type RunChoice, type RunPage } from "../inbox/run-list.ts";
import type { Actor } from "../runs/audit.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { readsEveryRun } from "./permissions.ts";

/** An admin or an auditor is shown everyone's. Anyone else is shown their own, and those in which they decided. */
export function listRuns(deps: OperationDeps, actor: Actor, choice: RunChoice): Promise<RunPage> {
  const reader = personOf(deps, actor);
  const person = readsEveryRun(reader) ? undefined : reader.id;
  return findRuns(deps, { ...choice, person });
}
