// The figures in docs/speed.md that compare Intray with something else.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { percentile } from "../../src/lib/collections.ts";

const MEASURE = fileURLToPath(new URL("speed/measure.mjs", import.meta.url));
const SIDES = ["intray", "baseline", "delta"];
const RATIOS = ["runsPerSecond", "eightAtOnce", "msPerStep"];
const median = (rows, name) =>
  Number(
    percentile(
      rows.map((row) => row[name]),
      0.5,
    ).toFixed(1),
  );

async function measure(side, what) {
  const { stdout } = await promisify(execFile)(process.execPath, ["--expose-gc", MEASURE, side, what]);
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

test("beside LangChain's createAgent, in five interleaved rounds", async () => {
  const samples = [];
  for (let round = 0; round < 5; round++)
    for (const side of SIDES)
      samples.push({ side, ...(await measure(side, "short")), ...(await measure(side, "long")) });
  const rows = SIDES.map((side) => {
    const own = samples.filter((sample) => sample.side === side);
    const figures = [...RATIOS, "longestStallMs", "bytes"].map((name) => [name, median(own, name)]);
    return { side, ...Object.fromEntries(figures) };
  });
  console.table(rows);
  const [intray, ...others] = rows;
  const ratiosTo = (other) => RATIOS.map((name) => [name, Number((intray[name] / other[name]).toFixed(2))]);
  console.table(
    others.map((other) => ({ "Intray's over": other.side, ...Object.fromEntries(ratiosTo(other)) })),
  );
  expect(rows[0].bytes).toBeLessThan(Math.min(rows[1].bytes / 80, rows[2].bytes));
});

test("the heap after 2,000, 10,000 and 20,000 runs, and then with 200 and 2,200 that wait", async () => {
  const { ended, waiting } = await measure("intray", "memory");
  console.log({ ended, waiting });
  expect(waiting[1]).toBeLessThan(ended[0] * 1.2);
});
