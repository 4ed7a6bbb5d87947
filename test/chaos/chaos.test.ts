// A short `npm run chaos`.
import { expect, test } from "vitest";
import { runChaos } from "./run.ts";

// Time for the drain to give up and say what it was waiting for.
const timeout = 240_000;
const drainMs = 120_000;

test("a few kills break no promise", { timeout }, async () => {
  const { violations, counts } = await runChaos({ seed: 1, kills: 6, drainMs });
  expect(violations).toEqual([]);
  expect(counts.kills.all).toBe(6);
  expect(counts.kills["with an effect in flight"]).toBeGreaterThan(0);
  expect(counts.Actions["unknown outcomes"]).toBeGreaterThan(0);
});

test("with the ledger off, a repeated effect is reported", { timeout }, async () => {
  const { violations } = await runChaos({ seed: 1, kills: 1, ledger: "off", drainMs });
  expect(violations).toContainEqual(expect.stringMatching(/^effect repeated: /));
});
