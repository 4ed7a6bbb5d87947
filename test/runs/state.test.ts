import { expect, test } from "vitest";
import { findCall, moveCall, recordTurn } from "../../src/runs/ledger.ts";
import { getRun } from "../../src/runs/runs.ts";
import * as state from "../../src/runs/state.ts";
import { openBareStore } from "../support/bare-store.ts";

const pause = (wait) => (tx, run) => state.pauseRun(tx, run, { reason: "Why", ...wait });
const TRANSITIONS = {
  start: (tx, { id }) => state.markRunning(tx, id),
  wait: pause({ waitsFor: "decision" }),
  backOff: pause({ waitsFor: "retry", until: 1 }),
  meetCap: pause({ waitsFor: "daily-cap", until: 1 }),
  requestStop: (tx, { id }) => state.requestStop(tx, id, "cancelled", "Why"),
  wake: (tx, { id }) => state.wakeRun(tx, id),
  leaveCap: (tx, { id }) => state.leaveCap(tx, id),
  reopen: (tx, { id }) => state.reopenRun(tx, id),
  park: (tx, { id }) => state.markEnded(tx, id, { status: "parked" }),
  end: (tx, { id }) => state.markEnded(tx, id, { status: "done" }),
};

const WAY_TO = {
  queued: [],
  running: ["start"],
  waiting: ["start", "wait"],
  "at-cap": ["start", "meetCap"],
  parked: ["park"],
  ended: ["end"],
};

/** Takes a new run through these transitions, and returns it as it then is. */
async function runAfter({ store, newRun }, names) {
  let run = await newRun();
  for (const name of names) {
    await store.write((tx) => TRANSITIONS[name](tx, run));
    run = await getRun(store.db, run.id);
  }
  return run;
}

const NO = "illegal";

// biome-ignore format: a table
test.each([
  //               from: queued  running    waiting   at-cap    parked    ended
  ["start",       ["running", NO,        NO,       NO,       NO,       NO]],
  ["wait",        [NO,        "waiting", NO,       NO,       NO,       NO]],
  ["backOff",     [NO,        "queued",  NO,       NO,       NO,       NO]],
  ["meetCap",     [NO,        "at-cap",  NO,       NO,       NO,       NO]],
  ["requestStop", [NO,        "running", NO,       NO,       NO,       NO]],
  ["wake",        ["queued",  "running", "queued", "at-cap", "parked", "ended"]],
  ["leaveCap",    [NO,        NO,        NO,       "queued", NO,       NO]],
  ["reopen",      [NO,        NO,        NO,       NO,       "queued", NO]],
  ["park",        ["parked",  "parked",  "parked", "parked", NO,       NO]],
  ["end",         ["ended",   "ended",   "ended",  "ended",  NO,       NO]],
])("%s, from each state", async (name, expected) => {
  const bare = await openBareStore();
  const reached = [];
  for (const [from, way] of Object.entries(WAY_TO)) {
    const before = await runAfter(bare, way);
    expect(state.stateOf(before)).toBe(from);
    const error = await bare.store.write((tx) => TRANSITIONS[name](tx, before)).catch((thrown) => thrown);
    const after = await getRun(bare.store.db, before.id);
    if (error) expect([error.name, after]).toEqual(["IllegalTransition", before]);
    reached.push(error ? NO : state.stateOf(after));
  }
  expect(reached).toEqual(expected);
});

test.each([
  [["start", "wait"], { status: "waiting", waitsFor: "decision" }],
  [["start", "backOff"], { status: "queued", waitsFor: "retry", notBefore: 1, retries: 1 }],
  [["start", "meetCap"], { status: "parked", waitsFor: "daily-cap", notBefore: 1 }],
  [["start", "meetCap", "end"], { status: "done", waitsFor: null }],
  // A wake-up that comes while the run is being worked on is not lost, but does not lift a cap.
  [["start", "wake", "wait"], { status: "queued", waitsFor: null }],
  [["start", "wake", "backOff"], { status: "queued", waitsFor: null, notBefore: 0 }],
  [["start", "wake", "meetCap"], { status: "parked", waitsFor: "daily-cap" }],
])("after %j a run says what it waits for", async (names, expected) => {
  expect(await runAfter(await openBareStore(), names)).toMatchObject(expected);
});

test.each([
  ["asking", "started"],
  ["proposed", "cleared"],
  ["unknown", "done"],
  ["unmade", "cleared"],
  ...["done", "failed", "happened", "rejected", "answered", "invalid", "refused", "shadowed"].flatMap(
    (final) => [
      [final, "proposed"],
      [final, "cleared"],
    ],
  ),
])("the ledger refuses to move a call from %s to %s", async (from, to) => {
  const { store, newRun } = await openBareStore();
  const run = await newRun();
  const call = {
    tool: "mcp:shop:refund",
    proposedArgs: "{}",
    risk: "high",
    riskSource: "rule",
    effect: 1,
    openWorld: 0,
  };
  const turn = {
    source: "step",
    text: "",
    calls: [{ ...call, rule: null, standing: null, result: null, state: from }],
  };
  const [row] = await store.write((tx) => recordTurn(tx, run, 0, turn));
  await expect(store.write((tx) => moveCall(tx, row, from, { state: to }))).rejects.toThrow("cannot go");
  expect((await findCall(store.db, row)).state).toBe(from);
});
