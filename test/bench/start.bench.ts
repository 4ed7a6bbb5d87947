// How long the service takes to start, and how long the short commands take. Each is a process, so no event loop is watched.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { percentile } from "../../src/lib/collections.ts";
import { loadedWith } from "../support/built-imports.ts";
import { makeHome } from "../support/home.ts";
import { MAIN } from "../support/process.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 11);

/** Prints each side's median, and its ratio to the first side's. */
function report(unit, samples) {
  const medians = Object.entries(samples).map(([side, own]) => [side, percentile(own, 0.5)]);
  const rows = medians.map(([side, median]) => ({
    side,
    [unit]: Math.round(median),
    ratio: Number((median / medians[0][1]).toFixed(2)),
  }));
  console.table(rows);
  return rows;
}

/** Resolves once the process has printed something, as the service does when it listens. */
async function start(args) {
  const began = performance.now();
  const child = spawn(process.execPath, args, { env: {} });
  const exited = once(child, "exit");
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  onTestFinished(kill);
  await Promise.race([once(child.stdout, "data"), exited]);
  expect(child.exitCode).toBeNull();
  return { ms: performance.now() - began, pid: child.pid, kill };
}

const serving = (home) => [MAIN, "serve", "--home", home.root, "--listen", "0"];

const importing = (names) => [
  "--input-type=module",
  "-e",
  `${names.map((name) => `import "${name}";`).join("")} console.log(); setInterval(() => {}, 1e6);`,
];

/** The build joins some libraries into Intray's own files. The last side leaves those out, to show how much that gains. */
function serviceAndImports() {
  const home = makeHome({ ".mcp.json": { mcpServers: { files: { command: "none", disabled: true } } } });
  // Read from the build, so that the list has just the libraries that `intray serve` imports.
  const { libraries, joined } = loadedWith("program", "serve");
  return Object.entries({
    imports: importing([...libraries, ...joined]),
    intray: serving(home),
    "imports, less the joined": importing(libraries),
  });
}

test("the start, beside a process that only imports the same libraries, in interleaved rounds", async () => {
  const sides = serviceAndImports();
  const samples = Object.fromEntries(sides.map(([side]) => [side, []]));
  for (let round = 0; round < ROUNDS; round++)
    for (const [side, args] of sides) {
      const { ms, kill } = await start(args);
      samples[side].push(ms);
      await kill();
    }
  report("ms", samples);
});

test("the memory of each after 12 idle seconds", async () => {
  const started = await Promise.all(
    serviceAndImports().map(async ([side, args]) => [side, (await start(args)).pid]),
  );
  await sleep(12_000);
  const rssMb = (pid) => readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1] / 1024;
  const [, intray] = report("rssMb", Object.fromEntries(started.map(([side, pid]) => [side, [rssMb(pid)]])));
  expect(intray.ratio).toBeLessThanOrEqual(1.3);
});

test("short commands, beside a bare start of Node, in interleaved rounds", async () => {
  const home = makeHome();
  await start(serving(home));
  const node = (...args) => promisify(execFile)(process.execPath, args, { env: { INTRAY_HOME: home.root } });
  const samples = {};
  const time = async (side, ...args) => {
    const began = performance.now();
    await node(...args);
    samples[side] = [...(samples[side] ?? []), performance.now() - began];
  };
  // Until the run has settled, the service takes the processor from whatever is timed.
  const noteThatWaits = async () =>
    JSON.parse((await node(MAIN, "run", "note", "Hi", "--wait", "--json")).stdout);
  for (let round = 0; round < ROUNDS; round++) {
    const { id, actionIds } = await noteThatWaits();
    await time("node", "-e", "");
    for (const words of [["--help"], ["status"], ["inbox"], ["show", id], ["approve", actionIds[0]]])
      await time(words[0], MAIN, ...words);
    // The run that was approved ends meanwhile.
    await noteThatWaits();
    await time("run", MAIN, "run", "note", "Hi");
  }
  report("ms", samples);
});
