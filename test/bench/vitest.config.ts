import { defineConfig } from "vitest/config";
import tests from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...tests.test,
    include: ["test/bench/*.bench.ts"],
    maxWorkers: 1,
    env: { ON_DISK: "1" },
    testTimeout: 30 * 60_000,
  },
});
