// The times at which a schedule fires.
import { Cron } from "croner";
import { IANAZone } from "luxon";
import type { Recurrence } from "../config/config.ts";
import { readMoment } from "../config/time-fields.ts";
import { DAY } from "../lib/clock.ts";

export type Timing = Recurrence & { timezone: string; paused?: boolean };

// Counting every slot of a long outage would block the service for seconds.
const MAX_COUNTED = 1000;

export function nextSlots({ cron, at, timezone, paused }: Timing, after: number, most: number): number[] {
  if (paused) return [];
  if (cron !== undefined) return new Cron(cron, { timezone }).nextRuns(most, new Date(after)).map(Number);
  const once = readMoment(at, timezone);
  return once !== undefined && once > after ? [once] : [];
}

export function nextSlot(timing: Timing, after: number): number | undefined {
  return nextSlots(timing, after, 1)[0];
}

/** The latest slot in (after, until], and how many came before it, counted up to a limit. */
export function dueSlots(
  timing: Timing,
  after: number,
  until: number,
): { latest: number; earlier: number } | undefined {
  if (timing.cron === undefined) {
    const once = nextSlot(timing, after);
    return once !== undefined && once <= until ? { latest: once, earlier: 0 } : undefined;
  }
  const pattern = new Cron(timing.cron, { timezone: timing.timezone });
  const following = slotFinder(pattern, timing.cron, timing.timezone);
  let latest = slotAfter(pattern, after);
  if (latest > until) return undefined;
  for (let earlier = 0; earlier < MAX_COUNTED; earlier++) {
    const next = following(latest);
    if (next > until) return { latest, earlier };
    latest = next;
  }
  const [last] = pattern.previousRuns(1, new Date(until));
  return { latest: Math.max(latest, last?.getTime() ?? 0), earlier: MAX_COUNTED };
}

function slotAfter(pattern: Cron, time: number): number {
  return pattern.nextRun(new Date(time))?.getTime() ?? Infinity;
}

/**
 * Finds the slot after each of a rising series of times. Looking up the zone is most of the cost of a slot, so this uses
 * a fixed offset for a day at a time, unless the clocks change within a day of it.
 */
function slotFinder(zoned: Cron, cron: string, timezone: string): (time: number) => number {
  const zone = IANAZone.create(timezone);
  let fixed: Cron | undefined;
  let dayEnd = -Infinity;
  return (time) => {
    if (time >= dayEnd) {
      dayEnd = time + DAY;
      const utcOffset = zone.offset(time);
      const isSteady = [time - DAY, dayEnd + DAY].every((other) => zone.offset(other) === utcOffset);
      fixed = isSteady ? new Cron(cron, { utcOffset }) : undefined;
    }
    const slot = fixed ? slotAfter(fixed, time) : Infinity;
    return slot <= dayEnd ? slot : slotAfter(zoned, time);
  };
}
