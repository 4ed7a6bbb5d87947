// The runs and asks of clients.
export default `
create table "clientRuns" (
  "runId" text primary key,
  client text not null,
  session text,
  "heardAt" bigint not null,
  "letterKey" text,
  "letterHash" text
);
create index "clientRunsOfSession" on "clientRuns" (client, session);
create unique index "clientRunsByLetter" on "clientRuns" (client, "letterKey");
create table asks (
  id text primary key,
  client text not null,
  key text not null,
  "requestHash" text not null,
  "runId" text not null,
  step integer not null,
  "madeBy" text not null,
  "ownTool" text,
  attempt text,
  "dueAt" bigint
);
create unique index "asksByKey" on asks (client, key);
create unique index "asksOfRun" on asks ("runId", step);
create index "openRunsOfClients" on runs ("trigger") where source = 'client' and "endedAt" is null
`;
