export default `
create table "mailCursors" (
  "trigger" text primary key, source text not null, "uidValidity" text not null,
  "lastUid" bigint not null, "lastOldUid" bigint not null
);

create table "knownMail" ("trigger" text not null, key text not null, primary key ("trigger", key));

create table "mailFaults" (
  "trigger" text primary key, cause text not null, since bigint not null, noticed integer not null
);

create table mails (
  "runId" text not null references runs (id), position integer not null,
  sender text not null, subject text not null, "messageId" text, ancestors text not null, automated integer not null,
  primary key ("runId", position)
);

create table "unaskedReplies" (recipient text not null, at bigint not null)
`;
