// Gathers what policy/personal-spending.ts needs in order to say whether a person has spent too much today.

import { type Config, findPerson, type Person } from "../config/config.ts";
import { DAY } from "../lib/clock.ts";
import { groupsByKey } from "../lib/collections.ts";
import { type CapReached, totalOf } from "../policy/caps.ts";
import { type Member, ownCapReached, shareUsed } from "../policy/personal-spending.ts";
import type { Db } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { spendingDay, spendingSince } from "./spending.ts";

/** How many earlier days show what a person usually needs. */
const DAYS_REMEMBERED = 7;

/** `budget` is the one that the run spends from. Urgent work is held to no daily cap. */
export async function personalCapReached(
  db: Db,
  config: Config,
  now: number,
  run: Pick<RunRow, "owner" | "urgent" | "pastDailyCap">,
  budget: string,
): Promise<CapReached | undefined> {
  const owner = findPerson(config, run.owner);
  if (!owner || run.urgent || run.pastDailyCap === 2) return undefined;
  const { day: today } = spendingDay(config, now);
  const firstDay = new Date(Date.parse(today) - DAYS_REMEMBERED * DAY).toISOString().slice(0, 10);
  const rows = await spendingSince(db, firstDay);
  const shared = rows.filter((row) => row.budget === "");
  // Until a whole week has been counted, having spent nothing does not show that a person needs nothing. An admin is
  // spared that doubt: a new Intray is often one admin's work, with colleagues who only approve.
  const keepsForEveryone = !owner.admin && !(await hasCountedSince(db, firstDay));
  const rowsOf = groupsByKey(rows, ({ person }) => person);
  const triggerOwners = new Set(
    config.triggers.filter((each) => !each.client && !each.paused && !each.urgent).map((each) => each.owner),
  );
  const memberOf = ({ id, limits = {} }: Person): Member => {
    const theirs = rowsOf.get(id) ?? [];
    const fromShared = theirs.filter((row) => row.budget === "");
    return {
      id,
      limits,
      today: totalOf(theirs.filter(({ day }) => day === today)),
      sharedToday: totalOf(fromShared.filter(({ day }) => day === today)),
      earlierDays: fromShared.filter(({ day }) => day < today),
      mayNeedSome: keepsForEveryone || triggerOwners.has(id),
    };
  };
  const spender = memberOf(owner);
  const own = ownCapReached(spender);
  if (own || budget !== "") return own;
  const spent = totalOf(shared.filter(({ day }) => day === today));
  return shareUsed(spender, { caps: config.limits, spent, members: config.people.map(memberOf) });
}

async function hasCountedSince(db: Db, day: string): Promise<boolean> {
  const earlier = db
    .selectFrom("dailySpending")
    .select("day")
    .where("day", "<=", day)
    .where("person", "!=", "");
  return !!(await earlier.limit(1).executeTakeFirst());
}

/** Who has spent the most of a budget on that day. */
export async function biggestSpender(
  db: Db,
  day: string,
  budget: string,
  measure: "tokens" | "cost",
): Promise<string | undefined> {
  const spenders = db
    .selectFrom("dailySpending")
    .select("person")
    .where((eb) => eb.and({ day, budget }));
  return (await spenders.where("person", "!=", "").orderBy(measure, "desc").limit(1).executeTakeFirst())
    ?.person;
}
