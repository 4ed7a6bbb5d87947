// Whatever a client and its people do, in whatever order, the promises hold. `ASKS_CASES=200` tries more.
import fc from "fast-check";
import { expect, test } from "vitest";
import { HOUR } from "../../src/lib/clock.ts";
import { newsOf, POLICIES, TOOLS } from "./ask-model.ts";
import { startPlayer } from "./ask-player.ts";

const step = (kind, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), ...fields }),
});
const mostly = (usual, ...rare) => fc.constantFrom(...usual, ...usual, ...usual, ...rare);
const amount = fc.constantFrom(50, 500, 900);
const session = fc.constantFrom(undefined, "a", "b");
const note = fc.constantFrom("plain", "退款 <@U_LEAD>", "a\u0000b", "\ud800", " 007 ", null, [{ deep: 0.1 }]);
const attempts = fc.array(fc.constantFrom(undefined, "x", "y"), { minLength: 1, maxLength: 3 });
/** Which ask or card. One that `isApt` is one that the step makes sense for; any other may be long closed. */
const target = { place: mostly([0], 1, 2, 3), isApt: mostly([true], false) };
const STEP = fc.oneof(
  step("ask", 10, { tool: mostly(["pay"], ...TOOLS, "look"), amount, note, session }),
  step("repeat", 1, target),
  step("decide", 16, {
    ...target,
    person: mostly(["lead", "ops"], "guest"),
    type: mostly(["approve", "approve", "edit"], "reject"),
    amount,
  }),
  step("claim", 10, { ...target, attempts }),
  step("outcome", 4, { ...target, ok: fc.boolean() }),
  step("withdraw", 1, target),
  step("intrude", 1, target),
  step("letter", 3, { isSilent: fc.boolean(), failed: mostly([false], true), session }),
  step("cancel", 1, target),
  step("rules", 5, { policy: mostly(["two"], ...Object.keys(POLICIES), "ops") }),
  step("pause", 3, { isPaused: mostly([false], true) }),
  step("wait", 4, { time: fc.constantFrom("5m", "31m", "61m", "61m", "3h") }),
  step("restart", 1, { downMs: fc.constantFrom(0, 5 * HOUR) }),
);

/** Chance seldom brings these together in a few cases: an edit, one yes too few, the second, and a pause. */
const apt = { place: 0, isApt: true };
const BY_TWO = [
  { kind: "rules", policy: "two" },
  { kind: "ask", tool: "pay", amount: 500, note: "plain" },
  { kind: "decide", ...apt, person: "lead", type: "edit", amount: 900 },
  { kind: "claim", ...apt, attempts: ["x"] },
  { kind: "decide", ...apt, person: "ops", type: "approve" },
  { kind: "pause", isPaused: true },
  { kind: "claim", ...apt, attempts: ["x"] },
  { kind: "pause", isPaused: false },
  { kind: "claim", ...apt, attempts: ["x", "x", "y", undefined] },
];

/** The usual few cases have to meet each of these, or they show too little. */
const WANTED = [
  "a claim of an edit",
  "a claim that needed two",
  "a claim sent again",
  "an offer taken back",
  "a late outcome",
  "changed",
  "lapsed",
];

function checkEndings({ asks, letters, runs, actions }, saw) {
  expect(
    runs.filter(({ endedAt }) => !endedAt),
    "runs that never end",
  ).toEqual([]);
  const numbers = runs.flatMap(({ calls }) => calls.map(({ args }) => args.number));
  expect(
    numbers.toSorted((a, b) => a - b),
    "each ask is in one run",
  ).toEqual([...asks.keys()]);
  for (const { id, calls, letterId } of runs) {
    const own = calls.map(({ args }) => asks[args.number]);
    expect(new Set(own.map(({ session, key }) => session ?? key)).size, "sessions in a run").toBeLessThan(2);
    for (const news of own.flatMap((ask) => newsOf(ask) ?? [])) {
      expect(letterId, `the letter of ${id}, in which something ${news}`).toBeTruthy();
      saw(news);
    }
  }
  for (const { kept, text, isSilent, failed } of letters) {
    if (!isSilent) expect(kept.headline).toContain(text);
    if (failed) expect(kept).toMatchObject({ status: "failed" });
  }
  expect(
    actions.filter(({ status, toldAt }) => status === "expired" && !toldAt),
    "expired unseen",
  ).toEqual([]);
}

test("an approval is claimed once, as approved, and every run ends with its news told", {
  timeout: 3_600_000,
}, async () => {
  const seen = {};
  const saw = (what) => {
    seen[what] = (seen[what] ?? 0) + 1;
  };
  const property = fc.asyncProperty(fc.array(STEP, { minLength: 50, maxLength: 60 }), async (steps) => {
    const player = await startPlayer(saw);
    try {
      for (const [index, step] of steps.entries())
        await player.take(step).catch((cause) => {
          throw new Error(`At step ${index}, ${JSON.stringify(step)}: ${cause.message}`, { cause });
        });
      checkEndings(await player.finish(), saw);
    } finally {
      await player.stop();
    }
  });
  const { ASKS_SEED = 1, ASKS_CASES } = process.env;
  await fc.assert(property, {
    seed: Number(ASKS_SEED),
    numRuns: Number(ASKS_CASES ?? 7),
    endOnFailure: true,
    unbiased: true,
    examples: [[BY_TWO]],
  });
  if (ASKS_CASES) console.log(seen);
  expect(WANTED.filter((what) => !seen[what])).toEqual([]);
});
