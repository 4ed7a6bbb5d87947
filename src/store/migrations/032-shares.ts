// The line in which people and their triggers take turns, and indexes that find the next run without reading the queue.
export default `
create table shares (
  owner text not null,
  lane integer not null,
  "trigger" text not null,
  "ownerTurn" bigint not null,
  "shareTurn" bigint not null,
  "openedBy" bigint not null,
  primary key (owner, lane, "trigger")
);
create index "sharesInLine" on shares (lane, "ownerTurn", "shareTurn", "openedBy");
insert into shares
  select owner, 1 - urgent, coalesce("trigger", ''), 0, 0, min(seq) from runs where status = 'queued'
  group by owner, urgent, coalesce("trigger", '');

drop index runs_by_status;
create index "queuedRunsByShare"
  on runs (owner, urgent, (coalesce("trigger", '')), (source <> 'delegate'), seq, "notBefore") where status = 'queued';
create index "queuedRunsByTime" on runs (status, "notBefore") where status = 'queued'
`;
