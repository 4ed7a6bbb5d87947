// Who is on duty in each rota, the shifts that members have taken, and what a call or a letter has to remember of that.
export default `
create table duties (rota text primary key, person text not null, since bigint not null, timing text not null);
create table "takenShifts" (
  rota text not null, "startsAt" bigint not null, person text not null, primary key (rota, "startsAt")
);
alter table calls add column "approvedOnDuty" text;
alter table letters add column "writtenTo" text
`;
