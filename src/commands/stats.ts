// The figures that one person may see.

import { audienceOf, type Person } from "../config/config.ts";
import { gatherStats, type Stats } from "../inbox/stats.ts";
import type { CommandDeps } from "./context.ts";

export const STATS_DAYS = { usual: 14, most: 365 };

/** An admin is shown everyone's, and anyone else their own. */
export function statsFor(
  { store, config, clock }: CommandDeps,
  viewer: Person,
  { skill, days }: { skill?: string | undefined; days?: number | undefined },
): Promise<Stats> {
  return gatherStats(store.db, {
    skill,
    days: days ?? STATS_DAYS.usual,
    now: clock.now(),
    timezone: viewer.timezone,
    person: viewer.admin ? undefined : viewer.id,
    people: audienceOf(config()),
  });
}
