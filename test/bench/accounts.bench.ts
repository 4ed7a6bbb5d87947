// The figures in docs/accounts.md. It takes over five minutes, since the real process stops idle servers on the real clock.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { IDLE_MS, MOST_AT_ONCE } from "../../src/tools/mcp/account-pool.ts";
import { addCrm, crmProgram, signIn } from "../support/crm.ts";
import { spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";
import { carried, SKILLS } from "../teams/crm-team.ts";

/** The resident memory of a process and of all its descendants. */
function megabytesOf(root) {
  const rows = execFileSync("ps", ["-eo", "pid=,ppid=,rss="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const below = (parent) =>
    rows.filter(([, ppid]) => ppid === parent).flatMap((row) => [row, ...below(row[0])]);
  const family = [...rows.filter(([pid]) => pid === root), ...below(root)];
  return Math.round(family.reduce((sum, [, , kilobytes]) => sum + kilobytes, 0) / 1024);
}

async function measure(count) {
  const names = Array.from({ length: count }, (_, index) => `p${index}`);
  const people = Object.fromEntries(names.map((name, index) => [name, { admin: index === 0 }]));
  const world = {
    ...(await makeWorld({ config: { people }, skills: { deals: SKILLS.deals } })),
    unbundled: true,
  };
  const crm = crmProgram();
  await addCrm({ ...world, shop: { entry: { command: "none", disabled: true } } }, crm.entry);
  const intray = await spawnIntray(world);
  for (const name of names) {
    await signIn(intray, name);
    const { id } = await intray.run("deals", "", name);
    await expect.poll(async () => (await intray.show(id)).status, { timeout: 60_000 }).toBe("done");
  }
  expect(carried(crm)).toEqual(names.map((name) => `list_deals ${name}`));
  const inUse = { processes: crm.running().length, megabytes: megabytesOf(intray.pid) };
  expect(inUse.processes).toBeLessThanOrEqual(MOST_AT_ONCE);
  await sleep(IDLE_MS + 15_000);
  expect(crm.running()).toEqual([]);
  return { people: count, ...inUse, idleMegabytes: megabytesOf(intray.pid) };
}

test("idle memory with 25 people and one stdio server is within 1.2 times that with one", {
  timeout: 900_000,
}, async () => {
  const [one, many] = await Promise.all([measure(1), measure(25)]);
  console.table([one, many]);
  expect(many.idleMegabytes / one.idleMegabytes).toBeLessThanOrEqual(1.2);
});
