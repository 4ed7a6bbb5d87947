// Writes that are ready together share a commit, and each still behaves as if it had its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { sql } from "kysely";
import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock } from "../../src/lib/clock.ts";
import { LONGEST_SHARING_MS, MOST_WRITES } from "../../src/store/shared-commits.ts";
import { Store } from "../../src/store/store.ts";
import { makeHome } from "../support/home.ts";
import { CLUSTER, makeDatabase } from "../support/postgres.ts";

async function open() {
  const location = CLUSTER ? await makeDatabase() : `${makeHome({ "intray.yaml": {} }).root}/shared.db`;
  const time = { elapsed: 0 };
  const store = await Store.open(location, { ...systemClock, elapsed: () => time.elapsed });
  onTestFinished(() => store.close());
  await sql`create table notes (name text primary key,
    follows text references notes (name) deferrable initially deferred)`.execute(store.db);
  const woken = [];
  for (const topic of ["queue", "outbox", "health"]) store.on(topic, () => woken.push(topic));
  const namesIn = async (db) =>
    (await sql`select name from notes order by name`.execute(db)).rows.map(({ name }) => name);
  return {
    ...{ store, location, time, woken, namesIn },
    transactions: vi.spyOn(store.db, "transaction").mock.calls,
    names: () => namesIn(store.db),
    /** Writes a note, and then does `more` in the same write. */
    note: (name, more = () => name) =>
      store.write(async (tx) => {
        await sql`insert into notes (name) values (${name})`.execute(tx.db);
        return more(tx);
      }),
  };
}

const outcomesOf = async (writes) =>
  (await Promise.allSettled(writes)).map(({ value, reason }) => reason ?? value);
const AN_ERROR = expect.any(Error);
/** The database finds this fault only as it commits. */
const spoilCommit = ({ db }) => sql`insert into notes values ('orphan', 'nobody')`.execute(db);

test("they run in order in one transaction, each sees those before it, and a loop is woken once", async () => {
  const { note, namesIn, transactions, woken } = await open();
  const look = (tx) => {
    tx.wake("queue");
    return namesIn(tx.db);
  };
  expect(await Promise.all(["a", "b", "c"].map((name) => note(name, look)))).toEqual([
    ["a"],
    ["a", "b"],
    ["a", "b", "c"],
  ]);
  expect([transactions.length, woken]).toEqual([1, ["queue"]]);
});

test.each([0, 1, 2])("a throw in write %i undoes only its own rows, wake-ups and memory", async (failing) => {
  const { note, names, transactions, woken } = await open();
  const topics = ["health", "outbox", "queue"];
  const memory = new Set();
  const refusal = new Error("No.");
  const writes = topics.map((topic, index) =>
    note(topic, (tx) => {
      tx.wake(topic);
      memory.add(topic);
      tx.onUndo(() => memory.delete(topic));
      if (index === failing) throw refusal;
      return [...memory];
    }),
  );
  const outcomes = await outcomesOf(writes);
  const kept = topics.toSpliced(failing, 1);
  expect([outcomes[failing], outcomes.findLast(Array.isArray)]).toEqual([refusal, kept]);
  expect([await names(), woken, [...memory], transactions.length]).toEqual([kept, kept, kept, 1]);
});

test("a statement that the database refuses harms no other write, even if its own write ignores that", async () => {
  const { store, note, names } = await open();
  const ignoring = ({ db }) => sql`insert into notes (name) values ('a')`.execute(db).catch(() => {});
  const writes = [note("a"), note("a"), note("b"), store.write(ignoring)];
  expect((await outcomesOf(writes)).slice(0, 3)).toEqual(["a", AN_ERROR, "b"]);
  expect(await names()).toEqual(["a", "b"]);
});

test("until the commit nobody is answered, refused or woken, and no reader sees anything", async () => {
  const { store, location, note, names, namesIn, woken } = await open();
  const other = await Store.open(location, systemClock);
  onTestFinished(() => other.close());
  const answered = [];
  let goOn;
  const writes = [
    note("a", (tx) => tx.wake("queue")),
    note("b", () => Promise.reject(new Error("No."))),
    note("c", (tx) => new Promise((resolve) => (goOn = resolve)).then(() => spoilCommit(tx))),
  ].map((write) => write.catch(() => {}).then(() => answered.push(write)));
  await expect.poll(() => goOn).toBeDefined();
  const read = names();
  expect([await namesIn(other.db), answered, woken, store.isWriting]).toEqual([[], [], [], true]);
  goOn();
  await Promise.all(writes);
  expect(await read).toEqual([]);
});

test("a commit that fails fails them all, takes back their memory, and leaves the store working", async () => {
  const { note, names, woken } = await open();
  let memory = "at first";
  const remember = (value) => (tx) => {
    const before = memory;
    memory = value;
    tx.onUndo(() => (memory = before));
    tx.wake("queue");
  };
  const refused = () => Promise.reject(new Error("Someone was before you."));
  const writes = [
    note("a", remember("a")),
    note("b", remember("b")),
    note("c", refused),
    note("d", spoilCommit),
  ];
  for (const outcome of await outcomesOf(writes)) expect(outcome.message).toMatch(/foreign key/i);
  expect([await names(), woken, memory]).toEqual([[], [], "at first"]);
  expect([await note("a"), await names()]).toEqual(["a", ["a"]]);
});

test("a database that gives out in the middle fails the writes so far, by name, and not those still to come", async () => {
  const { note, names } = await open();
  const giveOut = async ({ db }) => {
    if (CLUSTER) return sql`select pg_terminate_backend(pg_backend_pid())`.execute(db);
    await sql`pragma max_page_count = 1`.execute(db);
    await sql`insert into notes (name) values (zeroblob(10000000))`.execute(db);
  };
  const fault = { code: "not_ready", message: expect.stringMatching(CLUSTER ? /postgres:/ : /disk is full/) };
  expect(await outcomesOf([note("a"), note("b", giveOut), note("c")])).toMatchObject([fault, fault, "c"]);
  expect(await names()).toEqual(["c"]);
});

test("a transaction takes no more once its time is up, and its writes are answered before the rest begin", async () => {
  const { note, time, transactions } = await open();
  const order = [];
  const slow = (name) =>
    note(name, () => {
      order.push(name);
      time.elapsed += LONGEST_SHARING_MS / 2;
    }).then(() => order.push(name.toUpperCase()));
  await Promise.all([..."abcde"].map(slow));
  expect([order.join(""), transactions.length]).toEqual(["abABcdCDeE", 3]);
});

test("a burst is split, and closing waits for all of it", async () => {
  const { store, note, transactions } = await open();
  const names = Array.from({ length: 2 * MOST_WRITES + 1 }, (_, index) => `n${index}`);
  const writes = names.map((name) => note(name));
  await store.close();
  expect([await Promise.all(writes), transactions.length]).toEqual([names, 3]);
});

test("killed in the middle of a shared commit: all that was answered is there, and nothing else", async () => {
  const { location, names } = await open();
  const built = (file) => JSON.stringify(new URL(`../../dist/src/${file}.js`, import.meta.url));
  const program = `
    import { writeSync } from "node:fs";
    import { Store } from ${built("store/store")};
    const store = await Store.open(process.argv[1], { now: Date.now, elapsed: () => 0 });
    const note = (name) =>
      store.write(async ({ db }) => {
        await db.insertInto("notes").values({ name }).execute();
        if (name === "f") process.kill(process.pid, "SIGKILL");
      }).then(() => writeSync(1, name + "\\n"));
    for (const together of ["abc", "def"]) await Promise.all([...together].map(note));`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", program, location], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const answered = [];
  createInterface(child.stdout).on("line", (name) => answered.push(name));
  expect(await once(child, "close")).toEqual([null, "SIGKILL"]);
  expect([answered.join(""), (await names()).join("")]).toEqual(["abc", "abc"]);
});
