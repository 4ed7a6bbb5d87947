// What everything that proposes a turn is given, and what it returns.

import type { CallRequest } from "../gate/judge.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Guidance } from "../runs/guidance.ts";
import type { NewTurn, Turn } from "../runs/ledger.ts";
import type { ScheduleHistory } from "../runs/schedule-history.ts";
import type { Outcome } from "../runs/state.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import type { ServerInstructions } from "../tools/mcp/instructions.ts";
import type { Locale } from "../words/phrase.ts";

/** What the next step is chosen from. */
export interface Situation {
  run: RunRow;
  history: Turn[];
  /** The events that started the thread's first run. */
  events: unknown[];
  /** The `vars` of its trigger. */
  vars: JsonObject;
  /** The `vars` of its owner. */
  ownerVars: JsonObject;
  /** What its owner had told the skill when the run was queued. Only a model is shown it. */
  guidance?: Guidance[];
  isRedacted: boolean;
  fingerprint: string;
  /** The runs before it in its thread, oldest first. */
  earlierRuns: { run: RunRow; history: Turn[] }[];
  /** What earlier runs of its schedule said and were refused. Only a model is shown it. */
  scheduleHistory: ScheduleHistory | undefined;
  /** The owner's, as is the locale. */
  timezone: string;
  locale: Locale;
  /** The time that a model is told at this step. */
  toldTime?: string;
  /** What the servers behind its tools say of themselves. Only a model is shown it. */
  serverInstructions?: ServerInstructions[];
  watch?: { current: string; previous: string | null; call: CallRow | undefined };
}

/** A turn to record, the end of the run, or a last turn and the end. */
export interface Proposal {
  turn?: Omit<NewTurn, "calls"> & { calls: CallRequest[] };
  outcome?: Outcome;
}
