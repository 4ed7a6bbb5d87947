// `intray ask` and `intray report` as real processes, on a machine that has no home of Intray's.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { bundleIntray } from "./bundle.ts";
import { LOOPBACK_GUARD, makeHome } from "./home.ts";

export const CLIENT_TOKEN = "the-nightly-client-token-for-tests";

/** Every card and letter comes at once, at any hour. */
export const NIGHTLY = {
  attention: { quiet: false, pingsPerDay: "unlimited", gap: 0 },
  clients: { nightly: { owner: "lead", token: CLIENT_TOKEN, deliver: "now" } },
};

export async function clientMachine(url, variables = {}) {
  const folder = join(realpathSync(makeHome().parent), "machine");
  mkdirSync(join(folder, "bin"), { recursive: true });
  const program = [process.execPath, ...(await bundleIntray())].map((word) => `'${word}'`).join(" ");
  const script = `#!/bin/sh\nNODE_OPTIONS='${LOOPBACK_GUARD}' exec ${program} "$@"\n`;
  writeFileSync(join(folder, "bin", "intray"), script, { mode: 0o755 });
  const env = {
    PATH: `${folder}/bin:${process.env.PATH}`,
    HOME: folder,
    INTRAY_URL: url,
    INTRAY_CLIENT_TOKEN: CLIENT_TOKEN,
    ...variables,
  };

  /** It has no terminal, as under cron. */
  function start([name, ...args], { input = "", env: more = {} } = {}) {
    const child = spawn(name, args, { cwd: folder, env: { ...env, ...more }, detached: true });
    const printed = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"])
      child[stream].setEncoding("utf8").on("data", (text) => (printed[stream] += text));
    child.stdin.on("error", () => {}).end(input);
    let hasEnded = false;
    const ended = once(child, "close").then(([code]) => {
      hasEnded = true;
      return { code, ...printed };
    });
    onTestFinished(() => void (hasEnded || process.kill(-child.pid, "SIGKILL")));
    return {
      ended,
      child,
      says: (text) => expect.poll(() => printed.stdout + printed.stderr).toContain(text),
    };
  }
  return {
    folder,
    start,
    ask: (...args) => start(["intray", "ask", ...args]),
    report: (input, ...args) => start(["intray", "report", ...args], { input }),
  };
}
