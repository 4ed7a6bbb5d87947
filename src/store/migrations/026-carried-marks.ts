// The marks of the run that wrote a schedule, and the mark of a run that holds what a localOnly skill has read.
export default `
alter table "chatSchedules" add column marks text;
alter table runs add column "localOnly" integer not null default 0
`;
