import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { PEOPLE } from "../support/world.ts";

test("a failed reload keeps the last good file, and the digest says so unless it is mended first", async () => {
  const intray = await startIntray({
    slack: true,
    config: { triggers: { job: { skill: "support", cron: "0 12 * * *" } } },
  });
  const broken = { triggers: {}, people: { lead: { admn: true } } };
  expect(await intray.reconfigure(broken)).toMatchObject([
    { level: "error", message: expect.stringContaining("admn") },
  ]);
  await intray.advance("1d");
  expect(await intray.all()).toHaveLength(1);
  expect(intray.lead.messages[0].text).toMatch(/intray\.yaml: It is not in force.*admn/);

  await intray.reconfigure(broken);
  await intray.reconfigure({});
  await intray.advance("1d");
  expect(intray.lead.messages[1].text).not.toContain("intray.yaml");
});

test("what waited for someone who is removed goes to the admin", async () => {
  const intray = await startIntray({ slack: true, config: { people: {} } });
  intray.model.script(call("shop__refund", { order: "A-1", amount: 5 }), say("Finished."));
  await intray.run("support");
  await intray.reconfigure({ people: { lead: { slack: "U_LEAD", timezone: "Europe/Berlin" } } });
  await intray.lead.press(intray.lead.messages[0], "Approve");
  await intray.lead.sees("The call was made.");
  await intray.settle();
  expect(await intray.unread("lead")).toMatchObject([{ headline: "Finished." }]);
});

test("a broken .mcp.json or skill leaves the rest serving", async () => {
  const intray = await startIntray();
  intray.home.write(".mcp.json", '{ "mcpServers": {\n oops');
  intray.home.write("skills/broken/SKILL.md", "---\ntools: [\n---\n");
  await intray.reconfigure({});
  expect((await intray.run("support")).status).toBe("done");
  await intray.restart();
  await expect(intray.run("support")).rejects.toThrow(/\.mcp\.json:2: This is not valid JSON/);
  await expect(intray.run("broken")).rejects.toThrow(/SKILL\.md:2: This is not valid YAML/);
  expect((await intray.run("note")).status).toBe("waiting");
});

test("a file that goes missing, or a person who is left out by a slip, moves nothing for good", async () => {
  const intray = await startIntray({ slack: true });
  intray.model.script(call("shop__refund", { order: "A-1", amount: 5 }), say("Finished."));
  for (const person of ["lead", "ops"]) await intray.run("support", "", person);
  rmSync(intray.home.config);
  expect(await intray.service().reload()).toMatchObject([
    { message: expect.stringContaining("missing or empty") },
  ]);

  await intray.reconfigure({ people: { lead: PEOPLE.lead } });
  expect(await intray.actions("lead")).toHaveLength(2);
  await intray.reconfigure({});
  expect([(await intray.actions("lead")).length, intray.lead.messages.length]).toEqual([1, 1]);
  await intray.ops.press(intray.ops.messages[0], "Approve");
  await intray.ops.sees("Approved by ops. The call was made.");
});
