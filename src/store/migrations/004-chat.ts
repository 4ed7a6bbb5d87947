export default `
create table "chatSchedules" (
  name text primary key, owner text not null, skill text not null, input text not null,
  cron text not null, timezone text not null, "createdAt" bigint not null, "removedAt" bigint
);

create table "pausedSchedules" (name text primary key);

create table attachments (
  "runId" text not null references runs (id), number integer not null,
  step integer not null, position integer not null,
  name text not null, size integer not null, content bytea not null,
  primary key ("runId", number), unique ("runId", step, position)
);

create table parcels (
  "runId" text not null, number integer not null, person text not null,
  state text not null, under text, upload text,
  failures integer not null, failure text, "notBefore" bigint not null, "askedAt" bigint not null,
  primary key ("runId", number, person),
  foreign key ("runId", number) references attachments ("runId", number)
);
create index parcels_by_state on parcels (state);

create table "receivedFiles" (
  path text primary key, person text not null, "requestKey" text not null, size integer not null, at bigint not null
);
create index received_files_by_person on "receivedFiles" (person, at)`;
