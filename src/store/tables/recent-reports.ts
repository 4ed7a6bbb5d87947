// Whether a trigger's last runs reported or were silent, and what changed between them.

import type { Json } from "./columns.ts";

export type Change = "skillHash" | "model" | "guidanceHash";

/** What a run was made with. */
export type Setup = Record<Change, string | null>;

export interface Report {
  isSilent: boolean;
  /** What was different from the run before it, if anything. */
  change?: Change | undefined;
}

export interface RecentReportsRow {
  trigger: string;
  skill: string;
  /** That of the latest run. */
  setup: Json<Setup>;
  /** Oldest first. */
  reports: Json<Report[]>;
}
