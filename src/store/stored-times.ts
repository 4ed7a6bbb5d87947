// Every time that is stored, and what becomes of it when the clock has been ahead and is put right.
//
// A clock that was ahead cannot be told from one that is now behind. So only what can hold work back is
// moved, and history, above all the audit log, stays as it was written.

import { type RawBuilder, sql } from "kysely";
import { DAY } from "../lib/clock.ts";
import type { Tx } from "./store.ts";
import type { Tables } from "./tables/index.ts";

/** It applies only to a time that lies in the future. */
type Correction =
  /** Something happened then, and a wait or a budget counts from it. It keeps its age. */
  | "began"
  /** A wait ends then. It keeps what it had left. */
  | "ends"
  /** It becomes the present, and whatever reads it works out the right time again. */
  | "now"
  | "kept";

type TimeName = `${string}${"At" | "Until" | "Since"}` | "at" | "since" | "until" | "notBefore";
type TimesOf<Row> = keyof Row & TimeName;

/** A new column that is named as a time does not compile until it is listed here. */
const STORED_TIMES: {
  [Name in keyof Tables as TimesOf<Tables[Name]> extends never ? never : Name]: Record<
    TimesOf<Tables[Name]>,
    Correction
  >;
} = {
  runs: {
    createdAt: "began",
    endedAt: "began",
    escalatedAt: "began",
    gatherUntil: "ends",
    notBefore: "ends",
  },
  // A lease is shortened apart, since moving it back could take a live run for dead.
  threads: { replyWindowUntil: "ends", leasedUntil: "kept" },
  actions: { createdAt: "began", toldAt: "began", escalateAt: "ends", expireAt: "ends", closedAt: "kept" },
  recipients: {
    since: "began",
    toldAt: "began",
    snoozedUntil: "ends",
    nudgedAt: "began",
    remindedAt: "began",
  },
  clientRuns: { heardAt: "began" },
  clientWatches: { listedAt: "began", lookAt: "ends", backAt: "began" },
  asks: { dueAt: "ends" },
  gatewayRequests: { at: "began" },
  alarms: { escalatedAt: "began" },
  incidents: { coolsAt: "ends" },
  messages: { createdAt: "began", sentAt: "began", notBefore: "now" },
  fileDeliveries: { askedAt: "began", notBefore: "now" },
  receivedFiles: { at: "began" },
  // Someone who is away has named a date.
  people: { digestHandledAt: "now", planAt: "now", absentSince: "began", awayUntil: "kept", leftAt: "kept" },
  doors: { acceptedAt: "began", refusedSince: "began", wokeAt: "began" },
  lastingFaults: { since: "began" },
  pauses: { since: "began" },
  storedDeliveries: { receivedAt: "began" },
  heldMail: { at: "kept" },
  accounts: { renewAt: "now", savedAt: "kept" },
  logins: { renewAt: "now" },
  loginLinks: { createdAt: "began" },
  mailFaults: { since: "began" },
  unaskedReplies: { at: "began" },
  // The scheduler starts afresh by itself after a long step back, and repeats no slot after a short one.
  schedules: { handledUntil: "kept" },
  // Moving these back would grant trust sooner, and forget a delivery sooner.
  trust: { since: "kept" },
  handledKeys: { at: "kept" },
  // Who is on duty is worked out afresh from the clock.
  duties: { since: "kept" },
  takenShifts: { startsAt: "kept" },
  // By the database's clock.
  leader: { until: "kept" },
  activity: { at: "kept" },
  audit: { at: "kept" },
  turns: { at: "kept" },
  calls: { startedAt: "kept", endedAt: "kept" },
  letters: { createdAt: "kept", readAt: "kept" },
  applicants: { createdAt: "kept" },
  drafts: { createdAt: "kept" },
  chatSchedules: { at: "kept", createdAt: "kept", removedAt: "kept" },
  guidance: { createdAt: "kept" },
};

/** In the tables that also hold history, the rows that still bear on what happens next. */
function liveRows(wrongNow: number): Record<string, RawBuilder<unknown>> {
  return {
    runs: sql`("endedAt" is null or escalating = 1)`,
    actions: sql`status = 'waiting'`,
    recipients: sql`waiting = 1`,
    // The planner looks back eight days.
    messages: sql`(changes > 0 or "sentAt" > ${wrongNow - 8 * DAY})`,
    receivedFiles: sql`at > ${wrongNow - DAY}`,
  };
}

/** Corrects each stored time for a clock that was `aheadMs` ahead. */
export async function pullBackStoredTimes({ db, now }: Tx, aheadMs: number): Promise<void> {
  const live = liveRows(now + aheadMs);
  for (const [table, columns] of Object.entries(STORED_TIMES))
    for (const [name, correction] of Object.entries<Correction>(columns)) {
      if (correction === "kept") continue;
      const column = sql.ref(name);
      const moved = sql`${column} - ${aheadMs}`;
      const corrected = {
        began: sql`case when ${moved} < ${now} then ${moved} else ${now} end`,
        ends: moved,
        now,
      }[correction];
      await sql`update ${sql.table(table)} set ${column} = ${corrected}
        where ${column} > ${now} and ${live[table] ?? sql`true`}`.execute(db);
    }
}
