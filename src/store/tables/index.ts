// The database, as Kysely sees it. Times are milliseconds since the epoch. `seq` is the number of the
// activity entry that created the row, which gives one order across all tables.

import type { ActionTables } from "./actions.ts";
import type { AlarmTables } from "./alarms.ts";
import type { ClientTables } from "./clients.ts";
import type { DoorTables } from "./door.ts";
import type { FileTables } from "./files.ts";
import type { GuidanceTables } from "./guidance.ts";
import type { HealthTables } from "./health.ts";
import type { LedgerTables } from "./ledger.ts";
import type { MailTables } from "./mail.ts";
import type { MessageTables } from "./messages.ts";
import type { OversightTables } from "./oversight.ts";
import type { PauseTables } from "./pauses.ts";
import type { PeopleTables } from "./people.ts";
import type { RotaTables } from "./rotas.ts";
import type { RunTables } from "./runs.ts";
import type { ServerTables } from "./servers.ts";
import type { TriggerTables } from "./triggers.ts";
import type { WorktreeTables } from "./worktrees.ts";

export type * from "./actions.ts";
export type * from "./alarms.ts";
export type * from "./clients.ts";
export * from "./columns.ts";
export type * from "./door.ts";
export type * from "./files.ts";
export type * from "./guidance.ts";
export type * from "./health.ts";
export type * from "./ledger.ts";
export type * from "./mail.ts";
export type * from "./messages.ts";
export type * from "./oversight.ts";
export type * from "./pauses.ts";
export type * from "./people.ts";
export type * from "./rotas.ts";
export type * from "./runs.ts";
export type * from "./servers.ts";
export type * from "./triggers.ts";
export type * from "./worktrees.ts";

export interface Tables
  extends ActionTables,
    AlarmTables,
    ClientTables,
    FileTables,
    GuidanceTables,
    HealthTables,
    DoorTables,
    LedgerTables,
    ServerTables,
    MailTables,
    MessageTables,
    OversightTables,
    PauseTables,
    PeopleTables,
    RotaTables,
    RunTables,
    TriggerTables,
    WorktreeTables {
  /** Sequences, and single values such as the format's number. */
  counters: { name: string; value: number };
  /** Of several replicas. It has one row at most. */
  leader: { id: string; until: number };
}
