// What the models have cost today. A day is the first admin's.
import { DateTime } from "luxon";
import type { Config } from "../config/config.ts";
import type { Spent } from "../policy/caps.ts";
import type { Db, Tx } from "../store/store.ts";

export interface SpendingDay {
  day: string;
  endsAt: number;
}

export function spendingDay({ spendingZone }: Config, now: number): SpendingDay {
  const today = DateTime.fromMillis(now, { zone: spendingZone });
  return { day: today.toFormat("yyyy-MM-dd"), endsAt: today.plus({ days: 1 }).startOf("day").toMillis() };
}

export function spendingOn(db: Db, day: string): Promise<(Spent & { budget: string })[]> {
  return db
    .selectFrom("spending")
    .select(["budget", "tokens", "cost"])
    .where("day", "=", day)
    .orderBy("budget")
    .execute();
}

export async function addSpending(
  tx: Tx,
  day: string,
  budget: string,
  { tokens, cost }: Spent,
): Promise<void> {
  await tx.db
    .insertInto("spending")
    .values({ day, budget, tokens, cost })
    .onConflict((row) =>
      row.columns(["day", "budget"]).doUpdateSet((eb) => ({
        tokens: eb("spending.tokens", "+", tokens),
        cost: eb("spending.cost", "+", cost),
      })),
    )
    .execute();
}
