// When a silence is put down to a change.
import { expect, test } from "vitest";
import { changeThatSilenced, remembered } from "../../src/policy/gone-silent.ts";

/** One letter for each run: `r` reported and `s` was silent. A capital is the first run after a change. */
function warningsIn(runs) {
  let earlier = [];
  return [...runs].flatMap((letter, index) => {
    const latest = { isSilent: /s/i.test(letter), change: /[RS]/.test(letter) ? "skillHash" : undefined };
    const change = changeThatSilenced(earlier, latest);
    earlier = remembered([...earlier, latest]);
    return change ? [index + 1] : [];
  });
}

test.each([
  ["five reports, a change, and silence", "rrrrrSsss", [6]],
  ["silence in the third run after the change", "rrrrrRrs", [8]],
  ["silence long after the change", "rrrrrRrrs", []],
  ["silence with no change", "rrrrrrrss", []],
  ["too few reports before the change", "rrrrRrs", []],
  ["a skill that is silent at times", "rsrrrrrrrrS", []],
  ["a second change that mends nothing", "rrrrrSsSs", [6]],
  ["a second silence, twenty reports after the first", `rrrrrSR${"r".repeat(19)}S`, [6, 27]],
])("%s", (_, runs, expected) => {
  expect(warningsIn(runs)).toEqual(expected);
});
