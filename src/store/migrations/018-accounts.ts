// Each person's own accounts, and which runs and calls use one.
export default `
create table accounts (
  person text not null, server text not null, id text not null, receiver text not null, given text not null,
  issuer text, "accessToken" text, "refreshToken" text, "renewAt" bigint, lapsed integer not null,
  offer text, "savedAt" bigint not null, primary key (person, server)
);
alter table runs add column "usesOwnAccount" integer not null default 0;
alter table calls add column account text
`;
