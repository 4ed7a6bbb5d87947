// What each parser promises, on seeded inputs. How long it takes is for test/bench/fuzz.bench.ts.
import fc from "fast-check";
import { expect, test } from "vitest";
import { inputsFor, TARGETS } from "./targets.ts";

test.for(TARGETS)("$name keeps its invariant", (target) => {
  const property = fc.property(inputsFor(target, 16), (input) => target.run(input)());
  expect(() => fc.assert(property, { seed: 1, numRuns: 200, includeErrorInReport: true })).not.toThrow();
});
