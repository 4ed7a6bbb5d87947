// What is needed to notice that a client has gone quiet.
export default `
create table "clientWatches" (
  client text primary key,
  "listedAt" bigint not null,
  "lookAt" bigint,
  "backAt" bigint,
  "downMs" bigint not null
)
`;
