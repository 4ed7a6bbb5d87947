// Reads the audit log a page at a time, so that a log of any size takes little memory and holds nothing else up.

import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Db } from "../store/store.ts";
import type { AuditRow } from "../store/tables/index.ts";

const ENTRIES_AT_A_TIME = 500;

export interface Period {
  since?: number | undefined;
  /** The first moment that is left out. */
  until?: number | undefined;
  newestFirst?: boolean;
}

export async function lastAuditNumber(db: Db): Promise<number> {
  const last = await db.selectFrom("audit").select("seq").orderBy("seq", "desc").limit(1).executeTakeFirst();
  return last?.seq ?? 0;
}

/** It ends at the entry `last`, or else at the last that there is when it begins. */
export async function* auditPages(db: Db, period: Period = {}, last?: number): AsyncGenerator<AuditRow[]> {
  const { since = 0, until = Number.MAX_SAFE_INTEGER, newestFirst = false } = period;
  let [from, to] = await numbersWithin(db, period, last ?? (await lastAuditNumber(db)));
  while (from <= to) {
    const page = await db
      .selectFrom("audit")
      .selectAll()
      .where((eb) => eb.between("seq", from, to))
      .orderBy("seq", newestFirst ? "desc" : "asc")
      .limit(ENTRIES_AT_A_TIME)
      .execute();
    const end = page.at(-1);
    if (!end) return;
    if (newestFirst) to = end.seq - 1;
    else from = end.seq + 1;
    // A clock that was put right leaves entries from other times among these.
    yield page.filter(({ at }) => at >= since && at < until);
    // SQLite answers without leaving the microtask queue, so a long read would starve the sockets.
    await yieldToEventLoop();
  }
}

/** The first and the last number of the period's entries. */
async function numbersWithin(db: Db, { since, until }: Period, last: number): Promise<[number, number]> {
  if (since === undefined && until === undefined) return [1, last];
  const found = await db
    .selectFrom("audit")
    .select(({ fn }) => [fn.min<number | null>("seq").as("from"), fn.max<number | null>("seq").as("to")])
    .where("at", ">=", since ?? 0)
    .where("at", "<", until ?? Number.MAX_SAFE_INTEGER)
    .executeTakeFirstOrThrow();
  return [found.from ?? 1, Math.min(found.to ?? 0, last)];
}
