// The OAuth logins that people have begun.
export default `
create table "loginLinks" (
  state text primary key,
  person text not null,
  "passSalt" text,
  server text not null,
  "entryHash" text not null,
  "signIn" text,
  "createdAt" bigint not null
)
`;
