// Who may use a skill, a server or an API, and what a run is told of the person whom it works for.
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { cli } from "../support/process.ts";
import { makeWorld, PEOPLE } from "../support/world.ts";

const people = { ...PEOPLE, amy: { slack: "U_AMY", timezone: "Europe/London" } };
const team = { people, groups: { sales: ["amy"] } };
const refund = call("shop__refund", { order: "A-1", amount: 120 });
const SPEC = {
  openapi: "3.0.0",
  info: { title: "Ledger", version: "1" },
  paths: { "/entries": { get: { operationId: "entries", responses: { 200: { description: "OK" } } } } },
};
const ledger = (users) => ({ ledger: { spec: "ledger.json", baseUrl: "http://127.0.0.1:9", users } });

test("a skill is seen and started only by its users, by every way in, and an admin is not exempt", async () => {
  const { lead, model, ...intray } = await startIntray({
    slack: true,
    skills: {
      pipeline: { users: ["@sales"] },
      books: { tools: ["api:ledger:*"] },
      manager: { tools: ["builtin:delegate"], delegates: ["pipeline", "support"] },
    },
    config: team,
  });
  intray.home.write("ledger.json", SPEC);
  const triggers = {
    noon: { skill: "pipeline", cron: "0 12 * * *", owner: "lead" },
    hook: { skill: "pipeline", webhook: { secret: "secret" }, owner: "lead" },
  };
  await intray.reconfigure({ apis: ledger(["ops"]), triggers });
  const listed = async (person) =>
    (await intray.get(`/skills?person=${person}`)).items
      .map(({ id }) => id)
      .filter((id) => ["pipeline", "books"].includes(id));
  expect([await listed("lead"), await listed("amy"), await listed("ops")]).toEqual([
    [],
    ["pipeline"],
    ["books"],
  ]);

  await lead.say("pipeline go");
  await lead.sees("pipeline is only for certain people, and not for you.");
  expect(await intray.post("/runs", { skill: "books", person: "amy" })).toMatchObject({
    status: 403,
    body: { error: { message: expect.stringContaining("books needs ledger") } },
  });
  const guess = async (person) =>
    (await intray.post("/runs", { skill: "pipelin", person })).body.error.message;
  expect([await guess("amy"), await guess("lead")]).toEqual([
    'There is no skill "pipelin". Did you mean "pipeline"?',
    'There is no skill "pipelin".',
  ]);
  await lead.say("skills");
  expect((await lead.sees("support A skill.")).text).not.toContain("pipeline");
  const page = await signIn(intray, "lead");
  expect(await page.read("/skills")).toMatch(/^(?!.*pipeline).*manager/s);

  await intray.advance("3h");
  await lead.say("schedules");
  await lead.press(await lead.sees(/noon.*only for certain people/s), "Run now");
  await intray.after(lead.sees(/^(?!.*noon).*only for certain people/s));
  const headers = { Authorization: "Bearer secret" };
  await intray.after(fetch(`${intray.service().url}/hooks/hook`, { method: "POST", headers, body: "{}" }));
  // The event is kept, and can be retried once the file is mended.
  expect(await intray.all("lead")).toMatchObject([{ trigger: "hook", status: "parked" }]);
  expect(model.requests).toEqual([]);

  model.script(call("delegate", { skill: "pipeline" }), say("Could not."));
  await intray.run("manager", "", "lead");
  expect(JSON.stringify(model.requests[0].body.tools)).toContain("You may call on support.");
  expect(model.results).toEqual([expect.stringContaining("not for lead")]);
  model.script(call("delegate", { skill: "other" }), say("Could not."));
  await intray.run("manager", "", "lead");
  expect(model.results).toEqual([expect.stringMatching(/not among the skill's delegates\.$/)]);
  model.script(say("Here it is."));
  expect(await intray.run("pipeline", "", "amy")).toMatchObject({ status: "done" });
});

test.each([
  ["leaving the group", (intray) => intray.reconfigure({ groups: { sales: ["ops"] } })],
  ["an edit of the skill", ({ home }) => home.writeSkill("support", { tools: ["mcp:shop:*"], users: [] })],
  [
    "an edit of the server",
    (intray) => {
      const file = JSON.parse(intray.home.read(".mcp.json"));
      file.mcpServers.shop.users = ["ops", "nobody"];
      intray.home.write(".mcp.json", file);
      return intray.reconfigure();
    },
  ],
])("after %s, a call that was waiting is not made, though it is approved", async (_, takeAway) => {
  const intray = await startIntray({ slack: true, server: { users: ["@sales"] }, config: team });
  const amy = intray.slack.user("U_AMY");
  intray.model.script(say("Nothing to do."));
  await amy.say("support look");
  const answer = await intray.after(amy.sees("Nothing to do."));
  intray.model.script(refund, say("Refunded."));
  const { id } = await intray.run("support", "", "amy");
  const [action] = await intray.actions("amy");

  await takeAway(intray);
  const asked = intray.model.requests.length;
  await intray.decide(action, "approve", { person: "amy" });
  expect(await intray.show(id)).toMatchObject({
    status: "parked",
    reason: expect.stringContaining("only for certain people, and not for amy"),
  });
  await intray.post(`/runs/${id}/retry`, { person: "amy" });
  const page = await signIn(intray, "amy");
  await page.act({ intent: `run-again:${id}` });
  await intray.after(amy.say("and now?", { thread: answer }));
  await amy.sees("and not for you");
  expect(await intray.all("amy")).toHaveLength(2);
  expect([intray.shop.order(), intray.model.requests.length]).toEqual([[], asked]);
});

test("a skill whose file has an error is still shown only to its users", async () => {
  const intray = await startIntray({ config: team });
  intray.home.write(
    "skills/payroll/SKILL.md",
    '---\ndescription: Pay.\nusers:\n  - "@sales"\ntools: [\n---\nGo.',
  );
  const shownTo = async (person) =>
    (await intray.get(`/skills?person=${person}`)).items.filter(({ id }) => id === "payroll");
  expect([await shownTo("amy"), await shownTo("ops")]).toMatchObject([[{ ready: false }], []]);
});

test("a renamed person is still a user, and a rota's work outlasts its owner's shift", async () => {
  const intray = await startIntray({
    skills: { support: { users: ["@sre"] }, mine: { users: ["ops"] } },
    config: {
      people,
      rotas: { sre: { people: ["amy", "lead"], every: "1d", from: "2026-06-01 09:00" } },
      triggers: { sweep: { skill: "support", cron: "0 8 2 * *", owner: "@sre" } },
    },
  });
  intray.model.script(refund, say("Refunded."));
  expect((await intray.post("/runs", { skill: "support", person: "lead" })).status).toBe(403);
  await intray.advance("1d");
  expect((await intray.post("/runs", { skill: "support", person: "amy" })).status).toBe(403);
  await intray.decide((await intray.actions("lead"))[0], "approve", { person: "lead" });
  expect(intray.shop.order()).toEqual(["refund"]);

  await intray.reconfigure({ people: { lead: people.lead, amy: people.amy, olga: people.ops } });
  expect((await intray.post("/runs", { skill: "mine", person: "olga" })).status).toBe(202);
});

test("a model and steps are told whom they work for, and the instructions stay the same for all", async () => {
  const vars = { region: "EMEA", crmToken: "tok-3f9a8c7b6d5e4f21" };
  const body = "{{ person.id }} has {{ person.vars.region }}, in {{ person.timezone }}.";
  const { model, ...intray } = await startIntray({
    skills: { hello: { steps: [{ id: "look", tool: "mcp:shop:status", if: "person.vars.region" }], body } },
    config: { people: { ...people, amy: { ...people.amy, vars } } },
  });
  await intray.run("support", "my tasks", "amy");
  await intray.run("support", "my tasks", "ops");
  const [hers, his] = model.requests;
  expect(hers.input).toMatch(/Europe\/London.*work for is amy.*"region":"EMEA"/s);
  expect(hers.input).not.toContain(vars.crmToken);
  expect(his.input).toMatch(/^(?!.*EMEA).*work for is ops/s);
  expect([hers.system, hers.body.tools]).toEqual([his.system, his.body.tools]);

  expect((await intray.run("hello", "", "amy")).text).toBe("amy has EMEA, in Europe/London.");
  expect((await intray.run("hello", "", "ops")).reason).toContain("Set it under this person's vars.");
});

test("check names the line of each wrong name, empty list, and owner who may not use their skill", async () => {
  const world = await makeWorld({ server: { users: ["@sale", "lead", "amy", "ops"] } });
  const { home } = world;
  home.write("ledger.json", SPEC);
  home.write(
    "skills/pipeline/SKILL.md",
    "---\ndescription: Mine.\nusers:\n  - amy\n  - bob\n  - amie\n---\nGo.",
  );
  home.write("skills/slip/SKILL.md", "---\ndescription: Mine.\nuser: amy\nuses: nothing\n---\nGo.");
  const lines = [
    "people: { lead: { admin: true }, ops: {}, amy: {}, bob: { disabled: true } }",
    "groups: { sales: [amy, ops] }",
    "apis:",
    "  ledger: { spec: ledger.json, baseUrl: 'http://127.0.0.1:9', users: [] }",
    "triggers:",
    "  brief:",
    "    { skill: pipeline, cron: '0 9 * * *', owner: '@sales' }",
  ];
  const errors = async () =>
    (await cli(world, "check", "--json"))
      .json()
      .problems.filter(({ level }) => level === "error")
      .map(({ file, line, message }) => `${file.slice(home.root.length + 1)}:${line} ${message}`)
      .sort();
  home.write("intray.yaml", lines.join("\n"));
  const serverLine = home.read(".mcp.json").split('"users"')[0].split("\n").length;
  expect(await errors()).toEqual([
    `.mcp.json:${serverLine} Server "shop": users: There is no group or rota "@sale". Did you mean "@sales"?`,
    "intray.yaml:4 apis.ledger.users: List at least one person, or remove users to let everyone use it.",
    expect.stringMatching(/^intray.yaml:7 triggers.brief cannot run: pipeline .* not for ops\./),
    'skills/pipeline/SKILL.md:6 users: "amie" is not listed under people. Did you mean "amy"?',
    'skills/slip/SKILL.md:3 Unknown key "user". Did you mean "users"?',
  ]);
}, 30_000);
