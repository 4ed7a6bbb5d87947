// In the audit log, who was asked, who approved and what an effect returned. The settings as it last knew them. Indexes
// for exporting it and for listing everyone's runs.
export default `
alter table audit add column "call" text;
alter table audit add column asked text;
alter table audit add column approvals text;
alter table audit add column result text;
create index audit_by_time on audit (at, seq);
create index audit_by_run on audit ("runId", seq) where "runId" is not null;
create table "auditedSettings" (
  kind text not null, name text not null, digest text not null, fields text not null, primary key (kind, name)
);
create index runs_by_skill on runs (skill, seq);
create index runs_by_status_and_age on runs (status, seq);
create index failed_calls on calls (tool, "runId") where state in ('failed', 'unknown')
`;
