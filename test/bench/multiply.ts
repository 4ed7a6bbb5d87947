// Fills a database with copies of a run that really happened, which is far quicker than making them all.
import Database from "better-sqlite3";

const OF_A_RUN = ["activity", "turns", "calls", "actions", "letters"];
const IDS = ["id", "runId", "threadId", "actionId"];
const TIMES = ["createdAt", "closedAt", "endedAt"];

/** Each copy is `apartMs` older than the one before. */
export function multiply(path, runId, times, apartMs = 0) {
  const database = new Database(path);
  const last = database.prepare("select value from counters where name = 'activity'").pluck().get();
  const [first, span] = database
    .prepare(`select min(seq), max(seq) - min(seq) + 1 from activity where runId = '${runId}'`)
    .raw()
    .get();
  const copy = (table, where) => {
    const columns = database.pragma(`table_info(${table})`).map(({ name }) => {
      if (name === "seq") return `seq - ${first} + ${last + 1} + (n - 1) * ${span}`;
      if (TIMES.includes(name)) return `"${name}" - n * ${apartMs}`;
      return IDS.includes(name) || name === "sameKey" ? `"${name}" || 'x' || n` : `"${name}"`;
    });
    database.exec(`with recursive copies(n) as (select 1 union all select n + 1 from copies where n < ${times})
      insert into ${table} select ${columns} from copies, (select * from ${table} where ${where})`);
  };
  database.transaction(() => {
    for (const table of ["threads", "runs"]) copy(table, `id = '${runId}'`);
    for (const table of OF_A_RUN) copy(table, `runId = '${runId}'`);
    copy("recipients", `actionId in (select id from actions where runId = '${runId}')`);
    database.exec(`update counters set value = value + ${times * span} where name = 'activity'`);
  })();
  database.close();
}
