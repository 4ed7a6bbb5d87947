// Guidance, and what lets a reply by mail continue its thread.
export default `
create table guidance (
  id text not null,
  seq bigint primary key,
  "removedSeq" bigint,
  owner text not null,
  skill text not null,
  text text not null,
  tool text not null,
  "createdAt" bigint not null
);
create index "guidanceOfOwner" on guidance (owner, skill);
alter table calls add column "editNote" text;
alter table calls add column "overtakenBy" text;
alter table mails add column recipients text not null default '';
create index "mailsByMessageId" on mails ("messageId");
create table "sentMails" ("messageId" text primary key, "runId" text not null, recipients text not null);
create index "sentMailsOfRun" on "sentMails" ("runId")
`;
