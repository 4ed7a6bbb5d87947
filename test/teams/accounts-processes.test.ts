import { expect, test } from "vitest";
import { Secrets } from "../../src/lib/secrets.ts";
import { AccountPool, IDLE_MS, MOST_AT_ONCE } from "../../src/tools/mcp/account-pool.ts";
import { readMcpFile } from "../../src/tools/mcp/config-file.ts";
import { fakeClock } from "../support/clock.ts";
import { crmProgram, signIn, tokenOf } from "../support/crm.ts";
import { makeHome } from "../support/home.ts";
import { startWithCrm } from "./crm-team.ts";

test("a person's process starts when a run needs it, serves their next run, and stops when idle or signed out", async () => {
  const crm = crmProgram();
  const intray = await startWithCrm(crm);
  await signIn(intray, "amy");
  expect(crm.running()).toEqual([]);
  await intray.run("deals", "", "amy");
  await intray.advance("4m");
  await intray.run("deals", "", "amy");
  await intray.advance("4m");
  expect(crm.running()).toMatchObject([{ started: tokenOf("amy") }]);
  expect(new Set(crm.calls().map(({ pid }) => pid)).size).toBe(1);
  await intray.advance("1m");
  expect(crm.running()).toEqual([]);

  expect((await intray.run("deals", "", "amy")).status).toBe("done");
  await intray.request("DELETE", "/credentials?person=amy&server=crm");
  await intray.settle();
  expect(crm.running()).toEqual([]);
});

test("at the cap the longest idle one makes room, none is stopped during a call, and the next waits while all are busy", async () => {
  const clock = fakeClock(0);
  const pool = new AccountPool(clock);
  const [alive, finish] = [new Set(), new Map()];
  const use = (id) =>
    pool.use(
      { server: "crm", launch: {}, accountId: id },
      () => alive.add(id) && { server: { offer: { tools: [] } }, stop: async () => void alive.delete(id) },
      () => new Promise((resolve) => finish.set(id, resolve)),
    );
  const ids = Array.from({ length: MOST_AT_ONCE }, (_, id) => id);
  const uses = [...ids, "late"].map(use);
  await new Promise(setImmediate);
  pool.keepOnly(({ accountId }) => accountId !== 0);
  clock.set(2 * IDLE_MS);
  await new Promise(setImmediate);
  expect([...alive]).toEqual(ids);

  finish.get(0)();
  await expect.poll(() => [...alive]).toEqual([...ids.slice(1), "late"]);
  for (const id of [7, 3]) finish.get(id)();
  await Promise.all([uses[7], uses[3]]);
  void use("later");
  await expect.poll(() => alive.has("later")).toBe(true);
  expect([alive.size, alive.has(7), alive.has(3)]).toEqual([MOST_AT_ONCE, false, true]);
});

const VALUE = `\${person.KEY}`;
const env = { KEY: VALUE };

test.each([
  [{ command: "crm", perPerson: true, env, args: [VALUE] }, "args", "works only in env and headers"],
  [{ perPerson: true, url: `https://crm.example.com/${VALUE}` }, "url", "works only in env and headers"],
  [{ command: "crm", env }, "env", 'needs "perPerson": true'],
  [{ command: "crm", env: { A: VALUE, B: `\${person.B:-shared}` }, perPerson: true }, "env", "no default"],
  [{ command: "crm", perPerson: true }, "perPerson", "Say in env what each person has to give"],
  [
    { url: "https://crm.example.com", headers: { Authorization: "Bearer shared" }, perPerson: true },
    "perPerson",
    "Everyone would share",
  ],
  [{ url: "https://crm.example.com", per_person: true }, "per_person", 'Did you mean "perPerson"'],
])("%j is an error that names its line", (crm, key, cause) => {
  const home = makeHome({ ".mcp.json": { mcpServers: { crm } } });
  const [{ launch, problems }] = readMcpFile(home.paths, {}, new Secrets());
  const line =
    home
      .read(".mcp.json")
      .split("\n")
      .findIndex((text) => text.includes(`"${key}"`)) + 1;
  expect(launch).toBeUndefined();
  expect(problems).toMatchObject([{ level: "error", line, message: expect.stringContaining(cause) }]);
});
