// Nudges, the counts of a run that left work undone, and the slots that a schedule lost after each of its runs.
export default `
alter table recipients add column "nudgedAt" bigint;
alter table recipients add column "nudgedBy" text;
alter table recipients add column "remindedAt" bigint;
alter table runs add column tally text;
alter table runs add column "lostSlots" text
`;
