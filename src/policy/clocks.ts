// When an Action escalates, and when it expires. Pure. Neither clock runs until someone has been told,
// except that an urgent Action escalates even if its card cannot be delivered.
import { findReader, termsOfTrigger } from "../config/config.ts";
import { earliest, HOUR, NEVER } from "../lib/clock.ts";
import {
  type ActionRow,
  fromJson,
  type RecipientRow,
  type RunRow,
  type Timeouts,
} from "../store/tables/index.ts";
import { afterTheirTime } from "./calendar.ts";
import { type Directory, isReachable } from "./recipients.ts";

export const DEFAULT_EXPIRY_MS = 72 * HOUR;

type Timed = Pick<ActionRow, "kind" | "risk" | "level" | "timeouts" | "toldAt" | "cap"> &
  Pick<RunRow, "urgent" | "trigger">;

export function clocksOf(
  action: Timed,
  recipients: RecipientRow[],
  directory: Directory,
): Pick<ActionRow, "escalateAt" | "expireAt"> {
  // Nobody else can sign in for a person, and to expire would only be to ask them again.
  if (action.kind === "login") return { escalateAt: null, expireAt: null };
  const { config } = directory;
  const set: (Timeouts | undefined)[] = [fromJson(action.timeouts), termsOfTrigger(config, action.trigger)];
  const escalateAfter =
    earliest(set.map((timeouts) => timeouts?.escalateAfter)) ??
    (action.risk === "high" || action.urgent ? HOUR : 24 * HOUR);
  const expireAfter =
    action.kind === "unknown"
      ? NEVER
      : (earliest(set.map((timeouts) => timeouts?.expireAfter)) ?? DEFAULT_EXPIRY_MS);

  const asked = recipients.filter(
    ({ person, quiet }) =>
      !quiet && (isReachable(directory, person) || (action.urgent && directory.away.has(person))),
  );
  const dueFor = (level: number, ms: number, awake: boolean): number | null => {
    const times = asked.map(({ person, toldAt, since, level: theirs }) => {
      const habits = findReader(config, person);
      if (!habits || theirs !== level || ms === NEVER) return undefined;
      if (action.urgent) return (toldAt ?? since) + ms;
      return toldAt === null ? undefined : afterTheirTime(habits, toldAt, ms, { awake });
    });
    return earliest(times) ?? null;
  };
  if (!action.urgent)
    return { escalateAt: dueFor(action.level, escalateAfter, true), expireAt: dueFor(0, expireAfter, false) };
  // People are told of an urgent Action repeatedly. Its expiry counts from the first time, or it would never
  // expire.
  return {
    escalateAt: dueFor(Math.max(0, ...asked.map(({ level }) => level)), escalateAfter, false),
    expireAt: action.toldAt === null || expireAfter === NEVER ? null : action.toldAt + expireAfter,
  };
}
