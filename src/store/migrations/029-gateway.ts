// What the MCP gateway keeps, so that a call which is sent again is made once.
export default `
alter table asks add column "heldUpBy" text;
alter table asks add column tries integer not null default 0;
alter table asks add column "isOwed" integer not null default 0;
create index "owedAsks" on asks (client, "requestHash") where "isOwed" = 1;
create table "askCallIds" (
  client text not null,
  "callId" text not null,
  "askId" text not null,
  "runId" text not null,
  primary key (client, "callId")
);
create index "askCallIdsOfRun" on "askCallIds" ("runId");
create table "gatewayRequests" (
  client text not null,
  key text not null,
  state text not null,
  "askId" text,
  at bigint not null,
  primary key (client, key)
)
`;
