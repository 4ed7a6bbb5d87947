// When a rota's shifts start and end, and whose each is. Pure.
import { DateTime } from "luxon";
import type { Rota } from "../config/teams.ts";
import { DAY } from "../lib/clock.ts";
import { zoneNamed } from "./zones.ts";

export interface Shift {
  /** The first shift is 0. It also covers all the time before it starts. */
  number: number;
  startsAt: number;
  endsAt: number;
  /** Null if every member has left. */
  person: string | null;
  /** Whose turn it would be, if `person` had not taken the shift. */
  takenFrom: string | null;
}

export interface Staffing {
  isPresent(person: string): boolean;
  /** Who has taken a shift, by its start. */
  taken: ReadonlyMap<number, string>;
}

export function shiftAt(rota: Rota, time: number, staffing: Staffing): Shift {
  // Daylight saving puts this out by one at most.
  let number = Math.max(0, Math.floor((time - startOfShift(rota, 0)) / rota.every));
  while (number > 0 && startOfShift(rota, number) > time) number--;
  while (startOfShift(rota, number + 1) <= time) number++;
  return shiftNumbered(rota, number, staffing);
}

/** The shift at `time`, and those after it. */
export function shiftsFrom(rota: Rota, time: number, count: number, staffing: Staffing): Shift[] {
  const first = shiftAt(rota, time, staffing).number;
  return Array.from({ length: count }, (_, later) => shiftNumbered(rota, first + later, staffing));
}

function shiftNumbered(rota: Rota, number: number, { isPresent, taken }: Staffing): Shift {
  const { people } = rota;
  const turn = number % people.length;
  const inTurn = [...people.slice(turn), ...people.slice(0, turn)].find(isPresent) ?? null;
  const startsAt = startOfShift(rota, number);
  const taker = taken.get(startsAt);
  const isTaken = taker !== undefined && taker !== inTurn && people.includes(taker) && isPresent(taker);
  return {
    number,
    startsAt,
    endsAt: startOfShift(rota, number + 1),
    person: isTaken ? taker : inTurn,
    takenFrom: isTaken ? inTurn : null,
  };
}

/** Shifts of whole days keep their hour on the rota's clocks. Others keep their length. */
function startOfShift({ from, every, timezone }: Rota, number: number): number {
  const isWholeDays = every % DAY === 0;
  const first = DateTime.fromSQL(from, { zone: "UTC" });
  const { year, month, day, hour, minute } = isWholeDays ? first.plus(number * every) : first;
  // From midnight, so that a time which happens twice in autumn is always its first occurrence.
  const start = DateTime.fromObject({ year, month, day }, { zone: zoneNamed(timezone) }).set({
    hour,
    minute,
  });
  return start.toMillis() + (isWholeDays ? 0 : number * every);
}
