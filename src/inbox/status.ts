// The report that tells a quiet Intray from a dead one. operations/status.ts gathers it.

import type { AdminPause } from "../runs/pauses.ts";
import type { RunStatus } from "../store/tables/index.ts";
import type { Phrase } from "../words/phrase.ts";
import type { Part, Remark } from "./health.ts";

/** Every `fault`, and `healthy`, are read off `parts`. Secrets are masked in them. */
export interface Status {
  healthy: boolean;
  parts: Part[];
  remarks: Remark[];
  connections: { kind: "platform" | "server" | "mailbox"; name: string; fault: Phrase | null }[];
  /** People and channels with messages that are not getting through. */
  undelivered: {
    person: string;
    since: number;
    cause: string | null;
    stillTrying: boolean;
    actions: number;
  }[];
  /** A budget is a skill with daily caps of its own, or null for the one that the rest share. */
  spending: {
    budget: string | null;
    tokens: number;
    tokenCap: number | null;
    cost: number;
    costCap: number | null;
  }[];
  parkedAtCaps: number;
  /** Intray has been restored from a backup, and waits for an admin. */
  pausedByRestore: boolean;
  paused: AdminPause | null;
  clients: { name: string; heardAt: number | null; fault: Phrase | null }[];
  triggers: {
    name: string;
    lastRun: { id: string; at: number; status: RunStatus } | null;
    nextAt: number | null;
    paused: boolean;
    fault: Phrase | null;
  }[];
}
