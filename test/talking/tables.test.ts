// Scripts, repeated steps and tables, as a skill uses them.
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseSkill } from "../../src/skills/skill.ts";
import { skillText } from "../support/home.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { cli, spawnIntray } from "../support/process.ts";
import { HAS_SANDBOX } from "../support/sandbox.ts";
import { makeWorld } from "../support/world.ts";

const running = (program, more) => ({
  tools: ["builtin:exec"],
  programs: [program],
  steps: [{ id: "run", tool: "builtin:exec", args: { program, args: ["world"] } }],
  body: "{{ steps.run.text }}",
  ...more,
});
const UNASKED = { interruptOn: { "builtin:exec": false } };
const REFUNDS = {
  steps: [
    {
      id: "pay",
      each: "input.orders",
      tool: "mcp:shop:refund",
      args: { order: "A-{{ item }}", amount: "{{ item }}" },
    },
  ],
  body: "Refunds:{% for one in steps.pay.items %} {{ one.args.amount }} {{ one.outcome }};{% endfor %}",
};
const amountsPaid = ({ shop }) => shop.got("refund").map(({ amount }) => amount);

test("a script runs with no executable bit, and one that is missing or outside its folder is named", async () => {
  const scripts = {
    "scripts/hello.mjs": 'console.log("hello", process.argv[2])',
    "./hello.sh": 'echo hello "$1"',
    "bin/hello": '#!/usr/bin/env sh\necho hello "$1"',
  };
  const skills = Object.keys(scripts).map((path, at) => [`greet-${at}`, running(path, UNASKED)]);
  const { home, run } = await startIntray({ skills: Object.fromEntries(skills) });
  for (const [at, [path, content]] of Object.entries(scripts).entries()) {
    home.write(`skills/greet-${at}/${path}`, content);
    expect((await run(`greet-${at}`)).text).toBe("hello world");
  }

  rmSync(join(home.skills, "greet-0/scripts/hello.mjs"));
  rmSync(join(home.skills, "greet-2/bin/hello"));
  symlinkSync(join(home.skills, "greet-1/hello.sh"), join(home.skills, "greet-2/bin/hello"));
  await expect(run("greet-2")).rejects.toThrow("The skill's folder has no file bin/hello.");
  const { stdout, code } = await cli({ home }, "check");
  expect([code, stdout]).toEqual([1, expect.stringContaining("has no file scripts/hello.mjs")]);
});

test.skipIf(!HAS_SANDBOX)("a script reads its folder, and cannot write to it", async () => {
  const { home, run } = await startIntray({ skills: { greet: running("./hello.sh", UNASKED) } });
  home.write("skills/greet/rates.txt", "7.1");
  home.write("skills/greet/hello.sh", 'cd "$(dirname "$0")"; cat rates.txt; echo 9 > rates.txt; true');
  expect((await run("greet")).text).toMatch(/^7\.1\n.*Read-only file system/s);
  expect(home.read("skills/greet/rates.txt")).toBe("7.1");
});

test("an approval and trust each bind the script, and what it imports", async () => {
  const skill = running("./hello.mjs", { interruptOn: { "builtin:exec": { risk: "medium", floor: "low" } } });
  const intray = await startIntray({ slack: true, skills: { greet: skill } });
  const write = (word) => intray.home.write("skills/greet/word.mjs", `export default "${word}"`);
  const approve = async () => intray.decide((await intray.actions())[0], "approve");
  intray.home.write("skills/greet/hello.mjs", 'import word from "./word.mjs"; console.log(word)');
  write("one");
  const { id } = await intray.run("greet");
  write("three");
  await approve();
  await intray.after(intray.lead.say("inbox"));
  expect(intray.lead.messages.at(-1).text).toContain("The skill's script, or a file beside it, has changed");
  await approve();
  expect((await intray.show(id)).text).toBe("three");

  for (let count = 0; count < 5; count++) await intray.run("greet").then(approve);
  await intray.restart(intray.clock.now() + 15 * 86_400_000);
  expect((await intray.run("greet")).status).toBe("done");
  write("eleven");
  expect((await intray.run("greet")).status).toBe("waiting");
});

test.each([
  [running("../other/run.sh"), "has to be inside the skill's folder"],
  [running("scripts/../../run.sh"), "has to be inside the skill's folder"],
  [{ ...REFUNDS, body: "{{ steps.pay.text }}" }, "A step with each has items"],
  [{ steps: [{ ...REFUNDS.steps[0], if: "item > 1" }] }, "Only the args of a step with each have an item"],
  [{ steps: [{ ...REFUNDS.steps[0], each: "steps.look.json" }] }, 'No earlier step is called "look"'],
])("mistake %# in a skill is named", ({ body, ...frontmatter }, cause) => {
  const text = skillText({ tools: ["mcp:shop:*"], ...frontmatter }, body);
  expect(() => parseSkill("one", "SKILL.md", text)).toThrow(cause);
});

test("each item is under the rules, all are asked at once, and none stops another", async () => {
  const rules = [
    { tool: "mcp:shop:refund", args: { amount: { gt: 500 } }, deny: "Too much." },
    { tool: "mcp:shop:refund", args: { amount: { lt: 5 } }, risk: "low" },
  ];
  const intray = await startIntray({ skills: { refunds: REFUNDS }, config: { rules } });
  const { id } = await intray.run("refunds", { orders: [10, 1, 20, 30, 2, 40] });
  const asked = Object.fromEntries((await intray.actions()).map((action) => [action.args.amount, action]));
  expect([Object.keys(asked), amountsPaid(intray)]).toEqual([
    ["10", "20", "30", "40"],
    [1, 2],
  ]);
  await intray.decide(asked[40], "approve");
  expect(amountsPaid(intray)).toEqual([1, 2, 40]);
  await intray.decide(asked[10], "reject");
  await intray.post(`/actions/${asked[20].id}/withdraw`, {});
  await intray.decide(asked[30], "edit", { args: { order: "A-30", amount: 25 } });
  expect(amountsPaid(intray)).toEqual([1, 2, 40, 25]);
  expect(await intray.show(id)).toMatchObject({
    status: "done",
    text: "Refunds: 10 rejected; 1 done; 20 withdrawn; 25 done; 2 done; 40 done;",
  });
  expect((await intray.unread())[0].headline).toMatch(/^4 done, 1 rejected, 1 withdrawn by lead\./);

  expect(await intray.run("refunds", { orders: [900, 3] })).toMatchObject({
    status: "failed",
    text: "Refunds: 900 refused; 3 done;",
  });
  expect(await intray.run("refunds", { orders: [] })).toMatchObject({ status: "done", text: "Refunds:" });
  expect((await intray.run("refunds", { orders: "4" })).reason).toContain("its each is not a list");
  expect((await intray.run("refunds", { orders: Array(201).fill(4) })).reason).toContain("at most 200");
  expect(amountsPaid(intray)).toEqual([1, 2, 40, 25, 3]);
});

test("killed in the middle of a list, it makes the rest and repeats none", async () => {
  const world = await makeWorld({ skills: { refunds: REFUNDS } });
  const first = await spawnIntray(world);
  const { id } = await first.run("refunds", { orders: [10, 20, 30] });
  await expect.poll(first.actions).toHaveLength(3);
  const asked = (await first.actions()).toSorted((one, other) => one.args.amount - other.args.amount);
  await first.decide(asked[0], "approve");
  await expect.poll(async () => JSON.stringify(await first.show(id))).toContain('"state":"done"');
  await first.signal("SIGKILL");

  const second = await spawnIntray(world);
  for (const action of asked) await second.decide(action, "approve");
  await expect
    .poll(async () => (await second.show(id)).text, { timeout: 50_000 })
    .toBe("Refunds: 10 done; 20 done; 30 done;");
  expect(amountsPaid(world)).toEqual([10, 20, 30]);
});

test("steps get a whole table, a model gets pages, and neither gets a file that the run may not read", async () => {
  const tools = ["builtin:read_table"];
  const steps = [{ id: "read", tool: tools[0], args: { path: "{{ input }}" } }];
  const body = "{{ steps.read.json.rows.size }} rows, to {{ steps.read.json.rows.last.id }}";
  const { home, model, run } = await startIntray({
    skills: { count: { tools, steps, body }, look: { tools } },
  });
  const rows = Array.from({ length: 20_000 }, (_, at) => `0${at + 1},${"a note ".repeat(8)}`);
  home.write("workspace/big.csv", ["id,note", ...rows].join("\n"));
  expect((await run("count", "big.csv")).text).toBe("20000 rows, to 020000");

  model.script(
    call("read_table", { path: "big.csv" }),
    call("read_table", { path: "big.csv", offset: 19_999 }),
    say("Read."),
  );
  await run("look");
  expect(model.results[0]).toMatch(/"rowCount":20000,"nextOffset":100,.*"0100","note":"[a-z ]+"}]}/);
  expect(model.results[1]).toContain('"rowCount":20000,"rows":[{"id":"020000"');

  home.write("private.csv", "id\n1\n");
  symlinkSync(join(home.root, "private.csv"), join(home.workspace, "link.csv"));
  for (const path of ["../private.csv", "link.csv"])
    expect((await run("count", path)).reason).toContain(`There is no file ${path} in the workspace`);
  home.write("workspace/old.xls", Buffer.from("d0cf11e0a1b11ae1", "hex"));
  expect((await run("count", "old.xls")).reason).toContain("Save it as xlsx or CSV");
});

test("a table that cannot be read is explained in its owner's language", async () => {
  const steps = [{ id: "sheet", tool: "builtin:read_table", args: { path: "{{ input }}" } }];
  const { home, run } = await startIntray({
    config: { people: { lead: { admin: true, locale: "zh" } } },
    skills: { sheet: { tools: ["builtin:read_table"], steps, body: "Read." } },
  });
  home.write("workspace/bank.csv", 'id,note\n1,"cut sh');
  expect((await run("sheet", "bank.csv")).reason).toContain("无法读取 bank.csv。第 2 行的引号没有闭合");
  expect((await run("sheet", "none.csv")).reason).toContain("都没有 none.csv");
});
