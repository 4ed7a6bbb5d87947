import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call } from "../support/model-server.ts";
import { cli } from "../support/process.ts";

test("commands give times in their reader's zone, and leave a call's values and --json as they are", async () => {
  const people = {
    lead: { timezone: "Europe/Berlin", admin: true },
    ops: { timezone: "Asia/Shanghai", admin: true },
  };
  const triggers = { daily: { skill: "support", cron: "0 12 * * *", owner: "lead" } };
  const rules = [{ tool: "mcp:shop:refund", approvers: ["ops"] }];
  const intray = await startIntray({ config: { people, triggers, rules } });
  const printed = async (...words) => (await cli(intray, ...words)).stdout;
  intray.model.script(call("shop__refund", { order: "2026-06-01T08:00:00.000Z", amount: 5 }));
  const { id } = await intray.run("support");

  expect(await printed("status")).toMatch(/daily +never run +next Mon 1 Jun, 12:00/);
  const shown = await printed("show", id);
  expect(shown).toContain("With ops since Mon 1 Jun, 10:00");
  expect(shown).toContain('"order":"2026-06-01T08:00:00.000Z"');
  expect(await printed("runs")).toContain(`${id}  Mon 1 Jun, 10:00`);
  expect(await printed("pause", "--person", "ops")).toContain("paused by ops, since Mon 1 Jun, 16:00");
  expect((await cli(intray, "pause", "--json")).json().paused.since).toBe("2026-06-01T08:00:00.000Z");
});
