// `npm run chaos`. The seed fixes the choices; the moments at which they land are the real clock's.
import { expect, test } from "vitest";
import { runChaos } from "./run.ts";
import { formatSummary } from "./summary.ts";

function wholeNumber(name, usual) {
  const text = process.env[name] || String(usual);
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${name} takes a whole number above zero, not "${text}"`);
  return Number(text);
}

test("the promises hold under chaos", async () => {
  const ledger = process.env.CHAOS_LEDGER || "on";
  if (!["on", "off"].includes(ledger)) throw new Error(`CHAOS_LEDGER is on or off, not "${ledger}"`);
  const settings = {
    seed: wholeNumber("CHAOS_SEED", 1 + (Date.now() % 1_000_000)),
    kills: wholeNumber("CHAOS_KILLS", 1000),
    replicas: wholeNumber("CHAOS_REPLICAS", 1),
    ledger,
  };
  console.log(`Seed ${settings.seed}`);
  const onKill = (done) => done % 100 === 0 && console.log(`${done} of ${settings.kills} kills`);
  const summary = await runChaos({ ...settings, onKill });
  console.log(formatSummary(summary));
  expect(summary.violations.length, "violations").toBe(0);
});
