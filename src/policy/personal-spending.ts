// Whether one person has spent too much today: past a cap of their own, or into what is kept for their colleagues.
//
// The shared daily cap is a pool. Anyone may take what the others are not likely to need. So a person is stopped only
// once they have used more than an equal share, and what is left would just cover the others' day.

import type { Caps } from "../config/limits.ts";
import { phrase } from "../words/phrase.ts";
import { type CapReached, type Spent, totalOf } from "./caps.ts";

type DailyCaps = Pick<Caps, "tokensPerDay" | "costPerDay">;

export interface Member {
  id: string;
  limits: Partial<DailyCaps>;
  /** From every budget. */
  today: Spent;
  /** From the shared budget. */
  sharedToday: Spent;
  /** From the shared budget, on each of the last few days on which they spent anything. */
  earlierDays: Spent[];
  /** Work of theirs may come today, whatever they have spent so far. */
  mayNeedSome: boolean;
}

export interface Pool {
  caps: DailyCaps;
  spent: Spent;
  members: Member[];
}

const MEASURES = [
  ["tokensPerDay", "tokens"],
  ["costPerDay", "cost"],
] as const;

/** The least that is kept for a colleague, and for all colleagues together, as parts of the cap. */
const KEPT_FOR_EACH = 0.1;
const KEPT_FOR_ALL = 0.25;

export function ownCapReached({ id, limits, today }: Member): CapReached | undefined {
  for (const [name, measure] of MEASURES) {
    const most = limits[name] ?? Infinity;
    if (today[measure] >= most)
      return { name, isPersonal: true, reason: phrase("ownCapReached", id, name, most) };
  }
  return undefined;
}

export function shareUsed(spender: Member, { caps, spent, members }: Pool): CapReached | undefined {
  // Nothing is left to keep for anyone, and the shared cap itself applies.
  if (MEASURES.some(([name, measure]) => spent[measure] >= caps[name])) return undefined;
  const others = members.filter((member) => member.id !== spender.id && takesPart(member));
  for (const [name, measure] of MEASURES) {
    const cap = caps[name];
    const equalShare = cap / (others.length + 1);
    if (spender.sharedToday[measure] <= equalShare) continue;
    const least = cap * Math.min(KEPT_FOR_EACH, KEPT_FOR_ALL / others.length);
    const kept = others.reduce((sum, { earlierDays, sharedToday, limits }) => {
      const busiestDay = Math.max(least, ...earlierDays.map((day) => day[measure]));
      const need = Math.min(busiestDay, equalShare, limits[name] ?? Infinity);
      return sum + Math.max(0, need - sharedToday[measure]);
    }, 0);
    if (kept > 0 && cap - spent[measure] <= kept)
      return { name, isPersonal: true, reason: phrase("shareUsed", spender.id, name, cap) };
  }
  return undefined;
}

function takesPart({ mayNeedSome, sharedToday, earlierDays }: Member): boolean {
  return mayNeedSome || totalOf([sharedToday, ...earlierDays]).tokens > 0;
}
