// The built program, as a real process on the real clock.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { apiClient } from "./api.ts";
import { bundleIntray } from "./bundle.ts";
import { LOOPBACK_GUARD } from "./home.ts";

export const MAIN = fileURLToPath(new URL("../../dist/src/main.js", import.meta.url));

/** Inherits nothing, so that a developer's own keys never reach a test. */
function environment({ home, env }) {
  return {
    PATH: process.env.PATH,
    HOME: home.parent,
    INTRAY_HOME: home.root,
    NODE_OPTIONS: LOOPBACK_GUARD,
    ...env,
  };
}

/** A bundle of it starts in half the time. A world that is `unbundled` runs the very files that users do. */
const programFor = (world) => (world.unbundled ? [MAIN] : bundleIntray());

export async function cli(world, ...args) {
  const program = await programFor(world);
  return new Promise((resolve) => {
    execFile(process.execPath, [...program, ...args], { env: environment(world) }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr, json: () => JSON.parse(stdout) }),
    );
  });
}

export async function spawnIntray(world, listen = "127.0.0.1:0") {
  const child = spawn(process.execPath, [...(await programFor(world)), "serve", "--listen", listen], {
    env: environment(world),
    detached: true,
  });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  // To its whole process group, as a terminal sends it.
  const signal = async (name) => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, name);
    return (await exited)[0];
  };
  onTestFinished(() => signal("SIGKILL"));

  await expect.poll(() => output).toContain("/sign-in?pass=");
  const [link, url] = output.match(/(http:\/\/[\d.:]+)\/sign-in\S+/);
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
  return { ...apiClient(() => url), url, link, pid: child.pid, signal, output: () => output };
}
