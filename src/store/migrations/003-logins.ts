export default `
create table logins (
  server text primary key, "urlHash" text not null, issuer text not null,
  "accessToken" text not null, "refreshToken" text, "renewAt" bigint, lapsed integer not null
)
`;
