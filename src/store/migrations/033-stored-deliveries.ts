// Large deliveries, which are taken a slice at a time. On PostgreSQL, also each process's latest commit.
const deliveries = `
create table "storedDeliveries" (
  seq bigint primary key,
  "trigger" text not null,
  "receivedAt" bigint not null,
  contents text,
  receipt text not null,
  "restoredFromBackup" integer not null
);
create index unfinished_deliveries on "storedDeliveries" ("trigger", seq) where contents is not null`;

export default {
  sqlite: deliveries,
  postgres: `${deliveries};
create table "lastCommits" (process text primary key, number bigint not null, at timestamptz not null)`,
};
