// An admin can pause Intray, which is kept together with the pause after a restore. Spending is counted by person.
export default `
create table pauses (kind text primary key, person text, reason text, since bigint not null);
insert into pauses (kind, since) select 'restore', value from counters where name = 'pausedByRestore';
delete from counters where name = 'pausedByRestore';

create table "dailySpending" (
  day text not null, budget text not null, person text not null, tokens bigint not null, cost double precision not null,
  primary key (day, budget, person)
);
insert into "dailySpending" select day, budget, '', tokens, cost from spending;
drop table spending
`;
