// The figures in docs/chat.md.
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { createHome } from "../../src/config/home.ts";
import { indexBatch, personTerm } from "../../src/inbox/indexing.ts";
import { findRuns } from "../../src/inbox/run-list.ts";
import { systemClock } from "../../src/lib/clock.ts";
import { searchFor, termsOfText } from "../../src/lib/index-terms.ts";
import { Secrets } from "../../src/lib/secrets.ts";
import { getRun } from "../../src/runs/runs.ts";
import { startRun } from "../../src/runs/start.ts";
import { kindOf } from "../../src/store/engine.ts";
import { lookUp, markForIndexing, putInIndex } from "../../src/store/run-index.ts";
import { Store } from "../../src/store/store.ts";
import { LEAD } from "../support/bare-store.ts";
import { makeHome } from "../support/home.ts";
import { makeDatabase, startPostgres } from "../support/postgres.ts";

const SIZES = [10_000, 100_000];
const ROUNDS = 41;
const PAGE = 20;
const AMYS_RUNS = 50;
const GOODS = ["kettle", "lamp", "chair", "mirror", "blanket", "toaster", "shelf"];

/** Run 0, the oldest, has the rare word and is one of Amy's. */
const SEARCHES = {
  "rare word": "7000000",
  "common word": "refund",
  "one run in 100": "chargeback",
  "two words": "refund 7000000",
  Chinese: "退款杭州",
  "no hit": "zeppelin",
};

function runNumber(number, size) {
  return {
    owner: number % (size / AMYS_RUNS) === 0 ? "amy" : "lead",
    input: `Refund order SO-${7_000_000 + number} for customer${number % 5003}`,
    text: `The ${GOODS[number % 7]} came late. ${number % 100 ? "" : "Chargeback."} 退款已发往${number % 3 ? "上海" : "杭州"}`,
  };
}

/** Copies of one run's row, each with its own text and its terms. */
async function fill(location, size) {
  const store = await Store.open(location, systemClock);
  onTestFinished(() => store.close());
  const skill = { id: "support", name: "support", identity: "support", text: "", shadow: false };
  const first = await store.write(async (tx) =>
    getRun(tx.db, await startRun(tx, skill, { kind: "command", by: LEAD, input: "" })),
  );
  await store.write(indexBatch);
  const isPostgres = kindOf(store.db) === "postgres";
  const field = (name) =>
    sql.raw(isPostgres ? `(value ->> '${name}')${name === "seq" ? "::bigint" : ""}` : `value ->> '${name}'`);
  const own = ["id", "seq", "owner", "input", "text"];
  const columns = Object.keys(first);
  const values = columns.map((name) => (own.includes(name) ? field(name) : sql.ref(`runs.${name}`)));

  await store.write(async (tx) => {
    const run = (query) => query.execute(tx.db);
    const gin = sql`select indexdef from pg_indexes where indexname = 'runs_by_term'`;
    const definition = isPostgres && (await run(gin)).rows[0].indexdef;
    if (isPostgres) await run(sql`drop index runs_by_term`);
    for (let from = 0; from < size; from += 2000) {
      const rows = Array.from({ length: 2000 }, (_, at) => {
        const { owner, input, text } = runNumber(from + at, size);
        const [id, seq] = [`r${from + at}`, 100 + from + at];
        const terms = [personTerm(owner), ...termsOfText(`${id} support ${input} ${text}`)].join(" ");
        return { id, seq, owner, input: JSON.stringify(input), text, terms };
      });
      const json = JSON.stringify(rows);
      const each = isPostgres ? sql`jsonb_array_elements(${json}::jsonb)` : sql`json_each(${json})`;
      await run(sql`insert into runs (${sql.join(columns.map((name) => sql.ref(name)))})
        select ${sql.join(values)} from runs, ${each} where runs.id = ${first.id}`);
      if (isPostgres)
        await run(
          sql`insert into "runIndex" select ${field("seq")}, string_to_array(${field("terms")}, ' ') from ${each}`,
        );
      else for (const { seq, terms } of rows) await putInIndex(tx, seq, terms.split(" "));
    }
    if (isPostgres) await run(sql.raw(`${definition}; analyze`));
  });
  return store;
}

function cpuTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The lower quartile of the milliseconds that `work` takes on each store. They take turns, so that other load falls on both alike. */
async function timesOn(stores, work) {
  // SQLite works in this process, so its CPU time can be read. PostgreSQL's cannot.
  const now = kindOf(stores[0].db) === "sqlite" ? cpuTime : () => performance.now();
  const times = stores.map(() => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const at of round % 2 ? [0, 1] : [1, 0]) {
      const start = now();
      await work(stores[at]);
      times[at].push(now() - start);
    }
  return times.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 2]);
}

async function newLocations(database) {
  if (database === "SQLite")
    return SIZES.map(() => {
      const home = makeHome();
      createHome(home.paths);
      return home.database;
    });
  const cluster = await startPostgres();
  onTestFinished(cluster.stop);
  return [await makeDatabase(cluster.url), await makeDatabase(cluster.url)];
}

test.each(["SQLite", "PostgreSQL"])(
  "on %s, ten times the runs take at most twice as long to search",
  async (database) => {
    const locations = await newLocations(database);
    const stores = [await fill(locations[0], SIZES[0]), await fill(locations[1], SIZES[1])];
    const secrets = new Secrets();
    const rows = [];
    for (const [name, q] of Object.entries(SEARCHES))
      for (const person of [undefined, "amy"]) {
        const search = (store) => findRuns({ store, secrets }, { q, person, limit: PAGE });
        const hits = [(await search(stores[0])).items.length, (await search(stores[1])).items.length];
        expect(hits.map(Boolean), name).toEqual(SIZES.map(() => name !== "no hit"));
        const [small, large] = await timesOn(stores, search);
        const terms = [...(person ? [personTerm(person)] : []), ...searchFor(q).terms];
        const alone = await timesOn(stores, ({ db }) => lookUp(db, terms, Number.MAX_SAFE_INTEGER, PAGE + 1));
        rows.push({
          search: name,
          by: person ?? "admin",
          hits: hits.join(", "),
          ms: [small, large].map((ms) => ms.toFixed(2)).join(", "),
          ratio: Number((large / small).toFixed(2)),
          "index alone": alone.map((ms) => ms.toFixed(2)).join(", "),
        });
      }
    console.table(rows);

    await stores[1].write((tx) => markForIndexing(tx, sql`seq < 1100`));
    const [start, cpu] = [performance.now(), cpuTime()];
    while (await stores[1].write(indexBatch));
    console.log(
      `Indexing 1,000 of these runs took ${Math.round(performance.now() - start)} ms, ${Math.round(cpuTime() - cpu)} of them on this process's CPU`,
    );
    expect(rows.filter(({ ratio }) => ratio > 2)).toEqual([]);
  },
);
