// A schedule that runs once, and the time that a model was told before each of its turns.
export default `
alter table "chatSchedules" add column "at" text;
alter table turns add column "toldTime" text
`;
