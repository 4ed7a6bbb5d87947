import { expect, onTestFinished, test, vi } from "vitest";
import { atOnce, inSlices } from "../../src/lib/slices.ts";

/** Each of its steps takes `ms` on the machine's stopwatch, and notes how often the event loop has turned. */
async function workOf(steps, ms) {
  let [now, turns] = [performance.now(), 0];
  const stopwatch = vi.spyOn(performance, "now").mockImplementation(() => now);
  const turn = () => {
    turns++;
    next = setImmediate(turn);
  };
  await new Promise(setImmediate);
  let next = setImmediate(turn);
  onTestFinished(() => {
    clearImmediate(next);
    stopwatch.mockRestore();
  });
  return (function* () {
    const seen = [];
    for (let step = 0; step < steps; step++) {
      now += ms;
      seen.push(turns);
      yield;
    }
    return seen;
  })();
}

test("long work lets the event loop turn after each slice", async () => {
  expect(await inSlices(await workOf(7, 10))).toEqual([0, 0, 0, 1, 1, 1, 2]);
});

test("short work does not wait", async () => {
  expect(await inSlices(await workOf(3, 1))).toEqual([0, 0, 0]);
});

test("a command does it all at once", async () => {
  expect(atOnce(await workOf(3, 100))).toEqual([0, 0, 0]);
});
