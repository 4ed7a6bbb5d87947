// For the planner and the couriers, which would otherwise read every person on each pass.
export default `
create index people_by_plan on people ("planAt", id);
create index absent_people on people (id) where absence is not null;
create index away_people on people ("awayUntil") where "awayUntil" is not null;
create index outstanding_by_person on messages (person, seq) where changes > 0
`;
