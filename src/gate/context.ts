// The gate decides whether a call runs, asks or is refused. A call passes through these files in this order:
//
//   judge.ts   gives it a risk, and records it in the ledger
//   ask.ts     raises an Action for it, unless its risk is low
//   decide.ts  takes a person's decision
//   claim.ts   hands it out to be made, once
//   settle.ts  records what came of it, or recovers it after a crash
//
// Each is a plain function over a transaction. Whoever drives the gate chooses the next one with `nextGateMove`
// (policy/turn-order.ts), and makes the call itself, between claiming and settling it.

import type { Config } from "../config/config.ts";
import type { InterruptSetting } from "../config/interrupt-on.ts";
import type { RunRow } from "../store/tables/index.ts";
import type { Phrase } from "../words/phrase.ts";

/** What the gate has to know about the run whose calls it is given. */
export interface GateContext {
  config: Config;
  run: RunRow;
  /** Which of its tools ask, and how. */
  interruptOn: Record<string, InterruptSetting>;
  /** Its calls are spelled out in advance, so no text that it reads can steer them. */
  isScripted: boolean;
  /** Why its owner may not use its skill, if they may not. Every call is then refused. */
  barred?: Phrase | undefined;
}
