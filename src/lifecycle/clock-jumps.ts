// Notices that the clock has jumped, while Intray ran or while it was stopped. After a jump back, whatever was
// stored by the wrong clock is pulled back, or it would wait for the wrong time to come round.

import type { Config, CurrentConfig } from "../config/config.ts";
import { addNotice } from "../inbox/notices.ts";
import { rerouteAll } from "../inbox/recipients.ts";
import { SMALLEST_JUMP } from "../lib/clock.ts";
import type { Log } from "../lib/log.ts";
import { LEASE_MS } from "../runs/queue.ts";
import { addSpending, spendingDay } from "../runs/spending.ts";
import { lastActivityNumber } from "../store/activity.ts";
import { outstandingMessages } from "../store/outbox.ts";
import type { Store, Tx } from "../store/store.ts";
import { pullBackStoredTimes } from "../store/stored-times.ts";
import { phrase, say } from "../words/phrase.ts";

/** The counter that holds the last activity entry for which the stored times have been pulled back. */
const PULLED_BACK_AT_SEQ = "pulledBackAtSeq";
/** More than can be written between a jump and its being noticed. */
const RECENT_ENTRIES = 1000;

/** Call it at each start, and with `jumpedMs` when the clock is seen to jump. */
export async function checkClock(
  { store, config, log }: { store: Store; config: CurrentConfig; log: Log },
  jumpedMs = 0,
): Promise<void> {
  await store
    .write(async (tx) => {
      // This is the evidence even for a jump that was seen, so that of several replicas only one pulls back.
      const writtenAheadMs = (await lastWrittenAt(tx)) - tx.now;
      const wasAhead = writtenAheadMs > SMALLEST_JUMP;
      if (wasAhead) await pullBack(tx, config(), Math.max(writtenAheadMs, -jumpedMs));
      else if (jumpedMs < 0) await pullBack(tx, config(), 0);

      const byMs = jumpedMs || (wasAhead ? -writtenAheadMs : 0);
      if (byMs === 0) return;
      const cause = byMs > 0 ? phrase("clockJumpedOn", byMs) : phrase("clockJumpedBack", -byMs);
      log.warn(say(cause));
      await addNotice(tx, { person: config().admin.id, kind: "service", subject: "clock", cause });
    })
    .catch((err) => log.error({ err }, "The stored times could not be checked against the clock"));
}

/** The latest time that the clock is known to have shown, since the stored times were last pulled back. */
async function lastWrittenAt({ db }: Tx): Promise<number> {
  const counters = db.selectFrom("counters").select("value");
  const pulledBack = await counters.where("name", "=", PULLED_BACK_AT_SEQ).executeTakeFirst();
  const after = Math.max(pulledBack?.value ?? 0, (await lastActivityNumber(db)) - RECENT_ENTRIES);
  const times = [
    await db.selectFrom("activity").select("at").where("seq", ">", after).execute(),
    // An empty digest and a post that failed leave no activity.
    await db.selectFrom("people").select("digestHandledAt as at").execute(),
    await outstandingMessages(db).select("sentAt as at").execute(),
  ];
  return times.flat().reduce((latest, { at }) => Math.max(latest, at ?? 0), 0);
}

async function pullBack(tx: Tx, config: Config, aheadMs: number): Promise<void> {
  const { db, now } = tx;
  await moveSpendingToToday(tx, config);
  await pullBackStoredTimes(tx, aheadMs);
  const leasedUntil = now + LEASE_MS;
  await db.updateTable("threads").set({ leasedUntil }).where("leasedUntil", ">", leasedUntil).execute();
  await rerouteAll(tx);
  const row = { name: PULLED_BACK_AT_SEQ, value: await lastActivityNumber(db) };
  await db
    .insertInto("counters")
    .values(row)
    .onConflict((same) => same.column("name").doUpdateSet(row))
    .execute();
}

/** What was spent on the wrong clock's last day was spent today. Days that are yet to come start unspent and unasked. */
async function moveSpendingToToday(tx: Tx, config: Config): Promise<void> {
  const today = spendingDay(config, tx.now);
  const early = await tx.db.deleteFrom("dailySpending").where("day", ">", today.day).returningAll().execute();
  if (early.length === 0) return;
  const lastDay = early
    .map(({ day }) => day)
    .sort()
    .at(-1);
  for (const spent of early) if (spent.day === lastDay) await addSpending(tx, { ...spent, day: today.day });
  await tx.db
    .updateTable("actions")
    .set((eb) => ({ capKey: eb.ref("id") }))
    .where("cap", "=", "daily-cap")
    .where("createdAt", ">=", today.endsAt)
    .execute();
}
