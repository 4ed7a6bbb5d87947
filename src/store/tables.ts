// The database, as Kysely sees it. Times are milliseconds since the epoch. `seq` is the number of the
// event that created the row, which gives one order across all tables.
import type { ActionTables } from "./tables/actions.ts";
import type { FileTables } from "./tables/files.ts";
import type { LedgerTables } from "./tables/ledger.ts";
import type { ServerTables } from "./tables/logins.ts";
import type { MailTables } from "./tables/mail.ts";
import type { MessageTables } from "./tables/messages.ts";
import type { OversightTables } from "./tables/oversight.ts";
import type { PeopleTables } from "./tables/people.ts";
import type { RunTables } from "./tables/runs.ts";
import type { TriggerTables } from "./tables/triggers.ts";
import type { WorktreeTables } from "./tables/worktrees.ts";

export type * from "./tables/actions.ts";
export * from "./tables/columns.ts";
export type * from "./tables/files.ts";
export type * from "./tables/ledger.ts";
export type * from "./tables/logins.ts";
export type * from "./tables/mail.ts";
export type * from "./tables/messages.ts";
export type * from "./tables/oversight.ts";
export type * from "./tables/people.ts";
export type * from "./tables/runs.ts";
export type * from "./tables/triggers.ts";
export type * from "./tables/worktrees.ts";

export interface Tables
  extends ActionTables,
    FileTables,
    LedgerTables,
    ServerTables,
    MailTables,
    MessageTables,
    OversightTables,
    PeopleTables,
    RunTables,
    TriggerTables,
    WorktreeTables {
  /** Sequences, and single values such as the format's number. */
  counters: { name: string; value: number };
  /** Of several replicas. It has one row at most. */
  leader: { id: string; until: number };
}
