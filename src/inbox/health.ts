// Intray is well when work can arrive, be stored, run and be told. Each part that this takes reports its own state, and
// whatever says "well" or "not well" reads it from here. service/health/ gathers it.

import type { Tx } from "../store/store.ts";
import type { Phrase } from "../words/phrase.ts";

export const PART_KINDS = [
  "store",
  "pause",
  "configuration",
  "platform",
  "model",
  "server",
  "tool",
  "mailbox",
  "webhook",
  "delivery",
  "budget",
  "trigger",
  "client",
] as const;

export interface Fault {
  cause: Phrase;
  /** What a person should do about it. */
  nextStep: Phrase;
  since: number;
}

export interface Part {
  kind: (typeof PART_KINDS)[number];
  name: string;
  /** Only this person and the admins see it. Without one, everyone depends on it. */
  owner?: string | undefined;
  fault: Fault | null;
}

/** Worth knowing, though work can go on. */
export interface Remark {
  remark: Phrase;
  /** Who sees it, besides the admins. */
  owner?: string | undefined;
}

/** Secrets are masked in all of it. */
export interface HealthReport {
  isWell: boolean;
  parts: Part[];
  remarks: Remark[];
}

/** A time during which the store could not be written. */
export interface StoreOutage {
  cause: Phrase;
  since: number;
  until?: number;
}

/** Gives the person's next digest a line for each fault that is theirs to mend, and takes back the lines of mended ones. */
export type AddFaults = (tx: Tx, person: string) => Promise<void>;

export interface Health {
  /** Tries the store and the servers afresh. Answers within seconds, even while the store is out of reach. */
  read(): Promise<HealthReport>;
  /** What the parts already know. It tries nothing, so it is cheap enough for every page. */
  look(): Promise<Part[]>;
  /** Tries everything afresh, as `read` does. What it finds can go into any number of digests. */
  surveyForDigests(): Promise<AddFaults>;
  /** The latest, whether or not it has ended. It is kept outside the store. */
  readonly storeOutage: StoreOutage | undefined;
}
