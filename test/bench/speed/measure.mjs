// One measure of one side, in a process of its own: node --expose-gc measure.mjs <side> <measure>
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { script } from "./scripted.mjs";

const [side, measure] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "intray-bench-"));
const agent = await (await import(side === "intray" ? "./intray.mjs" : "./baseline.mjs")).open(folder, side);

async function timed(runs, together) {
  const start = performance.now();
  for (let run = 0; run < runs; run++) await agent.run(together);
  return performance.now() - start;
}

async function heapAfter(runs) {
  await timed(runs / 20, 20);
  globalThis.gc();
  return process.memoryUsage().heapUsed / 1e6;
}

const MEASURES = {
  async short() {
    await timed(25);
    const stalls = monitorEventLoopDelay();
    stalls.enable();
    return {
      runsPerSecond: 80_000 / (await timed(80)),
      eightAtOnce: 80_000 / (await timed(10, 8)),
      longestStallMs: stalls.max / 1e6,
    };
  },
  async long() {
    script.calls = 200;
    return { msPerStep: (await timed(1)) / 200 };
  },
  async memory() {
    script.calls = 1;
    const ended = [await heapAfter(2000), await heapAfter(8000), await heapAfter(10_000)];
    Object.assign(script, { name: "shop__refund", args: { order: "A-1", amount: 1 } });
    return { ended, waiting: [await heapAfter(200), await heapAfter(2000)] };
  },
};

const figures = await MEASURES[measure]();
const bytes = await agent.close();
rmSync(folder, { recursive: true });
console.log(JSON.stringify({ ...figures, bytes }));
process.exit();
