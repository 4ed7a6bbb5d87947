// The CPU time of each parser on its worst inputs. FUZZ=<pattern> picks targets by name.
import { createContext, runInContext } from "node:vm";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { framed, inputsFor, TARGETS, type Target } from "../fuzz/targets.ts";

const BOUND_MS = 250;
const SEEDED = 600;
// Every shape is tried short, where quadratic time already begins to show, and the slowest go on to the largest.
const TRIAL_SIZE = 2000;
const FINALISTS = 3;

interface Shape {
  label: string;
  at(size: number): string;
}

const boundOf = (target: Target): number => target.boundMs ?? BOUND_MS;

function shapesOf({ tokens, frames }: Target): Shape[] {
  const fill = (unit: string, size: number) => unit.repeat(Math.floor(size / Buffer.byteLength(unit)));
  const pairs = tokens.flatMap((first, at) => tokens.slice(at + 1).map((second) => [first, second] as const));
  return frames.flatMap((frame, index) => {
    const shape = (label: string, body: (size: number) => string): Shape => ({
      label: JSON.stringify(framed(frame, label)),
      at: (size) => framed(frame, body(size - frame.length)),
    });
    const repeated = [...tokens, ...pairs.map((pair) => pair.join(""))].map((unit) =>
      shape(`(${unit})*`, (size) => fill(unit, size)),
    );
    if (index > 0) return repeated;
    return [
      ...repeated,
      // Nesting that is closed late, or never.
      ...pairs.map(([a, b]) => shape(`(${a})*(${b})*`, (size) => fill(a, size / 2) + fill(b, size / 2))),
      // Many paragraphs, each short enough to pass a limit on one.
      ...pairs.map(([a, b]) =>
        shape(`((${a}${b})*¶)*`, (size) => fill(`${fill(a + b, Math.min(size - 2, 900))}\n\n`, size)),
      ),
    ];
  });
}

function cpuMs(target: Target, input: string): number {
  const [before, start] = [process.cpuUsage(), performance.now()];
  const check = target.run(input);
  const { user, system } = process.cpuUsage(before);
  // The process's time includes the collector's threads, and the clock's includes other programs.
  const ms = Math.min((user + system) / 1000, performance.now() - start);
  try {
    check();
  } catch (cause) {
    throw new Error(`The invariant fails for ${JSON.stringify(input.slice(0, 300))}`, { cause });
  }
  return ms;
}

const context = createContext();

/** Only a script's timeout can stop a regular expression. */
function cpuMsOrGiveUp(target: Target, input: string): number {
  try {
    context.measure = () => cpuMs(target, input);
    return runInContext("measure()", context, { timeout: 5000 + boundOf(target) });
  } catch (error) {
    if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return Infinity;
    throw error;
  }
}

const rows: object[] = [];
afterAll(() => console.table(rows));

const chosen = TARGETS.filter(({ name }) => new RegExp(process.env.FUZZ ?? "").test(name));

test.for(chosen)("$name", (target) => {
  const slowestFirst = (shapes: Shape[], measure: (shape: Shape) => number) =>
    shapes.map((shape) => ({ ...shape, ms: measure(shape) })).sort((a, b) => b.ms - a.ms);
  const seeded = fc
    .sample(inputsFor(target, 60), { seed: 2, numRuns: SEEDED })
    .map((input): Shape => ({ label: JSON.stringify(input), at: () => input }));
  const hopeless: string[] = [];
  const trial = ({ at, label }: Shape) => {
    const ms = cpuMsOrGiveUp(target, at(target.trialSize ?? TRIAL_SIZE));
    if (ms > boundOf(target) && hopeless.push(label) > 3)
      throw new Error(`Slow even when short: ${hopeless.join(", ")}`);
    return ms;
  };
  const trials = slowestFirst([...seeded, ...shapesOf(target)], trial);
  const worstAt = (shares: number[]) => (shape: Shape) =>
    Math.max(...shares.map((share) => cpuMsOrGiveUp(target, shape.at(target.largest / share))));
  // Each token alone goes on too: what is cheap when short can be dear in bulk.
  const alone = shapesOf(target).slice(0, target.tokens.length);
  const second = slowestFirst([...trials.slice(0, 5 * FINALISTS), ...alone], worstAt([20]));
  // The largest input may be refused at once, and a smaller one read slowly.
  const finals = slowestFirst(second.slice(0, FINALISTS), worstAt([1, 3, 9, 20, 50]));
  rows.push({
    target: target.name,
    largest: target.largest,
    inputs: trials.length,
    "bound, ms": boundOf(target),
    "slowest, ms": Math.round(finals[0]?.ms ?? 0),
    on: finals[0]?.label.slice(0, 50),
  });
  const slow = finals
    .filter(({ ms }) => ms > boundOf(target))
    .map(({ label, ms }) => `${label} ${Math.round(ms)} ms`);
  expect(slow, slow.join(", ")).toHaveLength(0);
});
