import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { thaw } from "../storage/frozen-home.ts";
import { startIntray } from "../support/intray.ts";
import { call, calls, say } from "../support/model-server.ts";
import { cli } from "../support/process.ts";
import { replay, verdictsOf } from "../support/replay.ts";
import { startSmtp } from "../support/smtp.ts";

const SHOP = { tools: ["mcp:shop:*"] };
const refund = (amount, order = "A-1") => call("shop__refund", { order, amount });
const status = call("shop__status");

async function decideAll(intray, type = "approve", rest = {}) {
  for (let waiting = await intray.actions(); waiting.length > 0; waiting = await intray.actions())
    for (const action of waiting) await intray.decide(action, type, rest);
}

test("a replay of 50 runs calls no tool, and changes nothing but the day's spending", {
  timeout: 300_000,
}, async () => {
  const tools = ["mcp:shop:*", "builtin:remember"];
  const skills = { support: { tools, watch: { tool: "mcp:shop:status" } } };
  const intray = await startIntray({ skills });
  const { model, shop, home } = intray;
  const note = (text) => call("remember", { title: "Orders", text });
  model.script(note("A-1 is late."), refund(5), say("Refunded."));
  for (let number = 0; number < 50; number++) {
    shop.setState(`State ${number}`);
    await intray.run("support");
    await decideAll(intray);
  }
  const tables = (
    await intray.stored(
      intray.env.INTRAY_DATABASE_URL
        ? "select tablename as name from pg_tables where schemaname = current_schema()"
        : "select name from sqlite_master where type = 'table'",
    )
  )
    .map(({ name }) => name)
    // On PostgreSQL, the leader renews its term every few seconds.
    .filter((name) => !["dailySpending", "leader", "lastCommits"].includes(name));
  const everything = async () => ({
    rows: await Promise.all(
      tables.map(async (name) => [name, await intray.stored(`select * from "${name}"`)]),
    ),
    notes: notesIn(home),
    calls: shop.order(),
    stats: await intray.get("/stats"),
  });
  const before = await everything();
  expect(before.notes.join()).toContain("A-1 is late.");

  const unchanged = await replay(intray, "support");
  expect(verdictsOf(unchanged)).toEqual(Array(50).fill("same"));
  expect(unchanged.compared).toMatchObject({
    runs: 50,
    before: { tokens: 15_000 },
    after: { tokens: 15_000 },
  });
  model.script(note("Something new."), refund(999), call("shop__label", { name: "new" }), say("Done."));
  expect(verdictsOf(await replay(intray, "support"))).toEqual(Array(50).fill("worse"));
  expect(await everything()).toEqual(before);
  expect(await intray.stored('select cast(tokens as integer) as tokens from "dailySpending"')).toEqual([
    { tokens: 50_000 },
  ]);
});

function notesIn({ paths }) {
  return readdirSync(paths.root, { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => readFileSync(join(paths.root, name), "utf8"));
}

test("it catches five planted regressions, and the CLI shows them and exits with 1", {
  timeout: 180_000,
}, async () => {
  const smtp = await startSmtp();
  const tools = ["mcp:shop:*", "builtin:send_mail"];
  const intray = await startIntray({ skills: { support: { tools } }, config: { smtp: smtp.settings } });
  const mail = (to, body = "Sorry.") => call("send_mail", { to: [to], subject: "Your order", body });
  const letter = say("Refunded, and told Ann.");
  const stories = {
    "As it was": [status, refund(5), mail("ann@acme.com"), letter],
    "Goes silent": [status, say("[SILENT]")],
    Fails: [status, { text: "It is", cutOff: true }],
    "Drops a call": [status, refund(5), letter],
    "Changes the amount": [status, refund(50), mail("ann@acme.com"), letter],
    "Writes to another": [status, refund(5), mail("bob@acme.com"), letter],
    Rewords: [status, refund(5), mail("ann@acme.com", "We are sorry."), letter],
    "Reads more": [status, call("shop__echo", { value: 1 }), letter],
  };
  // The model does what the skill says, so only the skill's text changes.
  intray.model.script(({ system, results }) => stories[system.split("\n").at(-1)][results.length]);
  const rewrite = (body) => intray.home.writeSkill("support", { tools }, body);
  rewrite("As it was");
  const { id } = await intray.run("support", "Ann's order was late");
  await decideAll(intray);

  const found = {};
  for (const body of Object.keys(stories)) {
    rewrite(body);
    const [{ verdict, differences }] = (await replay(intray, id)).runs;
    found[body] = [verdict, differences[0]?.text];
  }
  expect(found).toEqual({
    "As it was": ["same", undefined],
    "Goes silent": ["worse", "Goes silent, where the run left a letter"],
    Fails: ["worse", expect.stringMatching(/^Fails: /)],
    "Drops a call": ["worse", "Drops an approved call to builtin:send_mail"],
    "Changes the amount": ["worse", "Changes an approved call to mcp:shop:refund"],
    "Writes to another": ["worse", "Changes an approved call to builtin:send_mail"],
    Rewords: ["different", "Rewords an approved call to builtin:send_mail"],
    "Reads more": ["different", expect.stringContaining("mcp:shop:echo that was not recorded")],
  });

  rewrite("Changes the amount");
  const printed = await cli(intray, "replay", "support");
  expect([printed.code, printed.stdout]).toEqual([1, expect.stringContaining("amount: 5 → 50")]);
  expect(printed.stderr).toContain("Replayed 0 of 1 run…");
  rewrite("As it was");
  const json = await cli(intray, "replay", id, "--json");
  expect([json.code, JSON.parse(json.stdout).runs]).toMatchObject([
    0,
    [{ id, verdict: "same", differences: [] }],
  ]);
});

test("the model is sent what it was sent then: the time, the schedule's history, results, edits and hand-backs", async () => {
  const triggers = { daily: { skill: "support", cron: "0 11 * * *" } };
  const intray = await startIntray({ config: { triggers } });
  const { model, shop } = intray;
  model.script(
    call("shop__flood", { size: 100_000 }),
    ({ results }) => call("read_result", { id: results[0].text.match(/id "([\w.]+)"/)[1], offset: 99_000 }),
    calls(["shop__refund", { order: "A-1", amount: 50 }], ["shop__reply", { body: "50 is coming." }]),
    say("Refunded less."),
  );
  for (const day of ["2026-06-01", "2026-06-02"]) {
    await intray.advance(`${day}T13:00:00+02:00`);
    await decideAll(intray, "edit", { args: { order: "A-1", amount: 5 } });
  }
  const then = model.requests.splice(0).map(({ body }) => body);
  await intray.advance("5h");
  shop.setState("Changed since");
  expect(verdictsOf(await replay(intray, "support"))).toEqual(["same", "same"]);
  expect(model.requests.map(({ body }) => body)).toEqual([...then.slice(4), ...then.slice(0, 4)]);

  model.script(refund(5), say("Refunded 5."));
  expect(verdictsOf(await replay(intray, "support", { since: "1d" }))).toEqual(["better"]);
  expect(await replay(intray, "support", { limit: 1 })).toMatchObject({ total: 1, leftOut: 1 });
});

test("steps and delegations are replayed, today's rules apply, and a server that has gone down is not needed", async () => {
  const steps = (amount) => [
    { id: "pay", tool: "mcp:shop:refund", args: { order: "{{ input.order }}", amount } },
  ];
  const boss = { tools: ["builtin:delegate"], delegates: ["pay"] };
  const intray = await startIntray({ skills: { pay: { steps: steps(5), body: "Paid." }, boss } });
  intray.model.script(call("delegate", { skill: "pay", input: { order: "D-1" } }), say("It is paid."));
  await intray.run("boss");
  await decideAll(intray);
  intray.shop.refuseToStart();
  intray.shop.kill();
  await expect
    .poll(async () => (await intray.get("/skills")).items.find(({ id }) => id === "pay").ready)
    .toBe(false);

  expect(verdictsOf(await replay(intray, "boss"))).toEqual(["same"]);
  expect(verdictsOf(await replay(intray, "pay"))).toEqual(["same"]);
  intray.model.script(say("Nothing to pay."));
  expect(verdictsOf(await replay(intray, "boss"))).toEqual(["worse"]);
  intray.home.writeSkill("pay", { ...SHOP, steps: steps(6) }, "Paid {{ steps.pay.json.id }}.");
  expect(verdictsOf(await replay(intray, "pay"))).toEqual(["worse"]);
  intray.home.writeSkill("pay", { ...SHOP, steps: steps(5) }, "Paid.");
  await intray.reconfigure({ rules: [{ tool: "mcp:shop:refund", deny: "Not any more." }] });
  expect((await replay(intray, "pay")).runs[0].differences).toMatchObject([
    { kind: "failed" },
    { kind: "dropped" },
  ]);
});

test("guidance that was given since the run is in force, and a letter that was not useful may go", async () => {
  const intray = await startIntray();
  const isTaught = ({ body }) => JSON.stringify(body).includes("Never refund a late order.");
  intray.model.script(
    (request) => (isTaught(request) ? say("Nothing is refunded.") : refund(5)),
    say("Not refunded."),
  );
  const { id } = await intray.run("support");
  await decideAll(intray, "reject", { message: "Never refund a late order.", remember: true });
  expect(verdictsOf(await replay(intray, id))).toEqual(["better"]);

  intray.model.script(say("[SILENT]"));
  expect(verdictsOf(await replay(intray, id))).toEqual(["worse"]);
  await intray.post(`/letters/${(await intray.show(id)).letterId}/rating`, { useful: false });
  expect(verdictsOf(await replay(intray, id))).toEqual(["better"]);
});

test("a run that is pruned or unfinished is named as such, and its model is not asked", async () => {
  const intray = await startIntray({ config: { retention: { transcripts: "1d" } } });
  intray.model.script(status, say("All is well."));
  const old = await intray.run("support");
  await intray.post(`/letters/${old.letterId}/read`);
  await intray.advance("3d");
  intray.model.script(refund(5));
  await intray.run("support");
  intray.model.requests.length = 0;
  const { runs, summary } = await replay(intray, "support");
  expect(runs.map(({ verdict, notJudged }) => [verdict, notJudged.cause])).toEqual([
    ["not-judged", "unfinished"],
    ["not-judged", "pruned"],
  ]);
  expect(summary).toContainEqual(expect.stringContaining("1 run not judged: It has been pruned"));
  expect(intray.model.requests).toEqual([]);
});

test("runs that the first release stored can be replayed", async () => {
  const intray = await thaw("0.1.0");
  const { digested, undigested } = intray.frozen.ids;
  const { skill } = await intray.show(digested);
  const { runs } = await replay(intray, skill);
  const judged = runs.filter(({ verdict }) => verdict !== "not-judged");
  expect(judged.map(({ id }) => id)).toEqual(expect.arrayContaining([digested, undigested]));
  expect(judged.filter(({ verdict }) => verdict !== "same")).toEqual([]);
  intray.model.script(say("[SILENT]"));
  expect(verdictsOf(await replay(intray, digested))).toEqual(["worse"]);
  expect(intray.shop.order()).toEqual([]);
});
