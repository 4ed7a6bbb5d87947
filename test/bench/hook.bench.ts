// What `intray hook` adds to a bare start of Node, for a read that is asked, claimed and allowed.
import { execFile } from "node:child_process";
import { expect, test } from "vitest";
import { percentile } from "../../src/lib/collections.ts";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";
import { MAIN } from "../support/process.ts";

const ROUNDS = 30;
const SAY_CPU =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.cpuUsage())))';

function measure(args, env, input) {
  const began = performance.now();
  return new Promise((resolve, reject) => {
    const child = execFile(
      process.execPath,
      ["--import", SAY_CPU, ...args],
      { env },
      (error, stdout, stderr) => {
        if (error) return reject(error);
        const { user, system } = JSON.parse(stderr);
        resolve({ stdout, wallMs: performance.now() - began, cpuMs: (user + system) / 1000 });
      },
    );
    child.stdin.end(input);
  });
}

test("a hook beside a bare start of Node, in interleaved rounds", async () => {
  const intray = await startWithClient({ interruptOn: { "client:Read": false } });
  const env = { INTRAY_URL: intray.service().url, INTRAY_CLIENT_TOKEN: CLIENT_TOKEN };
  const event = {
    hook_event_name: "PreToolUse",
    session_id: "bench",
    tool_name: "Read",
    tool_input: { file_path: "/a" },
  };
  const samples = { node: [], hook: [] };
  for (let round = 0; round < ROUNDS; round++) {
    samples.node.push(await measure(["-e", ""], env));
    samples.hook.push(
      await measure(
        [MAIN, "hook", "claude-code"],
        env,
        JSON.stringify({ ...event, tool_use_id: `${round}` }),
      ),
    );
  }
  expect(samples.hook.filter(({ stdout }) => !stdout.includes('"allow"'))).toEqual([]);
  const median = (side, name) =>
    Math.round(
      percentile(
        samples[side].map((sample) => sample[name]),
        0.5,
      ),
    );
  const rows = ["wallMs", "cpuMs"].map((name) => {
    const [node, hook] = [median("node", name), median("hook", name)];
    return { name, node, hook, added: hook - node };
  });
  console.table(rows);
});
