// The full-text index of runs. It starts empty, with every run waiting to be indexed, so that the upgrade is quick.
const queue = `
create table "runsToIndex" (seq bigint primary key);
insert into "runsToIndex" select seq from runs;
insert into counters select 'indexedActivity', value from counters where name = 'activity'`;

export default {
  // FTS5 skips through a common word's entries a page at a time, so small pages make it cheap beside a rare word.
  sqlite: `${queue};
create virtual table "runIndex" using fts5(terms, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii');
insert into "runIndex" ("runIndex", rank) values ('pgsz', 200)`,
  // Each search reads the whole list of pending entries, so it is kept to an eighth of the usual size.
  postgres: `${queue};
create table "runIndex" (seq bigint primary key, terms text[] collate "C" not null);
create index runs_by_term on "runIndex" using gin (terms) with (gin_pending_list_limit = 512)`,
};
