// `npm run test:agents`: installs the real agents, then runs the suite in a network that has only loopback.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** Stated in docs/coding-agents.md and docs/testing.md too. */
const VERSIONS = { "@anthropic-ai/claude-code": "2.1.358", "@openai/codex": "0.177.3" };
const ONLY_LOOPBACK = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"];

function isInstalled(folder) {
  return Object.entries(VERSIONS).every(([name, version]) => {
    const manifest = join(folder, "node_modules", name, "package.json");
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version;
  });
}

function install(folder) {
  const name = "intray-test-agents";
  const manifest = join(folder, "package.json");
  if (existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).name !== name) {
    throw new Error(`${folder} holds another package. Set AGENTS_FOLDER to an empty folder.`);
  }
  mkdirSync(folder, { recursive: true });
  // Claude Code's install script puts the program for this platform in its place.
  const allowScripts = { "@anthropic-ai/claude-code": true };
  writeFileSync(manifest, JSON.stringify({ name, private: true, dependencies: VERSIONS, allowScripts }));
  execFileSync("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund"], { stdio: "inherit" });
}

/** What goes before a command to cut it off from the network. Nothing, on a machine that cannot. */
function confinement() {
  if (spawnSync(ONLY_LOOPBACK[0], [...ONLY_LOOPBACK.slice(1), "true"]).status === 0) return ONLY_LOOPBACK;
  console.warn(
    "bubblewrap cannot make a network namespace here. Only their own settings keep the agents on loopback.",
  );
  return [];
}

const kept = process.env.AGENTS_FOLDER;
const folder = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), "intray-agents-"));
// Ctrl-C reaches the tests too. This process outlives them, to clear the folder away.
process.on("SIGINT", () => {});
try {
  if (!isInstalled(folder)) install(folder);
  const vitest = ["node_modules/.bin/vitest", "run", "--config", "test/agents/vitest.config.ts"];
  const [program, ...args] = [...confinement(), ...vitest, ...process.argv.slice(2)];
  const env = { ...process.env, AGENTS_FOLDER: folder };
  process.exitCode = spawnSync(program, args, { stdio: "inherit", env }).status ?? 1;
} finally {
  if (!kept) rmSync(folder, { recursive: true, force: true });
}
