// The figures that one person may see.

import { audienceOf } from "../config/config.ts";
import { gatherStats, type Stats } from "../inbox/stats.ts";
import type { Actor } from "../runs/audit.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";

export const STATS_DAYS = { usual: 14, most: 365 };

/** An admin is shown everyone's, and anyone else their own. An auditor is also shown what everyone has spent. */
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
    person: viewer.admin ? undefined : viewer.id,
    spender: viewer.admin || viewer.auditor ? undefined : viewer.id,
    people: audienceOf(config()),
  });
}
