// Lines that wait for a digest: whatever is worth saying, and is neither an Action nor a letter.
import { replan } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import { type NoticeRow, toJson } from "../store/tables/index.ts";
import type { Phrase } from "../words/phrase.ts";
import { raiseAlarm, resolveAlarms } from "./alarms.ts";

export type Notice = Pick<NoticeRow, "person" | "kind" | "subject"> & {
  cause: Phrase;
  urgent?: boolean;
  runId?: string;
  alarmId?: string;
};

/**
 * Adds a line to the person's next digest. Adding the same line again only raises its count. Pass 0 as
 * `times` for a lasting state, which shows no count. An urgent line goes at once, and climbs: with its run, or
 * else as an alarm.
 */
export async function addNotice(tx: Tx, { cause, urgent, ...rest }: Notice, times = 1): Promise<void> {
  const notice = { ...rest, cause: toJson(cause), urgent: urgent ? (1 as const) : (0 as const) };
  if (urgent) await replan(tx, notice.person);
  if (urgent && !notice.runId) notice.alarmId ??= await raiseAlarm(tx, { ...notice, owner: notice.person });
  const { numUpdatedRows } = await tx.db
    .updateTable("notices")
    .set((eb) => ({ times: eb("times", "+", times) }))
    .where("digestId", "is", null)
    .where((eb) => eb.and(notice))
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n)
    await tx.db
      .insertInto("notices")
      .values({ ...notice, times, leftOut: 0, carried: 0 })
      .execute();
}

/** Takes back the lines about a subject that no digest has carried yet, and ends its alarms. */
export async function withdrawNotices(tx: Tx, kind: Notice["kind"], subject: string): Promise<void> {
  await resolveAlarms(tx, kind, subject);
  await tx.db
    .deleteFrom("notices")
    .where("digestId", "is", null)
    .where("kind", "=", kind)
    .where("subject", "=", subject)
    .execute();
}
