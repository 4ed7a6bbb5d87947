import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { Worker } from "../../src/agent/worker.ts";
import { claimRun } from "../../src/runs/queue.ts";
import { openBareStore } from "../support/bare-store.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { ON_SQLITE } from "../support/postgres.ts";

const REFUND = call("shop__refund", { order: "A-1", amount: 120 });

describe("a model's error", () => {
  test("is tried again with growing delays, and then parks in view", async () => {
    const intray = await startIntray();
    const times = [];
    intray.model.script(({ input }) => {
      // A model that is unwell is also asked for one word now and then.
      if (input !== "Reply with OK.") times.push(intray.clock.now());
      return { status: 503, message: "Overloaded" };
    });
    const { id } = await intray.run("support");
    expect(await intray.show(id)).toMatchObject({
      status: "queued",
      reason: expect.stringContaining("Overloaded"),
    });
    await intray.advance("1h");
    expect(times.slice(1).map((time, index) => (time - times[index]) / 1000)).toEqual([2, 10, 30, 120, 300]);
    expect(await intray.unread()).toMatchObject([
      { status: "parked", headline: expect.stringMatching(/Overloaded.*tried 6 times/) },
    ]);
  });

  test.each(["openai", "anthropic"])(
    "from %s waits as long as Retry-After asks, across a restart",
    async (provider) => {
      const intray = await startIntray({ config: { model: `${provider}:scripted` } });
      intray.model.script({ status: 429, message: "Slow down", headers: { "Retry-After": "45" } });
      const { id } = await intray.run("support");
      intray.model.script(say("Back."));
      await intray.restart();
      await intray.advance("44s");
      expect(intray.model.requests).toHaveLength(1);
      await intray.advance("1s");
      expect(await intray.show(id)).toMatchObject({ status: "done", text: "Back.", reason: null });
    },
  );

  test("never shows the key", async () => {
    const intray = await startIntray({ env: { OPENAI_API_KEY: "sk-very-secret" } });
    intray.model.script(({ headers }) => ({ status: 401, message: `Bad key: ${headers.authorization}` }));
    expect((await intray.run("support")).reason).toMatch(/Bad key: Bearer \[secret\].*Check the key/);
  });
});

describe("limits", () => {
  test("runTime counts work, and not waiting", async () => {
    const intray = await startIntray({ config: { limits: { runTime: "5m" } } });
    intray.model.script(REFUND, { hang: true });
    const { id } = await intray.run("support");
    await intray.advance("3h");
    await intray.whileBusy(async () => {
      await intray.decide((await intray.actions())[0], "approve");
      await expect.poll(() => intray.model.requests).toHaveLength(2);
      await intray.advance("299s");
      expect((await intray.show(id)).status).toBe("running");
      await intray.advance("1s");
    });
    expect(await intray.show(id)).toMatchObject({
      status: "parked",
      reason: expect.stringContaining("5m of work (limits.runTime)"),
    });
  });

  test("concurrency holds runs back, and a waiting run takes no place", async () => {
    const intray = await startIntray({ config: { limits: { concurrency: 2 } } });
    intray.model.script(call("shop__status"), REFUND);
    const release = intray.shop.hold();
    await intray.whileBusy(async () => {
      for (let index = 0; index < 5; index++) await intray.run("support");
      await expect.poll(() => intray.shop.got("status")).toHaveLength(2);
      expect((await intray.all()).map(({ status }) => status)).toEqual([
        "queued",
        "queued",
        "queued",
        "running",
        "running",
      ]);
      release();
    });
    expect(await intray.actions()).toHaveLength(5);
  });
});

describe("cancel", () => {
  test("withdraws a waiting Action, so that a late approval runs nothing", async () => {
    const intray = await startIntray();
    intray.model.script(REFUND);
    const { id } = await intray.run("support");
    const [action] = await intray.actions();
    expect((await intray.post(`/runs/${id}/cancel`, { person: "ops" })).status).toBe(403);
    expect((await intray.post(`/runs/${id}/cancel`)).body).toMatchObject({
      status: "cancelled",
      calls: [{ state: "unmade" }],
      letterId: null,
    });
    expect(await intray.decide(action, "approve")).toMatchObject({
      status: 409,
      body: { error: { message: "This was withdrawn. Cancelled by lead." } },
    });
    expect((await intray.post(`/runs/${id}/cancel`)).status).toBe(409);
    expect(intray.shop.got("refund")).toEqual([]);
  });

  test("breaks off a model that is still thinking", async () => {
    const intray = await startIntray();
    intray.model.script({ hang: true });
    const id = await intray.whileBusy(async () => {
      const run = await intray.run("support");
      await expect.poll(() => intray.model.requests).toHaveLength(1);
      return (await intray.post(`/runs/${run.id}/cancel`)).body.id;
    });
    expect((await intray.show(id)).status).toBe("cancelled");
  });

  test("sees a call under way through, reports it, and goes no further", async () => {
    const intray = await startIntray();
    intray.model.script(REFUND);
    const { id } = await intray.run("support");
    const release = intray.shop.hold();
    await intray.whileBusy(async () => {
      await intray.decide((await intray.actions())[0], "approve");
      await expect.poll(() => intray.shop.got("refund")).toHaveLength(1);
      await intray.post(`/runs/${id}/cancel`);
      release();
    });
    expect(await intray.show(id)).toMatchObject({
      status: "cancelled",
      calls: [{ state: "done" }],
      letterId: expect.any(String),
    });
    expect(intray.model.requests).toHaveLength(1);
  });
});

describe("checkpoints", () => {
  const checkpointsOf = (home) => {
    const database = new Database(home.checkpoints, { readonly: true });
    const rows = database.prepare("select cast(checkpoint as text) as text from checkpoints").all();
    database.close();
    return rows.map(({ text }) => text);
  };

  const rewrite = (path, expression) => {
    const database = new Database(path);
    expect(database.prepare(`update checkpoints set checkpoint = ${expression}`).run().changes).toBe(1);
    database.close();
  };

  test("hold a cursor and no transcript, and go when the run ends", async () => {
    const intray = await startIntray({ env: ON_SQLITE });
    intray.model.script(REFUND, say("Finished."));
    await intray.run("support", "A private matter");
    expect(checkpointsOf(intray.home)).toHaveLength(1);
    expect(checkpointsOf(intray.home).join()).not.toMatch(/private|A-1/);
    await intray.decide((await intray.actions())[0], "approve");
    expect(checkpointsOf(intray.home)).toEqual([]);

    await intray.post(`/runs/${(await intray.run("support")).id}/cancel`);
    await intray.restart();
    expect(checkpointsOf(intray.home)).toEqual([]);
  });

  test.each([
    ["lost", (path) => rmSync(path)],
    ["damaged", (path) => writeFileSync(path, "not a database, but long enough to be looked at as one")],
    ["damaged inside", (path) => writeFileSync(path, readFileSync(path).fill(7, 8192))],
    ["out of date", (path) => copyFileSync(`${path}.old`, path)],
    ["unreadable", (path) => rewrite(path, "'{'")],
    [
      "ahead of the ledger",
      (path) => rewrite(path, `json_set(cast(checkpoint as text), '$.channel_values.step', 7)`),
    ],
    [
      "of another graph",
      (path) => rewrite(path, `json_set(cast(checkpoint as text), '$.channel_versions.other', 99)`),
    ],
  ])("that are %s repeat nothing and approve nothing", async (_, spoil) => {
    const intray = await startIntray({ env: ON_SQLITE });
    const { checkpoints } = intray.home;
    intray.model.script(
      REFUND,
      call("shop__reply", { body: "One" }),
      call("shop__reply", { body: "Two" }),
      say("Finished."),
    );
    const approveNext = async () => intray.decide((await intray.actions())[0], "approve");
    const whileStopped = async (work) => {
      await intray.stop();
      work();
      await intray.start();
    };
    await intray.run("support");
    await whileStopped(() => copyFileSync(checkpoints, `${checkpoints}.old`));
    await approveNext();
    await whileStopped(() => spoil(checkpoints));
    await approveNext();
    expect(intray.shop.order()).toEqual(["refund", "reply"]);
    expect(await intray.actions()).toMatchObject([{ args: { body: "Two" } }]);
    expect(intray.model.requests).toHaveLength(3);
  });
});

test("a worker whose lease was taken can record nothing more, and its run is requeued", async () => {
  const intray = await startIntray();
  let answer;
  intray.model.script(() => new Promise((resolve) => (answer = resolve)));
  const id = await intray.whileBusy(async () => {
    const run = await intray.run("support");
    await expect.poll(() => answer).toBeDefined();
    intray.stored("update threads set fence = fence + 1");
    intray.model.script(say("From the second worker."));
    answer(say("From the first worker."));
    return run.id;
  });
  expect((await intray.show(id)).status).toBe("running");
  await intray.advance("40s");
  expect(await intray.show(id)).toMatchObject({ status: "done", text: "From the second worker." });
});

test("a run that is claimed just as a stop begins goes back in the queue, and is not begun", async () => {
  const { store, configWith, newRun } = await openBareStore();
  const { id, createdAt } = await newRun();
  const write = async (work) => {
    const result = await store.write(work);
    if (result?.[0]?.runId === id) await worker.drain();
    return result;
  };
  const worker = new Worker({
    store: { db: store.db, write },
    clock: { now: () => createdAt },
    config: configWith,
  });
  await worker.pass();
  expect(worker.isIdle).toBe(true);
  expect(await store.write(claimRun)).toMatchObject({ runId: id, fence: 2 });
});

test("a flood of runs that end as fast as they are claimed does not keep a worker from renewing its leases", async () => {
  const { store, configWith, newRun } = await openBareStore();
  const { createdAt } = await newRun();
  for (let count = 0; count < 20; count++) await newRun();
  const deps = {
    // It lets nothing be written for a run, so each is over at once.
    store: { db: store.db, write: (work) => (worker.isIdle ? store.write(work) : Promise.resolve()) },
    clock: { now: () => createdAt, elapsed: () => 0 },
    config: () => ({ ...configWith(), limits: { concurrency: 4 } }),
    log: { error() {} },
  };
  const worker = new Worker(deps, undefined, () => {});
  // Leases are renewed, and cancels noticed, between one pass and the next.
  await worker.pass();
  await worker.drain();
  expect(
    await store.db.selectFrom("runs").select("id").where("status", "=", "queued").execute(),
  ).toHaveLength(17);
});

test("tracing variables send nothing anywhere", async () => {
  process.env.LANGSMITH_TRACING = "true";
  const intray = await startIntray();
  expect((await intray.run("support")).status).toBe("done");
  expect(process.env.LANGSMITH_TRACING).toBeUndefined();
});
