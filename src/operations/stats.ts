// The figures that one person may see.

import { audienceOf } from "../config/config.ts";
import { gatherStats, type Stats } from "../inbox/stats.ts";
import type { Actor } from "../runs/audit.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { readsEveryRun } from "./permissions.ts";

export const STATS_DAYS = { usual: 14, most: 365 };

/** An admin or an auditor is shown everyone's, and anyone else their own. */
export async function getStats(
  { store, config, clock }: OperationDeps,
  actor: Actor,
  { skill, days }: { skill?: string | undefined; days?: number | undefined },
): Promise<Stats> {
  const viewer = personOf({ config }, actor);
  return gatherStats(store.db, {
    skill,
    days: days ?? STATS_DAYS.usual,
    now: clock.now(),
    timezone: viewer.timezone,
    person: readsEveryRun(viewer) ? undefined : viewer.id,
    people: audienceOf(config()),
  });
}
