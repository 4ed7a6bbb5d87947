import { sql } from "kysely";
import { expect, test } from "vitest";
import { RunContext } from "../../src/agent/run-context.ts";
import { claimRun } from "../../src/runs/queue.ts";
import { getRun } from "../../src/runs/runs.ts";
import { openBareStore } from "../support/bare-store.ts";

test("a run is kept to its owner by a private read, though an earlier read's attempt was lost with its commit", async () => {
  const { store, newRun } = await openBareStore();
  const run = await newRun();
  const deps = { store, clock: { elapsed: () => 0 }, toolbox: { forRun() {} } };
  const ctx = new RunContext(deps, await store.write(claimRun), run);
  const ends = await Promise.allSettled([
    ctx.keepToOwner(),
    // A read beside it is recorded, and sees the mark before it is committed.
    ctx.record(async () => {}),
    store.write(({ db }) => sql`rollback`.execute(db)),
  ]);
  expect(ends.map(({ status }) => status)).toEqual(Array(3).fill("rejected"));
  await ctx.keepToOwner();
  expect(await getRun(store.db, run.id)).toMatchObject({ ownerOnly: 1 });
});
