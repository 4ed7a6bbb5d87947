// What schedules, webhooks and watches remember between runs.
import type { JsonObject } from "../../lib/json.ts";
import type { Flag, Json } from "./columns.ts";
import type { About } from "./runs.ts";

/** A schedule that was set in chat. One that is removed keeps its row, so that its name is never given again. */
export interface ChatScheduleRow {
  name: string;
  owner: string;
  skill: string;
  input: string;
  /** Empty if it runs once. */
  cron: string;
  /** When it runs once, on the clocks of `timezone`. It is removed as its run starts. */
  at: string | null;
  /** Present if a model wrote it. Its runs take these on. */
  marks: Json<CarriedMarks> | null;
  timezone: string;
  deliver: "digest" | "now";
  report: "changes" | "always";
  createdAt: number;
  removedAt: number | null;
}

/** A trigger that intray.yaml has, or once had. Its runs may outlast it. */
export interface KnownTriggerRow {
  name: string;
  skill: string;
  owner: string;
  /** Of what starts it: its cron pattern, its webhook's secret or its mailbox. */
  sourceHash: string;
  terms: Json<JsonObject>;
  approvers: Json<string[]>;
  isListed: Flag;
  /** The trigger that took its place, in the edit that removed it. */
  renamedTo: string | null;
}

export interface TriggerTables {
  knownTriggers: KnownTriggerRow;
  /** How far each schedule's slots have been handled. */
  schedules: { trigger: string; timing: string; handledUntil: number };
  chatSchedules: ChatScheduleRow;
  /** From chat or from the file. */
  pausedSchedules: { name: string };
  /** The events of a grouped burst. */
  groupedEvents: {
    runId: string;
    position: number;
    key: string | null;
    input: Json<unknown>;
    about: Json<About> | null;
  };
  /** The run that a dedupe key last started. */
  incidents: { trigger: string; key: string; runId: string; coolsAt: number };
  /** The commands and deliveries that were lately handled, which their sender may deliver again. */
  handledKeys: { key: string; at: number };
  watches: { key: string; result: string; restoredFromBackup: Flag };
}

/** The marks that go wherever a run's words go. `RunMarks` says what each means. */
export type CarriedMarks = Record<"taskIsTainted" | "ownerOnly" | "localOnly", Flag>;
