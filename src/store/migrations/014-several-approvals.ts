// Who has approved a call, and who still has to, where a rule asks for several people.
export default `
alter table calls add column "approvedBy" text;
alter table actions add column "approvedBy" text;
alter table actions add column needs text
`;
