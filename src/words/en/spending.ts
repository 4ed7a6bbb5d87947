// What is said about each person's spending, and the caps on it.
import { count, money } from "../../lib/text.ts";

export type DailyCap = "tokensPerDay" | "costPerDay";

const amountOf = (cap: DailyCap, amount: number): string =>
  cap === "costPerDay" ? money(amount) : count(amount, "token");

export const spendingPhrases = {
  ownCapReached: (person: string, cap: DailyCap, most: number) =>
    `${person} has used their ${amountOf(cap, most)} for today (people.${person}.limits.${cap}).`,
  shareUsed: (person: string, cap: DailyCap, most: number) =>
    `${person} has used more than their share of today's ${amountOf(cap, most)} (limits.${cap}). The rest is kept for the others.`,
  onlyAdminLifts: (cause: string) =>
    `${cause} Their runs that need a model go on at midnight, or when an admin sends "retry" with a run's id.`,
  sharedCapSpentBy: (cause: string, person: string) => `${cause} ${person} has used the most.`,
  spendingByPerson: () => "Spending by person",
  spenderHeading: () => "Person",
};
