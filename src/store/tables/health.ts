// The faults that only a run can find, and the runs that wait for a fault to be mended.
import type { Phrase } from "../../words/phrase.ts";
import type { Json } from "./columns.ts";

/** A model that does not answer, a tool that refuses its credentials, or a stored delivery that cannot be taken in. */
export interface LastingFaultRow {
  kind: "model" | "tool" | "delivery";
  /** `provider:model`, the tool's ref, or the delivery's trigger. */
  name: string;
  cause: Json<Phrase>;
  nextStep: Json<Phrase>;
  since: number;
  /** How often it has been met. */
  times: number;
  /** A short hash of the key and address that met it, which shows when they have been changed. */
  settings: string | null;
}

/** A run that ended through no fault of its own. */
export interface HeldRunRow {
  runId: string;
  /** It is `held` until the fault is mended. Then it is `going` by itself, or is `left` for its owner to decide. */
  state: "held" | "going" | "left";
  /** How often it has gone on by itself. */
  tries: number;
}

export interface HealthTables {
  lastingFaults: LastingFaultRow;
  heldRuns: HeldRunRow;
  /** One row, which is overwritten to learn whether the store can be written. */
  trialWrites: { id: number; filler: string };
}

export const HEALTH_KEYS = {
  lastingFaults: ["kind", "name"],
  heldRuns: ["runId"],
  trialWrites: ["id"],
} satisfies { [Name in keyof HealthTables]: (keyof HealthTables[Name])[] };
