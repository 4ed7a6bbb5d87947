// The real Claude Code and Codex. Run it with `npm run test:agents`, which installs them.
import { defineConfig } from "vitest/config";
import tests from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...tests.test,
    include: ["test/agents/*.test.ts"],
    exclude: [],
    testTimeout: 240_000,
    expect: { ...tests.test.expect, poll: { timeout: 90_000, interval: 50 } },
  },
});
