// The whole service in this process, on a clock that the test moves.
import Database from "better-sqlite3";
import { expect, onTestFinished } from "vitest";
import { parseDuration } from "../../src/lib/duration.ts";
import { startService } from "../../src/service/index.ts";
import { apiClient } from "./api.ts";
import { fakeClock } from "./clock.ts";
import { makeDatabase, query } from "./postgres.ts";
import { makeWorld } from "./world.ts";

/** A Monday, 10:00 in Berlin: the digest has gone, and the whole day's budget is there. */
export const MONDAY = "2026-06-01T10:00:00+02:00";

export async function startIntray({ at = MONDAY, ...options } = {}) {
  const clock = fakeClock(at);
  return serve(await makeWorld({ ...options, now: clock.now }), clock);
}

export async function serve(world, clock = fakeClock(MONDAY)) {
  const logs = [];
  let service;
  let isBusyOnPurpose = false;

  async function settle() {
    for (let turn = 0; !isBusyOnPurpose && service && (!service.isIdle() || clock.hasDueTimer()); turn++) {
      // After a while it is waiting for another process, which needs the core more than this loop does.
      await new Promise(turn < 20 ? setImmediate : setTimeout);
    }
  }
  const intray = {
    ...world,
    ...apiClient(() => service.url, settle),
    clock,
    logs,
    /** For what a person does in chat: resolves once the service has done all that follows from it. */
    async after(act) {
      const result = await act;
      await settle();
      return result;
    },
    settle,
    service: () => service,
    /** Reads the database, or changes it, behind the service's back. */
    stored(statement) {
      if (world.env.INTRAY_DATABASE_URL) return query(world.env.INTRAY_DATABASE_URL, statement);
      const database = new Database(world.home.database);
      const prepared = database.prepare(statement);
      const rows = prepared.reader ? prepared.all() : prepared.run();
      database.close();
      return rows;
    },
    async start() {
      const logTo = { write: (line) => logs.push(JSON.parse(line)) };
      service = await startService({ home: world.home.paths, env: world.env, clock, logTo });
      await service.ready;
      await settle();
    },
    async stop() {
      await service?.stop();
      service = undefined;
    },
    /** Points the next start at an empty PostgreSQL database. */
    async useNewDatabase() {
      world.env.INTRAY_DATABASE_URL = await makeDatabase();
      // What was made last is cleared away first, and the service must not outlive its database.
      onTestFinished(intray.stop);
    },
    /** Stopped until `time`, if one is given. */
    async restart(time) {
      await intray.stop();
      if (time) clock.set(time);
      await intray.start();
    },
    async reconfigure(changes) {
      world.configure(changes);
      const problems = await service.reload();
      await settle();
      return problems;
    },
    /** Lives through the time, stopping at every timer on the way. Takes a duration or a date. */
    async advance(to) {
      const end = parseDuration(to) === undefined ? new Date(to).getTime() : clock.now() + parseDuration(to);
      await settle();
      while (clock.now() < end) {
        clock.set(Math.max(clock.now(), Math.min(clock.nextTimer(), end)));
        await settle();
      }
    },
    /** For as long as `work` takes, nothing waits for the service to be idle: a tool or model is being held. */
    async whileBusy(work) {
      isBusyOnPurpose = true;
      try {
        return await work();
      } finally {
        isBusyOnPurpose = false;
        await settle();
      }
    },
  };
  onTestFinished(async () => {
    await intray.stop();
    expect(logs.filter((line) => line.err).slice(0, 3)).toEqual([]);
  });
  await intray.start();
  return intray;
}
