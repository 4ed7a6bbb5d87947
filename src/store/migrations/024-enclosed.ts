// What came with a message in chat, and what became of the message that asked for a run.
export default `
alter table runs add column enclosed text;
alter table runs add column "askedIn" text;
alter table runs add column "askChange" text;
create index "runsByAskedIn" on runs ("askedIn") where "askedIn" is not null;
update runs set "askedIn" = "requestKey" where "startedVia" = 'chat' and "endedAt" is null;
alter table drafts add column enclosed text;
alter table drafts add column "askedIn" text;
alter table calls add column enclosed text`;
