// The figures in docs/speed.md for the queue, and for reads that are made side by side.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { percentile } from "../../src/lib/collections.ts";
import { startHooks } from "../intake/hooks.ts";
import { startIntray } from "../support/intray.ts";
import { call, calls, say } from "../support/model-server.ts";
import { makeDatabase, query, startPostgres } from "../support/postgres.ts";

const FLOOD = { errors: { skill: "support", each: "input", webhook: { perMinute: 100_000 } } };
const events = (count) => Array.from({ length: count }, (_, number) => ({ number }));
const rounded = (value) => Number(value.toFixed(2));

/** Returns a function that gives the event loop's longest stall since now, in milliseconds. */
function watchStalls() {
  const delays = monitorEventLoopDelay({ resolution: 5 });
  delays.enable();
  return () => {
    delays.disable();
    return Math.round(delays.max / 1e6);
  };
}

async function until(holds) {
  while (!holds()) await sleep(5);
}

test.each(["ops", "lead"])("%s's command, behind 200 of lead's events", async (person) => {
  const intray = await startHooks(FLOOD);
  intray.model.script(() => sleep(200, say("[SILENT]")));
  await intray.run("support", "Warm up");
  await intray.whileBusy(async () => {
    await intray.send("errors", events(200));
    const longestStall = watchStalls();
    const { id } = await intray.run("support", "A command", person);
    const started = (await intray.stored("select count(*) as n from runs where status != 'queued'"))[0].n;
    await until(() => intray.model.requests.length === 202);
    const place = intray.model.requests.findIndex(({ input }) => input.includes("A command"));
    const eventsServedFirst = Math.max(0, place - started);
    console.log({ person, eventsServedFirst, stillQueued: 201 - started, longestStallMs: longestStall() });
    await expect.poll(async () => (await intray.show(id)).status).not.toBe("running");
  });
});

const MEASURED_RUNS = 200;

/** This process's, with the stand-in for the model, and that of PostgreSQL's processes for this database. */
function cpuMsByProcess(url) {
  const { user, system } = process.cpuUsage();
  const backends = url ? query(url, "select pid from pg_stat_activity where application_name != 'psql'") : [];
  const nanosecondsOf = (pid) => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]);
  return new Map([
    [process.pid, (user + system) / 1e3],
    ...backends.map(({ pid }) => [pid, nanosecondsOf(pid) / 1e6]),
  ]);
}

/** Copies the newest run, which is far quicker than sending as many events. */
function lengthenQueue({ stored }, copies) {
  const [run] = stored("select * from runs order by seq desc limit 1");
  const [{ value: lastSeq }] = stored("select value from counters where name = 'activity'");
  const changed = { id: "id || 'x' || n", threadId: "id || 'x' || n", seq: `${lastSeq} + n` };
  const numbers = `with recursive copies(n) as (select 1 union all select n + 1 from copies where n < ${copies})`;
  const from = `from copies, runs where id = '${run.id}'`;
  const columns = Object.keys(run).map((name) => changed[name] ?? `"${name}"`);
  stored(`${numbers} insert into threads (id, fence, "replyWindowUntil") select ${changed.id}, 0, 0 ${from}`);
  stored(`${numbers} insert into runs select ${columns} ${from}`);
  stored(`update counters set value = value + ${copies} where name = 'activity'`);
}

/** Each run reads once and leaves a letter, and as many events come in as runs end. */
async function serveFrom(queued, cluster) {
  const url = cluster && (await makeDatabase(cluster.url));
  const intray = await startHooks(FLOOD, { env: { INTRAY_DATABASE_URL: url ?? "" } });
  return intray.whileBusy(async () => {
    intray.model.script({ hang: true });
    await intray.send("errors", events(10));
    await intray.stop();
    // As when a flood is new: PostgreSQL's statistics are from before it.
    if (url) query(url, "alter table runs set (autovacuum_enabled = false)");
    lengthenQueue(intray, queued - 10);
    let answered = 0;
    intray.model.script(call("shop__status"), () => {
      answered++;
      return say("Looked at it.");
    });
    await intray.start();
    await until(() => answered >= 30);

    const [before, from, longestStall] = [cpuMsByProcess(url), answered, watchStalls()];
    for (let sent = 10; sent <= MEASURED_RUNS; sent += 10) {
      expect((await intray.send("errors", events(10))).runs).toHaveLength(10);
      await until(() => answered >= from + sent);
    }
    const longestStallMs = longestStall();
    const cpuMs = [...cpuMsByProcess(url)].reduce((sum, [pid, ms]) => sum + ms - (before.get(pid) ?? 0), 0);
    const cpuMsEach = rounded(cpuMs / (answered - from));
    await intray.stop();
    return { queued, cpuMsEach, longestStallMs };
  });
}

test.each(["SQLite", "PostgreSQL"])(
  "the CPU that a run takes on %s, with 1,000 and 10,000 queued",
  async (kind) => {
    const cluster = kind === "PostgreSQL" ? await startPostgres() : undefined;
    if (cluster) onTestFinished(cluster.stop);
    // The short queue is measured before and after the long one, since the process gets quicker as it warms up.
    const rows = [];
    for (const queued of [1000, 10_000, 1000]) rows.push(await serveFrom(queued, cluster));
    const [first, long, last] = rows.map(({ cpuMsEach }) => cpuMsEach);
    console.table(rows);
    console.log({ database: kind, ratio: rounded(long / ((first + last) / 2)) });
  },
);

test("six one-second reads in a turn, against one", async () => {
  const intray = await startIntray();
  await intray.run("support", "Warm up");
  writeFileSync(join(intray.home.parent, "shop", "slow"), "1000");
  const longestStall = watchStalls();
  const times = { 1: [], 6: [] };
  for (const count of [1, 6, 1, 6, 1, 6]) {
    intray.model.script(calls(...events(count).map((value) => ["shop__echo", { value }])), say("Read."));
    const start = performance.now();
    await intray.run("support");
    times[count].push(performance.now() - start);
    expect(intray.model.results).toEqual(events(count).map((value) => JSON.stringify(value)));
  }
  const [oneMs, sixMs] = [times[1], times[6]].map((each) => Math.round(percentile(each, 0.5)));
  console.log({ oneMs, sixMs, ratio: rounded(sixMs / oneMs), longestStallMs: longestStall() });
});
