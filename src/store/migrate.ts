import { type Kysely, sql } from "kysely";
import { kindOf } from "./engine.ts";
import first from "./migrations/001-first.ts";
import runStates from "./migrations/002-run-states.ts";
import approvals from "./migrations/003-approvals.ts";
import people from "./migrations/004-people.ts";
import health from "./migrations/005-health.ts";
import urgent from "./migrations/006-urgent.ts";
import door from "./migrations/007-door.ts";
import labels from "./migrations/008-labels.ts";
import digest from "./migrations/009-digest.ts";
import delivery from "./migrations/010-delivery.ts";
import didNotHappen from "./migrations/011-did-not-happen.ts";
import reasoning from "./migrations/012-reasoning.ts";
import directChats from "./migrations/013-direct-chats.ts";
import severalApprovals from "./migrations/014-several-approvals.ts";
import rotas from "./migrations/015-rotas.ts";
import pausesAndSpending from "./migrations/016-pauses-and-spending.ts";
import audit from "./migrations/017-audit.ts";
import accounts from "./migrations/018-accounts.ts";
import loginLinks from "./migrations/019-login-links.ts";
import heldUp from "./migrations/020-held-up.ts";
import times from "./migrations/021-times.ts";
import trials from "./migrations/022-trials.ts";
import guidanceAndReplies from "./migrations/023-guidance-and-replies.ts";
import enclosed from "./migrations/024-enclosed.ts";
import runIndex from "./migrations/025-run-index.ts";
import carriedMarks from "./migrations/026-carried-marks.ts";
import ownerOnly from "./migrations/027-owner-only.ts";
import clients from "./migrations/028-clients.ts";
import gateway from "./migrations/029-gateway.ts";
import clientWatches from "./migrations/030-client-watches.ts";
import peopleDue from "./migrations/031-people-due.ts";
import shares from "./migrations/032-shares.ts";
import storedDeliveries from "./migrations/033-stored-deliveries.ts";
import runsOfAPeriod from "./migrations/034-runs-of-a-period.ts";
import type { Tables } from "./tables/index.ts";

/** Only ever appended to. A database's format is the number of these that it has had. */
const MIGRATIONS = [
  first,
  runStates,
  approvals,
  people,
  health,
  urgent,
  door,
  labels,
  digest,
  delivery,
  didNotHappen,
  reasoning,
  directChats,
  severalApprovals,
  rotas,
  pausesAndSpending,
  audit,
  accounts,
  loginLinks,
  heldUp,
  times,
  trials,
  guidanceAndReplies,
  enclosed,
  runIndex,
  carriedMarks,
  ownerOnly,
  clients,
  gateway,
  clientWatches,
  peopleDue,
  shares,
  storedDeliveries,
  runsOfAPeriod,
];

export const PRESENT_FORMAT = MIGRATIONS.length;

/** 0 for a database that has no tables yet. It writes nothing, and throws if a newer Intray wrote the database. */
export async function formatOf(db: Kysely<Tables>): Promise<number> {
  const findCounters = {
    sqlite: sql`select 1 from sqlite_master where name = 'counters'`,
    postgres: sql`select 1 from pg_tables where tablename = 'counters' and schemaname = any(current_schemas(false))`,
  };
  if ((await findCounters[kindOf(db)].execute(db)).rows.length === 0) return 0;
  const stored = await db
    .selectFrom("counters")
    .select("value")
    .where("name", "=", "format")
    .executeTakeFirst();
  const format = stored?.value ?? 0;
  if (format > PRESENT_FORMAT)
    throw new Error(
      `a newer Intray wrote it (format ${format}; this one reads ${PRESENT_FORMAT}), so upgrade`,
    );
  return format;
}

/** The home's lock keeps two services from one SQLite file. On PostgreSQL, only the leader's term shows another. */
async function refuseOlderReplica(db: Kysely<Tables>): Promise<void> {
  const now = sql<number>`extract(epoch from clock_timestamp()) * 1000`;
  if (await db.selectFrom("leader").select("id").where("until", ">", now).executeTakeFirst())
    throw new Error(
      "an older Intray is serving it, and could not go on after an upgrade. Stop every replica, wait 30 seconds, and try again",
    );
}

export async function migrate(db: Kysely<Tables>): Promise<void> {
  await db.transaction().execute(async (tx) => {
    await sql`create table if not exists counters (name text primary key, value bigint not null)`.execute(tx);
    const format = await formatOf(tx);
    if (format === PRESENT_FORMAT) return;
    if (format > 0 && kindOf(tx) === "postgres") await refuseOlderReplica(tx);
    const scripts = MIGRATIONS.slice(format).map((each) =>
      typeof each === "string" ? each : each[kindOf(tx)],
    );
    for (const statement of scripts.flatMap((script) => script.split(";"))) {
      await sql.raw(statement).execute(tx);
    }
    await tx
      .insertInto("counters")
      .values({ name: "format", value: PRESENT_FORMAT })
      .onConflict((row) => row.column("name").doUpdateSet({ value: PRESENT_FORMAT }))
      .execute();
  });
}
