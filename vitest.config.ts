import { defineConfig } from "vitest/config";

/** They drive other programs, such as a browser, git or a mail server, play a whole team, or kill the real process. See `npm run test:system`. */
export const SYSTEM_SUITES = [
  "test/{chaos,clients,crashes,mail,sandbox,talking,teams,workflows,worktree}/*.test.ts",
  "test/page/{browser,live,ticks}.test.ts",
];

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/{agents,postgres}/**", ...SYSTEM_SUITES],
    globalSetup: ["test/support/scratch.ts", "test/support/build-shop.ts"],
    setupFiles: ["test/support/loopback-only.mjs"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    // Most of what a test allocates dies young, and collecting it less often saves a twentieth of the time.
    execArgv: ["--max-semi-space-size=64"],
    // Importing the SDKs afresh for each file would take longer than many files do.
    isolate: false,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 20 } },
  },
});
