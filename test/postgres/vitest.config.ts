// The suites that use a store, on PostgreSQL, and those that only make sense there.
import { defineConfig } from "vitest/config";
import tests from "../../vitest.config.ts";

const SUITES =
  "agent,apis,attention,builtins,chat,clients,gate,health,http,intake,mail,memory,people,postgres,runs,schedules,storage,supervision,talking,teams,worktree";

export default defineConfig({
  test: {
    ...tests.test,
    include: [`test/{${SUITES}}/*.test.ts`],
    exclude: ["test/storage/sqlite.test.ts", "test/health/parts.test.ts"],
    globalSetup: [...tests.test.globalSetup, "test/postgres/cluster.ts"],
    testTimeout: 120_000,
  },
});
