// The stretch of time that a call reads, and the cursor that keeps it the same from page to page.

import { DateTime } from "luxon";
import type { PageRange } from "../../lib/chat-reading.ts";
import { DAY } from "../../lib/clock.ts";
import { parseDuration } from "../../lib/duration.ts";
import { fromJson } from "../../store/tables/index.ts";
import { phrase } from "../../words/phrase.ts";
import { BUILTIN_REF } from "../builtin-refs.ts";
import type { CallContext } from "../builtins/builtin.ts";
import { NotRead } from "./refusals.ts";

const CURSOR = /^(\d*)-(\d*)-(.+)$/;

export const isCursor = (text: string): boolean => CURSOR.test(text);

export function cursorOf({ sinceMs, untilMs, cursor }: PageRange): string {
  return [sinceMs, untilMs, cursor].join("-");
}

/** A time with no offset is in `zone`, and a duration counts back from `now`. */
export function timeIn(text: string, zone: string, now: number): number | undefined {
  const ago = parseDuration(text);
  if (ago !== undefined) return Math.max(0, now - ago);
  const written = text.replace(/[ T](\d):/, "T0$1:").replace(" ", "T");
  const time = DateTime.fromISO(written, { zone });
  return /^\d{4}-\d\d-\d\d/.test(text) && time.isValid ? Math.max(0, time.toMillis()) : undefined;
}

/** Throws NotRead if it ends before it begins. */
export async function rangeOf(
  { since, until, cursor }: Partial<Record<"since" | "until" | "cursor", string | undefined>>,
  zone: string,
  context: CallContext,
): Promise<PageRange> {
  const [, from, to, rest] = CURSOR.exec(cursor ?? "") ?? [];
  if (rest) return { sinceMs: Number(from) || undefined, untilMs: Number(to) || undefined, cursor: rest };
  // A trial that is told an earlier time reads the chat as it stood then.
  const { toldTime, clock, run } = context;
  const hasOwnTime = run.trial && fromJson(run.trial).at !== undefined;
  const then = hasOwnTime && toldTime && toldTime < clock.now() ? toldTime : undefined;
  const now = then ?? clock.now();
  const [given, untilMs = then] = [since, until].map((time) => (time ? timeIn(time, zone, now) : undefined));
  const sinceMs = since === "last-run" ? ((await startOfLastRun(context)) ?? now - DAY) : given;
  if (untilMs !== undefined && untilMs <= (sinceMs ?? 0)) throw new NotRead(phrase("emptyChatRange"));
  return { sinceMs, untilMs };
}

/**
 * A run that failed, or whose last read did, leaves its messages for the next. One that a person started by hand moves
 * nothing on, and itself wants the whole day.
 */
async function startOfLastRun({ db, run }: CallContext): Promise<number | undefined> {
  if (run.source !== "schedule" || run.startedBy) return undefined;
  const { trigger, skill, owner, input, shadow } = run;
  const last = await db
    .selectFrom("runs")
    .select("createdAt")
    .where((eb) => eb.and({ trigger, skill, owner, input, shadow, source: "schedule", startedBy: null }))
    .where("status", "in", ["done", "silent"])
    .where("seq", "<", run.seq)
    .where(
      (eb) =>
        eb
          .selectFrom("calls")
          .select("state")
          .whereRef("runId", "=", "runs.id")
          .where("tool", "=", BUILTIN_REF.readChat)
          .orderBy("step", "desc")
          .orderBy("position", "desc")
          .limit(1),
      "=",
      "done",
    )
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  return last?.createdAt;
}
