// Tracks what the models have cost, by day, budget and person. Days are counted in the first admin's time zone.

import { DateTime } from "luxon";
import type { Config } from "../config/config.ts";
import { groupBy } from "../lib/collections.ts";
import { type Spent, totalOf } from "../policy/caps.ts";
import { prepared } from "../store/prepared.ts";
import type { Db, Tx } from "../store/store.ts";

export interface SpendingDay {
  day: string;
  endsAt: number;
}

/** A cache. The day is needed twice at each step, and computing it takes longer than the step's queries. */
let last: (SpendingDay & { zone: string; startsAt: number }) | undefined;

export function spendingDay({ spendingZone: zone }: Config, now: number): SpendingDay {
  if (last?.zone === zone && last.startsAt <= now && now < last.endsAt) return last;
  const today = DateTime.fromMillis(now, { zone }).startOf("day");
  const endsAt = today.plus({ days: 1 }).startOf("day").toMillis();
  last = { zone, day: today.toFormat("yyyy-MM-dd"), startsAt: today.toMillis(), endsAt };
  return last;
}

export interface Spending extends Spent {
  day: string;
  budget: string;
  /** The owner of the runs. Empty for what was spent before Intray counted by person. */
  person: string;
}

const spendingFrom = prepared((db, { day }: { day: string }) =>
  db.selectFrom("dailySpending").selectAll().where("day", ">=", day),
);

/** On that day and each day since. */
export function spendingSince(db: Db, day: string): Promise<Spending[]> {
  return spendingFrom(db, { day });
}

const budgetsOn = prepared((db, { day }: { day: string }) =>
  db.selectFrom("dailySpending").selectAll().where("day", "=", day).orderBy("budget"),
);

/** By budget. */
export async function spendingOn(db: Db, day: string): Promise<(Spent & { budget: string })[]> {
  return groupBy(await budgetsOn(db, { day }), ({ budget }) => budget).map((same) => ({
    budget: same[0].budget,
    ...totalOf(same),
  }));
}

const spend = prepared((db, row: Spending) =>
  db
    .insertInto("dailySpending")
    .values(row)
    .onConflict((same) =>
      same.columns(["day", "budget", "person"]).doUpdateSet((eb) => ({
        tokens: eb("dailySpending.tokens", "+", row.tokens),
        cost: eb("dailySpending.cost", "+", row.cost),
      })),
    ),
);

export async function addSpending(tx: Tx, spending: Spending): Promise<void> {
  await spend(tx.db, spending);
}
