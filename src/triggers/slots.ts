import { Cron } from "croner";

export interface Timing {
  cron: string;
  timezone: string;
}

// Counting every slot of a long outage would block the service for seconds.
const MOST_COUNTED = 1000;

export function nextSlot({ cron, timezone }: Timing, after: number): number | undefined {
  return new Cron(cron, { timezone }).nextRun(new Date(after))?.getTime();
}

/** The latest slot in (after, until], and how many came before it, counted up to a limit. */
export function dueSlots(
  timing: Timing,
  after: number,
  until: number,
): { latest: number; earlier: number } | undefined {
  const pattern = new Cron(timing.cron, { timezone: timing.timezone });
  const following = (time: number): number => pattern.nextRun(new Date(time))?.getTime() ?? Infinity;
  let latest = following(after);
  if (latest > until) return undefined;
  for (let earlier = 0; earlier < MOST_COUNTED; earlier++) {
    const next = following(latest);
    if (next > until) return { latest, earlier };
    latest = next;
  }
  const [last] = pattern.previousRuns(1, new Date(until));
  return { latest: Math.max(latest, last?.getTime() ?? 0), earlier: MOST_COUNTED };
}
