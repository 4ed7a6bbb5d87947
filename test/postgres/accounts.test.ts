import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { crmProgram, signIn } from "../support/crm.ts";
import { makeHome } from "../support/home.ts";
import { serve } from "../support/intray.ts";
import { carried, startWithCrm } from "../teams/crm-team.ts";

test("a login through one replica lets waiting runs go on, and a logout through the other stops the person's processes in both", async () => {
  const crm = crmProgram();
  const first = await startWithCrm(crm);
  const home = makeHome();
  for (const part of ["config", "mcp", "skills"]) cpSync(first.home[part], home[part], { recursive: true });
  const second = await serve({ ...first, home }, first.clock);

  const runs = await Promise.all([first, second].map((replica) => replica.run("deals", "", "amy")));
  const statuses = () => Promise.all(runs.map(async ({ id }) => (await first.show(id)).status));
  await expect.poll(statuses).toEqual(["waiting", "waiting"]);
  expect(await first.actions("amy")).toHaveLength(1);

  await signIn(second, "amy");
  await expect.poll(statuses).toEqual(["done", "done"]);
  expect(carried(crm)).toEqual(["list_deals amy", "list_deals amy"]);
  expect(crm.running()).not.toEqual([]);
  await first.request("DELETE", "/credentials?person=amy&server=crm");
  await expect.poll(crm.running).toEqual([]);
});
