// Whether a run may take another step.
import type { Caps } from "../config/limits.ts";
import type { Skill } from "../skills/skill.ts";
import type { RunRow } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";

export interface Spent {
  tokens: number;
  cost: number;
}

export function totalOf(all: Spent[]): Spent {
  const sum = (field: keyof Spent): number => all.reduce((total, each) => total + each[field], 0);
  return { tokens: sum("tokens"), cost: sum("cost") };
}

export interface CapReached {
  name: keyof Caps;
  /** It is the owner's own cap or share, and stops nobody else. */
  isPersonal?: true;
  reason: Phrase;
}

export function capsFor(skill: Pick<Skill, "limits">, limits: Caps): Caps {
  return { ...limits, ...skill.limits };
}

/**
 * The name of the budget that a skill spends from: its id if it has its own daily cap, or else "", the shared
 * budget.
 */
export function budgetOf({ id, limits }: Pick<Skill, "id" | "limits">): string {
  return limits.tokensPerDay === undefined && limits.costPerDay === undefined ? "" : id;
}

export function isDaily(name: keyof Caps): boolean {
  return name === "tokensPerDay" || name === "costPerDay";
}

export function capReached(
  caps: Caps,
  run: Pick<RunRow, "capMultiplier" | "urgent" | "pastDailyCap">,
  inRun: Spent & { steps: number },
  today: Spent,
): CapReached | undefined {
  const used = {
    steps: inRun.steps,
    tokensPerRun: inRun.tokens,
    costPerRun: inRun.cost,
    ...(!run.urgent && !run.pastDailyCap && { tokensPerDay: today.tokens, costPerDay: today.cost }),
  };
  for (const [name, amount] of Object.entries(used) as [keyof typeof used, number][]) {
    const most = caps[name] * (isDaily(name) ? 1 : run.capMultiplier);
    if (amount >= most) return { name, reason: phrase("capReached", name, most) };
  }
  return undefined;
}
