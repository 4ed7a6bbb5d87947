// Pausing all of Intray, and resuming it.

import { isPlainRead } from "../gate/paused.ts";
import { clip, oneLine } from "../lib/text.ts";
import { beginAdminPause, endAdminPause } from "../lifecycle/pausing.ts";
import { endRestorePause } from "../lifecycle/restoring.ts";
import type { Actor } from "../runs/audit.ts";
import { type AdminPause, adminPause, isPausedByRestore } from "../runs/pauses.ts";
import type { Db } from "../store/store.ts";
import type { PauseRow } from "../store/tables/index.ts";
import { requireAdmin } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";

/** A longer reason is cut and not refused, since whoever pauses is in a hurry. */
const LONGEST_REASON = 200;

export interface PauseResult {
  pause: AdminPause;
  /** Someone had paused it before, and `pause` is theirs. */
  wasPaused: boolean;
  /** Calls with an effect that had been sent already. They finish. */
  callsInFlight: number;
}

export async function pause(deps: OperationDeps, actor: Actor, reason = ""): Promise<PauseResult> {
  requireAdmin(deps, actor);
  return deps.store.write(async (tx) => {
    const kept = clip(oneLine(tx.secrets.mask(reason)).trim(), LONGEST_REASON);
    const earlier = await adminPause(tx.db);
    if (!earlier) await beginAdminPause(tx, actor, kept);
    return {
      pause: earlier ?? { person: actor.person, reason: kept || null, since: tx.now },
      wasPaused: !!earlier,
      callsInFlight: await countCallsInFlight(tx.db),
    };
  });
}

async function countCallsInFlight(db: Db): Promise<number> {
  const started = await db
    .selectFrom("runs")
    .innerJoin("calls", "calls.runId", "runs.id")
    .select(["tool", "risk", "effect"])
    .where("status", "=", "running")
    .where("state", "=", "started")
    .where("delegate", "is", null)
    .execute();
  return started.filter((call) => !isPlainRead(call)).length;
}

export interface ResumeResult {
  /** Null if there was nothing to end. */
  ended: PauseRow["kind"] | null;
  /** The pause that is still in force, and takes another `resume`. */
  remains: PauseRow["kind"] | null;
  /** Runs that were waiting for it. */
  runs: number;
}

/** The one pause that a button was drawn for. */
export type ShownPause = { kind: "restore" } | { kind: "admin"; since: number };

/**
 * Ends one pause: an admin's first, and else a restore's, which asks for checks of its own. With `only`, a second or
 * a late press of a button cannot end another pause than the one that it was beside.
 */
export async function resume(deps: OperationDeps, actor: Actor, only?: ShownPause): Promise<ResumeResult> {
  requireAdmin(deps, actor);
  const result = await deps.store.write(async (tx): Promise<ResumeResult> => {
    const byAdmin = await adminPause(tx.db);
    const endsAdmins = byAdmin && (!only || (only.kind === "admin" && only.since === byAdmin.since));
    const runs = endsAdmins ? await endAdminPause(tx, actor) : 0;
    const endedRestores = !endsAdmins && only?.kind !== "admin" && (await endRestorePause(tx, actor));
    const restores = (await isPausedByRestore(tx.db)) ? "restore" : null;
    return {
      ended: endsAdmins ? "admin" : endedRestores ? "restore" : null,
      remains: byAdmin && !endsAdmins ? "admin" : restores,
      runs,
    };
  });
  // This wakes the scheduler, in whichever replica it works.
  await deps.reload();
  return result;
}
