export default `
create table events (
  seq bigint primary key, at bigint not null, type text not null, "runId" text, person text, data text not null
);
create index events_by_run on events ("runId", seq);

create table people (
  id text primary key, "digestHandledAt" bigint not null, "planAt" bigint not null,
  absence text, "absentSince" bigint, "absenceCause" text,
  "awayUntil" bigint, deputy text, preferences text
);

create table applicants (
  id text primary key, platform text not null, address text not null, note text not null,
  declined integer not null, "createdAt" bigint not null
);

create table "skillTexts" (hash text primary key, text text not null);

create table threads (
  id text primary key, fence integer not null, "leasedUntil" bigint, "attendedUntil" bigint not null, "attendedBy" text
);
create index leased_threads on threads ("leasedUntil") where "leasedUntil" is not null;

create table runs (
  id text primary key, seq bigint not null unique,
  "threadId" text not null references threads (id),
  skill text not null, "skillHash" text not null references "skillTexts" (hash),
  owner text not null, origin text not null, "trigger" text, "requestKey" text unique, channel text, under text,
  input text not null, "lateMs" bigint not null, "watchedBefore" text,
  identity text not null, shadow integer not null, urgent integer not null, alerted integer not null,
  escalating integer not null, "escalatedAt" bigint, "takenBy" text,
  outside integer not null, headers text, "groupKey" text, "gatherUntil" bigint, sightings integer not null,
  allowance integer not null, "pastDailyCap" integer not null, doubtful integer not null, pruned integer not null,
  status text not null, reason text, text text, stopping text,
  woken integer not null, "notBefore" bigint not null, retries integer not null, "activeMs" bigint not null,
  "createdAt" bigint not null, "endedAt" bigint
);
create index runs_by_status on runs (status, urgent desc, seq);
create index runs_by_time on runs ("createdAt");
create index escalating_runs on runs ("createdAt") where escalating = 1;
create index unalerted_urgent_runs on runs ("createdAt") where urgent = 1 and alerted = 0 and "endedAt" is null;
create index runs_to_prune on runs (status, "endedAt") where pruned = 0;
create index runs_by_owner on runs (owner, seq);
create index runs_by_trigger on runs ("trigger", seq);
create index runs_by_thread on runs ("threadId");
create index open_runs_by_trigger on runs ("trigger") where "endedAt" is null;

create table turns (
  "runId" text not null references runs (id), step integer not null,
  source text not null, text text not null, tokens integer not null, cost double precision not null,
  at bigint not null,
  primary key ("runId", step)
);

create table calls (
  "runId" text not null references runs (id), step integer not null, position integer not null,
  tool text not null, "proposedArgs" text not null, "editedArgs" text,
  risk text not null, "riskSource" text not null, effect integer not null, "openWorld" integer not null,
  rule text, standing text, "sameKey" text, "proposedKey" text, "onceKey" text, preview text, delegate text,
  state text not null, result text, "decidedBy" text, "startedAt" bigint, "endedAt" bigint,
  primary key ("runId", step, position)
);
create index calls_by_sameness on calls ("sameKey") where "sameKey" is not null;
create index calls_by_proposal on calls ("proposedKey") where "proposedKey" is not null;
create index calls_by_once on calls ("onceKey") where "onceKey" is not null;
create index calls_by_delegate on calls (delegate) where delegate is not null;

create table images (
  "runId" text not null references runs (id), step integer not null, position integer not null,
  place integer not null, "mimeType" text not null, base64 text not null,
  primary key ("runId", step, position, place)
);

create table actions (
  id text primary key, seq bigint not null unique,
  "runId" text not null references runs (id), step integer not null, position integer not null,
  person text not null, kind text not null, tool text not null, args text not null, schema text not null,
  risk text not null, "riskSource" text not null, reason text not null, cause text, allowed text not null,
  preview text, repeats text, cap text, timeouts text not null,
  status text not null, decision text, "decidedBy" text, message text, via text, bulk integer not null,
  routing text not null, level integer not null, "handedTo" text, "handedUnder" text, handable integer not null,
  "escalateAt" bigint, "expireAt" bigint, "createdAt" bigint not null, "toldAt" bigint, "closedAt" bigint
);
create index actions_to_escalate on actions ("escalateAt") where "escalateAt" is not null;
create index actions_to_expire on actions ("expireAt") where "expireAt" is not null;
create index actions_by_cap on actions (cap) where cap is not null;
create index actions_by_time on actions ("createdAt");
create index waiting_actions on actions (id) where status = 'waiting';
create index actions_by_run on actions ("runId");
create index actions_to_route on actions (seq) where routing = 'due';
create index actions_to_clock on actions (seq) where routing = 'clocks-due';

create table recipients (
  "actionId" text not null references actions (id), person text not null, role text not null,
  level integer not null, quiet integer not null, waiting integer not null,
  since bigint not null, "toldAt" bigint, "snoozedUntil" bigint,
  primary key ("actionId", person)
);
create index recipients_by_state on recipients (person, waiting, quiet, "toldAt");
create index snoozed_recipients on recipients ("snoozedUntil") where "snoozedUntil" is not null;
create index recipients_by_time on recipients (person, since);

create table letters (
  id text primary key, seq bigint not null unique, "runId" text not null unique references runs (id),
  person text not null, channel text, urgent integer not null, links text not null, useful integer,
  "digestId" text, "createdAt" bigint not null, "readAt" bigint
);
create index unread_letters on letters (person, seq) where "readAt" is null;
create index letters_of_channels on letters (channel) where "digestId" is null;
create index new_letters on letters (person, urgent) where "digestId" is null and "readAt" is null;
create index letters_by_digest on letters ("digestId");

create table notices (
  person text not null, kind text not null, subject text not null, cause text not null,
  urgent integer not null, times integer not null, "digestId" text, "runId" text
);
create index notices_by_run on notices ("runId") where "runId" is not null;
create index notices_by_digest on notices ("digestId", person);

create table messages (
  id text primary key, seq bigint not null, person text not null, kind text not null, "runId" text,
  state text not null, platform text, address text, under text, ref text, plain integer not null,
  changes integer not null, failures integer not null, failure text, "notBefore" bigint not null,
  "createdAt" bigint not null, "sentAt" bigint
);
create index messages_by_person on messages (person, kind, "sentAt");
create index messages_by_ref on messages (ref);
create index messages_by_run on messages ("runId");
create index outstanding_messages on messages (seq) where changes > 0;

create table "messageActions" (
  "messageId" text not null references messages (id) on delete cascade,
  "actionId" text not null references actions (id),
  position integer not null, held integer not null,
  primary key ("messageId", "actionId")
);
create index actions_of_message on "messageActions" ("messageId", position);
create index messages_by_action on "messageActions" ("actionId");

create table drafts (id text primary key, person text not null, text text not null, "createdAt" bigint not null);

create table leader (id text primary key, until bigint not null);

create table "handledKeys" (key text primary key, at bigint not null);
create index handled_keys_by_time on "handledKeys" (at);

create table trust (
  id text primary key, skill text not null, tool text not null, owner text not null, rule text not null,
  "skillHash" text not null, "toolHash" text not null, base text not null, floor text not null, level text not null,
  approvals integer not null, since bigint not null, "loweredBy" text,
  unique (skill, tool, owner, rule)
);

create table "groupedEvents" (
  "runId" text not null references runs (id), position integer not null, key text, input text not null,
  primary key ("runId", position)
);

create table incidents (
  "trigger" text not null, key text not null, "runId" text not null references runs (id), "coolsAt" bigint not null,
  primary key ("trigger", key)
);
create index incidents_by_run on incidents ("runId");

create table spending (
  day text not null, budget text not null, tokens bigint not null, cost double precision not null,
  primary key (day, budget)
);

create table "failureStreaks" (key text primary key, times integer not null);

create table audit (
  seq bigint primary key, at bigint not null, type text not null, agent text, "onBehalfOf" text, skill text,
  "runId" text, "actionId" text, tool text, resource text, "by" text, via text, rule text, detail text,
  args text, "editedArgs" text, hash text not null
);

create table schedules ("trigger" text primary key, timing text not null, "handledUntil" bigint not null);

create table watches (key text primary key, result text not null, doubtful integer not null);

create table "approvedServers" (name text primary key, fingerprint text not null);

create table "mailCursors" (
  "trigger" text primary key, source text not null, "uidValidity" text not null,
  "lastUid" bigint not null, "lastOldUid" bigint not null, "lastDoubtfulUid" bigint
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

create table "unaskedReplies" (recipient text not null, at bigint not null);

create table logins (
  server text primary key, "urlHash" text not null, issuer text not null,
  "accessToken" text not null, "refreshToken" text, "renewAt" bigint, lapsed integer not null
);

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

create table "fileDeliveries" (
  "runId" text not null, number integer not null, person text not null,
  state text not null, under text, upload text,
  failures integer not null, failure text, "notBefore" bigint not null, "askedAt" bigint not null,
  primary key ("runId", number, person),
  foreign key ("runId", number) references attachments ("runId", number)
);
create index file_deliveries_by_state on "fileDeliveries" (state);

create table worktrees (
  "runId" text primary key references runs (id), repo text not null, branch text not null, gate text not null,
  ownership text not null, lease text not null, place bigint not null, checkout text not null,
  remote text, "baseBranch" text, base text, patch bytea
);
create index open_worktrees on worktrees (place) where lease != 'released' or checkout != 'none';

create table "receivedFiles" (
  path text primary key, person text not null, "requestKey" text not null, size integer not null, at bigint not null
);
create index received_files_by_person on "receivedFiles" (person, at)
`;
