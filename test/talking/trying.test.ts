// Trying a skill: what it shows, what it leaves alone, and who may ask for what.
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { draw } from "../support/pictures.ts";
import { cli } from "../support/process.ts";

const refund = call("shop__refund", { order: "A-1", amount: 120 });

async function trial(intray, request) {
  const { status, body } = await intray.post("/runs", { skill: "support", shadow: true, ...request });
  return status === 202 ? intray.show(body.id) : `${status} ${body.error.message}`;
}

test("`intray try` prints the calls and the letter of a run with another model and time, and changes nothing", async () => {
  const intray = await startIntray();
  const { model, shop } = intray;
  model.script(call("shop__status"), refund, say("Refunded A-1."));
  const options = ["--model", "anthropic:cheap", "--at", "2026-05-01 09:00"];
  const { code, stdout } = await cli(intray, "try", "support", "order", "A-1", ...options);
  expect(stdout).toMatch(/support: done\nVersion [\da-f]{12} · anthropic:cheap · a trial.*Refunded A-1\./s);
  expect(stdout).toMatch(/would have asked about mcp:shop:refund:\s+order: A-1\s+amount: 120/i);
  expect([code, shop.order()]).toEqual([0, ["status"]]);
  expect(model.requests.map(({ body }) => body.model)).toEqual(["cheap", "cheap", "cheap"]);
  expect(model.requests[0].input).toContain("started on Friday 2026-05-01 09:00");
  expect(JSON.stringify(model.requests)).not.toContain("2026-06-01");

  model.script(call("shop__status"), say("[SILENT]"));
  expect((await cli(intray, "try", "support")).stdout).toMatch(/would have stayed silent.*mcp:shop:status/s);
  expect([await intray.actions(), await intray.unread()]).toEqual([[], []]);
  expect((await intray.get("/stats")).total.runs).toBe(0);
});

test("a trial's delegates and follow-ups keep its model, its time and its shadow", async () => {
  const skills = { manager: { tools: ["builtin:delegate"], delegates: ["support"] } };
  const { model, shop, ...intray } = await startIntray({ skills });
  model.script(
    ({ tools }) => (tools.includes("delegate") ? call("delegate", { skill: "support" }) : refund),
    say("Done."),
  );
  const { id } = await trial(intray, { skill: "manager", model: "openai:other", at: "2026-05-01T07:00Z" });
  await intray.advance("1h");
  await (await signIn(intray, "lead")).act({ intent: `continue:${id}`, key: "k", f0: "And now?" });
  expect(model.requests.map(({ body }) => body.model)).toEqual(Array(5).fill("other"));
  expect(model.requests.every(({ input }) => input.includes("Friday 2026-05-01 09:00"))).toBe(true);
  expect(model.requests.at(-1).body.messages.at(-1).content).toContain("It is now Friday 2026-05-01 10:00");
  expect([shop.order(), await intray.actions()]).toEqual([[], []]);
});

test("a trial keeps to `users` and `localOnly`, and only an admin chooses another model", async () => {
  const skills = {
    secret: { localOnly: true, model: "ollama:small" },
    theirs: { users: ["ops"] },
    fixed: { steps: [{ id: "look", tool: "mcp:shop:status" }] },
  };
  const intray = await startIntray({ skills });
  expect(await trial(intray, { skill: "theirs" })).toMatch(/^403 .*only for certain people/);
  expect(await trial(intray, { skill: "secret", model: "openai:scripted" })).toMatch(/^422 .*localOnly/);
  expect(await trial(intray, { person: "ops", model: "openai:dear" })).toMatch(/^403 Only an admin/);
  expect(await trial(intray, { model: "nobody:x" })).toMatch(/^422 .*no provider "nobody"/);
  expect(await trial(intray, { model: "dear" })).toMatch(/^422 .*provider and then the model/);
  expect(await trial(intray, { skill: "fixed", model: "openai:x" })).toMatch(/^422 .*uses no model/);
  expect(await trial(intray, { at: "tomorrow" })).toMatch(/^422 at: "tomorrow" is not a time/);
  expect(await trial(intray, { shadow: false, at: "2026-05-01" })).toMatch(/^422 .*Add shadow: true/);
  expect(intray.model.requests).toEqual([]);
  expect(await trial(intray, { person: "ops", model: "openai:scripted" })).toMatchObject({ status: "done" });
});

test("a trial asks nobody: not a question, not about a read, and not at a cap", async () => {
  const skills = { careful: { interruptOn: { "mcp:shop:status": true } } };
  const { model, shop, ...intray } = await startIntray({ skills, config: { limits: { steps: 3 } } });
  const question = call("ask", { problem: "Which order?", tried: "", options: ["A-1", "A-2"] });
  model.script(question, call("shop__status"), say("I would need the order."));
  expect(await trial(intray, { skill: "careful" })).toMatchObject({ status: "done" });
  expect(model.results).toEqual([
    expect.stringContaining("nobody will answer"),
    expect.stringContaining("Do not guess its result"),
  ]);
  expect(shop.order()).toEqual([]);

  model.script(call("shop__status"));
  expect(await trial(intray)).toMatchObject({ status: "failed", reason: expect.stringContaining("3") });
  expect(await intray.actions()).toEqual([]);
});

test("a trial moves no watch's baseline, and its failures are nobody's problem", async () => {
  const skills = { watcher: { shadow: true, watch: { tool: "mcp:shop:status" } } };
  const { model, lead, ...intray } = await startIntray({ skills, slack: true });
  model.script(say("It has changed."));
  await trial(intray, { skill: "watcher" });
  expect(await intray.run("watcher")).toMatchObject({ status: "done" });
  expect(await intray.run("watcher")).toMatchObject({ status: "silent" });
  expect(await trial(intray, { skill: "watcher" })).toMatchObject({ status: "done" });

  model.script({ status: 401, message: "Bad key" });
  for (const _ of [1, 2]) expect(await trial(intray)).toMatchObject({ model: "openai:scripted" });
  await intray.advance("1m");
  expect(JSON.stringify(await intray.get("/status"))).not.toContain("Bad key");
  model.script(say("[SILENT]"));
  await trial(intray);
  await intray.run("support");
  await lead.say("digest");
  const { text } = await lead.sees("would have stayed silent");
  expect(text).not.toMatch(/works again/i);
  // A silent trial has a letter, which is kept when other silent runs are deleted.
  for (const { id } of await intray.unread()) await intray.post(`/letters/${id}/read`, {});
  await intray.reconfigure({ retention: { silent: "1d" } });
  await intray.advance("3d");
  expect((await intray.all()).filter(({ status }) => status === "silent")).toHaveLength(1);
});

test("`try` in chat answers with what would have happened, on both platforms", async () => {
  const { model, shop, lead, ops, ...intray } = await startIntray({ slack: true, feishu: true });
  model.script(refund, say("Refunded A-1."));
  await lead.say("try support order A-1");
  const letter = await lead.sees(/Refunded A-1.*would have asked you/s);
  expect(model.requests[0].input).toContain("Input:\norder A-1");
  await lead.say("try suport");
  await lead.sees('Did you mean "support"?');

  model.script(call("shop__status"), say("[SILENT]"));
  await ops.say("试运行support");
  const silence = await ops.sees("正式执行时会保持静默");
  await lead.say("skills");
  await lead.press(await lead.sees("support A skill."), "Try a skill");
  const form = await lead.form();
  await lead.submit({ Skill: "support: A skill." });
  await lead.sees("It would have stayed silent");
  const page = await signIn(intray, "lead");
  expect(await page.read("/skills")).toContain('value="try"');
  await page.act({ intent: "try", key: "k", f0: "support", f1: "from the page" });
  expect(await intray.show((await intray.all())[0].id)).toMatchObject({
    input: "from the page",
    shadow: true,
  });
  expect(shop.got("refund")).toEqual([]);
  if (process.env.PICTURES)
    await draw({ "trial-letter": letter, "trial-silent": silence, "trial-form": form });
});

test("*Try* on an urgent schedule uses its input and vars, wakes nobody, and is no part of its history", async () => {
  const check = { skill: "support", cron: "0 12 * * *", input: "EU", vars: { floor: 7 }, urgent: true };
  const { model, lead, ops, ...intray } = await startIntray({ slack: true, config: { triggers: { check } } });
  model.script(say("The trial's letter."));
  await lead.say("schedules");
  await lead.press(await lead.sees("check"), "Try");
  await intray.after(lead.sees("The trial's letter."));
  expect(model.requests[0].input).toMatch(/"floor":7.*Input:\nEU/s);
  expect(await intray.show((await intray.all())[0].id)).toMatchObject({
    urgent: false,
    trial: { schedule: "check" },
  });
  const sent = lead.messages.length;
  await intray.advance("90m");
  expect([lead.messages.length, ops.messages]).toEqual([sent, []]);

  await intray.advance("1h");
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1].input).not.toContain("The trial's letter.");
});
