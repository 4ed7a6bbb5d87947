// Stands between a replay and its model: it stops at a daily cap, waits out a busy provider, and counts what is spent.

import { once } from "node:events";
import type { CurrentConfig } from "../../config/config.ts";
import { type Clock, MINUTE, SECOND, waitAtMost } from "../../lib/clock.ts";
import { budgetOf, capsFor, type Spent } from "../../policy/caps.ts";
import { personalCapReached } from "../../runs/personal-caps.ts";
import { addSpending, spendingDay, spendingOn } from "../../runs/spending.ts";
import type { Skill } from "../../skills/skill.ts";
import type { Store } from "../../store/store.ts";
import { type Phrase, phrase, say } from "../../words/phrase.ts";
import type { Proposal } from "../proposal.ts";
import { TransientFault } from "../stops.ts";
import type { Meter } from "./replay-run.ts";

/** The rest of a daily cap is kept for real runs, which would otherwise be parked until midnight. */
const PERCENT_OF_DAILY_CAP = 80;
const RETRY_DELAYS_MS = [5 * SECOND, 30 * SECOND];
const LONGEST_WAIT_MS = 2 * MINUTE;

/** No further run can be replayed. */
export class ReplayStopped extends Error {
  override readonly name = "ReplayStopped";

  constructor(readonly reason: Phrase) {
    super(say(reason));
  }
}

interface Deps {
  store: Store;
  config: CurrentConfig;
  clock: Clock;
}

interface Terms {
  skill: Skill;
  /** Who asked for the replay. It is their spending. */
  person: string;
  signal: AbortSignal;
  onSpent(spent: Spent): void;
}

export function meterFor(deps: Deps, terms: Terms): Meter {
  return async (ask) => {
    const cap = await capReached(deps, terms);
    if (cap) throw new ReplayStopped(cap);
    const proposal = await patiently(deps.clock, terms.signal, ask);
    const { tokens = 0, cost = 0 } = proposal.turn ?? {};
    await deps.store.write((tx) => {
      const { day } = spendingDay(deps.config(), tx.now);
      return addSpending(tx, { day, budget: budgetOf(terms.skill), person: terms.person, tokens, cost });
    });
    terms.onSpent({ tokens, cost });
    return proposal;
  };
}

async function capReached(
  { store, config, clock }: Deps,
  { skill, person }: Terms,
): Promise<Phrase | undefined> {
  const spender = { owner: person, urgent: 0, pastDailyCap: 0 } as const;
  const own = await personalCapReached(store.db, config(), clock.now(), spender, budgetOf(skill));
  if (own) return own.reason;
  const budgets = await spendingOn(store.db, spendingDay(config(), clock.now()).day);
  const { tokens = 0, cost = 0 } = budgets.find(({ budget }) => budget === budgetOf(skill)) ?? {};
  const caps = capsFor(skill, config().limits);
  const used = [
    ["tokensPerDay", tokens],
    ["costPerDay", cost],
  ] as const;
  const [name] = used.find(([name, amount]) => amount * 100 >= caps[name] * PERCENT_OF_DAILY_CAP) ?? [];
  return name && phrase("replayNearCap", PERCENT_OF_DAILY_CAP, name);
}

async function patiently(clock: Clock, signal: AbortSignal, ask: () => Promise<Proposal>): Promise<Proposal> {
  for (const delayMs of RETRY_DELAYS_MS) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof TransientFault) || error.retryAfterMs > LONGEST_WAIT_MS) throw error;
      signal.throwIfAborted();
      await waitAtMost(clock, Math.max(delayMs, error.retryAfterMs), once(signal, "abort"));
      signal.throwIfAborted();
    }
  }
  return ask();
}
