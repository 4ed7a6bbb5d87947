// A digest waits a little for the schedules that were due by its time. Otherwise the letter of a schedule that is set
// for the digest's own time would come a day late, every day.

import { isChannel, type Person, type Schedule } from "../config/config.ts";
import { MINUTE } from "../lib/clock.ts";
import { digestTimes, startOfDay } from "../policy/calendar.ts";
import { triggersOnDutyFor } from "../runs/trigger-terms.ts";
import type { Tx } from "../store/store.ts";

export const LONGEST_DIGEST_WAIT_MS = 10 * MINUTE;

/** The schedules that the scheduler is about to start, each with the time at which it came due. */
export type DueSchedules = (tx: Tx) => Promise<{ schedule: Schedule; dueAt: number }[]>;

/**
 * For a digest that is due: the latest that it should go, which is not after now if there is nothing to wait for.
 * `hasLettersToSend` lets a letter with `deliver: now` go first, so that it is whole and not a line of the digest.
 */
export async function digestWaitsUntil(
  tx: Tx,
  reader: Person,
  dueSchedules: DueSchedules,
  hasLettersToSend: boolean,
): Promise<number> {
  const digestAt = lastDigestTime(reader, tx.now);
  const unstarted = (await dueSchedules(tx))
    .filter(({ schedule }) => (schedule.channel ?? schedule.owner) === reader.id)
    .map(({ dueAt }) => ({ dueAt, startedAt: tx.now }));
  // A run that is not marked late was started within a minute of its time.
  const working = (await scheduledRunsAtWork(tx, reader.id)).map(({ createdAt, lateMs }) => ({
    dueAt: lateMs > 0 ? createdAt - lateMs : createdAt - (createdAt % MINUTE),
    startedAt: createdAt,
  }));
  const starts = [...unstarted, ...working].flatMap(({ dueAt, startedAt }) =>
    dueAt <= digestAt ? startedAt : [],
  );
  if (starts.length === 0 && !hasLettersToSend) return tx.now;
  // After downtime both are late, so the wait counts from when the schedule started. A digest that slipped past
  // midnight would count as the next day's.
  return Math.min(
    Math.max(digestAt, ...starts) + LONGEST_DIGEST_WAIT_MS,
    startOfDay(reader, tx.now, 1) - MINUTE,
  );
}

function lastDigestTime(reader: Person, now: number): number {
  const times = digestTimes(reader, now, -1);
  for (;;) {
    const { value } = times.next();
    if (value <= now) return value;
  }
}

/** A run that waits for a person is not waited for: the digest is how they hear of it. */
function scheduledRunsAtWork({ db }: Tx, reader: string) {
  return db
    .selectFrom("runs")
    .select(["createdAt", "lateMs"])
    .where((eb) =>
      isChannel(reader)
        ? eb("channel", "=", reader)
        : eb("channel", "is", null).and(
            eb("owner", "=", reader).or("trigger", "in", triggersOnDutyFor(db, reader)),
          ),
    )
    .where("source", "=", "schedule")
    .where("endedAt", "is", null)
    .where((eb) => eb("status", "in", ["queued", "running"]).or("waitsFor", "=", "delegate"))
    .execute();
}
