// What each run was made with, the mark of a trial, and whether each trigger's last runs reported.
export default `
alter table runs add column trial text;
alter table runs add column model text;
alter table runs add column "guidanceHash" text;
create table prompts (
  "runId" text primary key references runs (id), instructions text not null, opening text not null
);
create table "recentReports" (
  "trigger" text not null, skill text not null, setup text not null, reports text not null,
  primary key ("trigger", skill)
)
`;
