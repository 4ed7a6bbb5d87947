import fc from "fast-check";
import { CompiledQuery } from "kysely";
import { expect, test, vi } from "vitest";
import {
  claimRun,
  claimRuns,
  LEASE_MS,
  nextDueAt,
  reclaimLeases,
  releaseLease,
} from "../../src/runs/queue.ts";
import { getRun } from "../../src/runs/runs.ts";
import { startRun } from "../../src/runs/start.ts";
import { markEnded, pauseRun, wakeRun } from "../../src/runs/state.ts";
import { moveToKey } from "../../src/store/person-keys.ts";
import { openBareStore } from "../support/bare-store.ts";
import { CLUSTER } from "../support/postgres.ts";

const SKILL = { id: "support", name: "support", identity: "support", text: "", shadow: false };

/** A run is written `owner`, for a command, or `owner/trigger`. Urgent ones end in `!`. */
function causeOf(name) {
  const [owner, trigger] = name.replace("!", "").split("/");
  if (!trigger) return { kind: "command", by: { person: owner, via: "api" }, input: name };
  const urgent = name.endsWith("!");
  return {
    kind: "event",
    source: "webhook",
    trigger: { name: trigger, owner, urgent },
    input: name,
    headers: {},
  };
}

async function openQueue() {
  const { store } = await openBareStore();
  const start = (cause) => store.write((tx) => startRun(tx, SKILL, cause));
  /** Claims the next run, and leaves it as `then` does. */
  const take = (then = (tx, { id }) => markEnded(tx, id, { status: "done" })) =>
    store.write(async (tx) => {
      const lease = await claimRun(tx);
      if (!lease) return undefined;
      const run = await getRun(tx.db, lease.runId);
      await then(tx, run);
      await releaseLease(tx, lease, 0);
      return { ...run, name: JSON.parse(run.input) };
    });
  return {
    store,
    start,
    take,
    async add(names) {
      const ids = [];
      for (const name of names.split(" ")) ids.push(await start(causeOf(name)));
      return ids;
    },
    /** The names of the next runs, or of all that are due. */
    async serve(count = Infinity) {
      const names = [];
      while (names.length < count) {
        const run = await take();
        if (!run) break;
        names.push(run.name);
      }
      return names.join(" ");
    },
  };
}

const times = (count, name) => Array(count).fill(name).join(" ");

test("runs that are claimed together take the same turns, and no more are claimed than were asked for", async () => {
  const queue = await openQueue();
  const [a1, a2, a3, b, urgent] = await queue.add("a/x a/x a/x b c/y!");
  const claim = async (most) =>
    (await queue.store.write((tx) => claimRuns(tx, most))).map(({ runId }) => runId);
  expect(await claim(0)).toEqual([]);
  expect(await claim(3)).toEqual([urgent, a1, b]);
  expect(await claim(3)).toEqual([a2, a3]);
});

// biome-ignore format: a table
test.each([
  // queued                          served
  ["c b a",                          "c b a"],
  ["a/x a/x a/x b b c",              "a/x b c a/x b a/x"],
  ["a/x a/x a/x a/y a",              "a/x a/y a a/x a/x"],
  ["a/x a/y a/z a/x b b b b",        "a/x b a/y b a/z b a/x b"],
  ["a b a/x! a/x! a/x! b/y!",        "a/x! b/y! a/x! a/x! a b"],
])("%s is served as %s", async (queued, served) => {
  const queue = await openQueue();
  await queue.add(queued);
  expect(await queue.serve()).toBe(served);
});

test("a command is next behind 200 events, whoever's they are, and the events keep their order", async () => {
  const queue = await openQueue();
  const events = await queue.add(times(200, "lead/errors"));
  const served = [];
  for (const person of ["ops", "lead", "ops", "lead"]) {
    served.push((await queue.take()).id);
    await queue.add(person);
    expect(await queue.serve(1)).toBe(person);
  }
  expect(served).toEqual(events.slice(0, 4));
});

test("people who queue one run at a time do not keep a flood waiting", async () => {
  const queue = await openQueue();
  await queue.add(`a b ${times(5, "c/x")}`);
  const served = [];
  while (served.length < 9) {
    served.push(await queue.serve(1));
    if (served.at(-1) !== "c/x") await queue.add(served.at(-1));
  }
  expect(served.join(" ")).toBe(times(3, "a b c/x"));
});

test("a delegate, its delegator and a run that was approved each go before the rest of their flood", async () => {
  const queue = await openQueue();
  await queue.add(times(10, "lead/errors"));
  const asking = await queue.take((tx, run) => pauseRun(tx, run, { waitsFor: "decision" }));
  const delegator = await queue.take((tx, run) => pauseRun(tx, run, { waitsFor: "delegate" }));
  const delegate = await queue.start({ kind: "delegation", delegator, input: "", hasReadOutsideText: false });
  expect((await queue.take()).id).toBe(delegate);
  for (const { id } of [delegator, asking]) {
    await queue.store.write((tx) => wakeRun(tx, id));
    expect((await queue.take()).id).toBe(id);
  }
});

test("a run that waits to be tried again holds up nobody, and is served when it is due", async () => {
  const queue = await openQueue();
  await queue.add("a b b b");
  const until = (await queue.store.write(async ({ now }) => now)) + 1000;
  const { id } = await queue.take((tx, run) =>
    pauseRun(tx, run, { waitsFor: "retry", reason: "Busy", until }),
  );
  expect(await queue.serve()).toBe("b b b");
  expect(await nextDueAt(queue.store.db)).toBe(until);
  expect(await queue.store.write((tx) => claimRun({ ...tx, now: until }))).toMatchObject({ runId: id });
});

test("the runs of someone who gets a new key are still served", async () => {
  const queue = await openQueue();
  await queue.add("ops ops/x");
  await queue.store.write((tx) => moveToKey(tx, "ops", "olga"));
  expect(await queue.serve()).toBe("ops ops/x");
});

test("whatever comes, waits, wakes or loses its worker, every run is served in the end", async () => {
  const queue = await openQueue();
  const { store } = queue;
  const step = fc.constantFrom("a", "a/x", "a/x!", "b", "b/y", "end", "wait", "wake", "die", "reclaim");
  const play = async (steps) => {
    const waiting = [];
    const moves = {
      end: () => queue.take(),
      wait: async () => {
        const run = await queue.take((tx, run) => pauseRun(tx, run, { waitsFor: "decision" }));
        if (run) waiting.push(run.id);
      },
      wake: async () => {
        for (const id of waiting.splice(0)) await store.write((tx) => wakeRun(tx, id));
      },
      die: () => store.write(claimRun),
      reclaim: () => store.write((tx) => reclaimLeases(tx, tx.now + LEASE_MS)),
    };
    for (const name of [...steps, "wake", "reclaim"]) await (moves[name]?.() ?? queue.add(name));
    await queue.serve();
    expect(await store.db.selectFrom("runs").select("id").where("endedAt", "is", null).execute()).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), play), {
    seed: 1,
    numRuns: 10,
  });
});

test.skipIf(CLUSTER)("SQLite finds the next run without reading or sorting the queue", async () => {
  const queue = await openQueue();
  await queue.add("a/x");
  const plans = await queue.store.write(async (tx) => {
    const { mock } = vi.spyOn(tx.db, "executeQuery");
    await nextDueAt(tx.db);
    await claimRun(tx);
    const steps = [];
    for (const [{ sql, parameters }] of [...mock.calls])
      steps.push(
        ...(await tx.db.executeQuery(CompiledQuery.raw(`explain query plan ${sql}`, parameters))).rows,
      );
    return steps.map(({ detail }) => detail);
  });
  expect(plans.filter((step) => /SCAN runs|TEMP B-TREE/.test(step))).toEqual([]);
  expect(new Set(plans.filter((step) => step.includes("queuedRunsByShare")))).toEqual(
    new Set([expect.stringContaining("(owner=? AND urgent=? AND <expr>=?)")]),
  );
});
