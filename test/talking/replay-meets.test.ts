// Replays and trials of runs that used the concierge's tools, `each:`, enclosures or `read_chat`.
import { expect, test } from "vitest";
import { MONDAY, startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { replay, verdictsOf } from "../support/replay.ts";

const DAY = 86_400_000;

async function withConcierge() {
  const intray = await startIntray();
  const ask = async (...turns) => {
    intray.model.script(...turns, say("It is done."));
    const { id } = await intray.run("concierge", "Please");
    for (const action of await intray.actions()) await intray.decide(action, "approve");
    return id;
  };
  const again = async (id, ...turns) => {
    intray.model.script(...turns, say("It is done."));
    const [{ verdict, differences }] = (await replay(intray, id)).runs;
    return [verdict, ...differences.map(({ kind }) => kind)];
  };
  const scheduleNames = async () =>
    (await intray.stored('select name from "chatSchedules" where "removedAt" is null')).map(
      ({ name }) => name,
    );
  return { intray, ask, again, scheduleNames };
}

test("a change to a schedule is replayed against the schedule as it was", async () => {
  const { ask, again, scheduleNames } = await withConcierge();
  await ask(call("add_schedule", { skill: "support", often: "weekdays", time: "09:00" }));
  const [name] = await scheduleNames();
  const change = (fields) => call("change_schedule", { name, ...fields });
  const paused = await ask(call("pause_schedule", { name }));
  const moved = await ask(change({ time: "08:30" }));
  await ask(change({ input: "Only urgent ones" }));
  expect(await again(moved, change({ time: "08:30" }))).toEqual(["same"]);
  expect(await again(paused, call("pause_schedule", { name }))).toEqual(["same"]);
  await ask(call("remove_schedule", { name }));
  expect(await again(moved, change({}))).toEqual(["worse", "changed"]);
  expect(await scheduleNames()).toEqual([]);
});

test("a reminder is judged at the time that the replay or the trial is told", async () => {
  const { intray, ask, again, scheduleNames } = await withConcierge();
  const remind = (at, more) => call("add_reminder", { text: "Call Ann", at, ...more });
  const id = await ask(remind("2026-06-02 09:00", { unless: "Ann replied" }));
  await intray.advance("5d");
  expect(await again(id, remind("2026-06-02 09:00", { unless: "Ann replied" }))).toEqual(["same"]);
  expect(await again(id, remind("2026-06-02 09:00"))).toEqual(["worse", "changed"]);
  expect(await again(id, remind("2026-06-03 09:00"))).toEqual(["worse", "changed"]);

  const [schedules, runs] = [await scheduleNames(), (await intray.all()).length];
  intray.model.script(remind("2026-06-02 09:00"), call("start_skill", { skill: "support" }), say("Done."));
  await intray.after(intray.post("/runs", { skill: "concierge", shadow: true, at: "2026-06-01 10:00" }));
  expect(intray.model.results).toEqual([
    expect.stringContaining("the call was recorded, and not made"),
    expect.stringContaining("the skill was not started"),
  ]);
  expect([await scheduleNames(), (await intray.all()).length]).toEqual([schedules, runs + 1]);
});

test("a concierge that no longer answers is worse, though a person would be sent a greeting", async () => {
  const { ask, again } = await withConcierge();
  const [answered, greeted] = [await ask(), await ask(say("[SILENT]"))];
  expect(await again(answered, say("[SILENT]"))).toEqual(["worse", "went-silent"]);
  expect(await again(greeted, say("[SILENT]"))).toEqual(["same"]);
});

test("the items of an each go on after one that was rejected, as they did", async () => {
  const args = { order: "A-{{ item }}", amount: "{{ item }}" };
  const steps = [{ id: "pay", each: "input.orders", tool: "mcp:shop:refund", args }];
  const rules = [{ tool: "mcp:shop:refund", args: { amount: { lt: 5 } }, risk: "low" }];
  const intray = await startIntray({ skills: { refunds: { steps, body: "Paid." } }, config: { rules } });
  const { id } = await intray.run("refunds", { orders: [10, 1, 20] });
  for (const action of await intray.actions())
    await intray.decide(action, action.args.amount === 10 ? "reject" : "approve");
  expect(verdictsOf(await replay(intray, id))).toEqual(["same"]);
});

test("a replay is told the reason for an edit, and what was enclosed with an answer", async () => {
  const intray = await startIntray();
  const { model } = intray;
  const question = { problem: "Which order?", tried: "Looked.", options: ["A-1", "B-2"] };
  model.script(call("ask", question), call("shop__refund", { order: "A-1", amount: 50 }), say("Done."));
  const { id } = await intray.run("support");
  await intray.decide((await intray.actions())[0], "respond", { message: "This one" });
  const edit = { args: { order: "A-1", amount: 5 }, message: "Only the shipping" };
  await intray.decide((await intray.actions())[0], "edit", edit);
  const enclosed = JSON.stringify({ items: [{ kind: "forward", text: "A-1 came broken" }], gaps: [] });
  await intray.stored(`update calls set enclosed = '${enclosed}' where step = 0`);
  expect(verdictsOf(await replay(intray, id))).toEqual(["same"]);
  expect(model.results).toEqual([
    expect.stringContaining("A-1 came broken"),
    expect.stringContaining("Only the shipping"),
  ]);
});

test("only an admin replays with a model that the operator has not chosen", async () => {
  const intray = await startIntray({ config: { people: { lead: { admin: true }, amy: {} } } });
  await intray.run("support", "", "amy");
  const other = { model: "openai:dear" };
  await expect(replay(intray, "support", { ...other, person: "amy" })).rejects.toThrow(/admin/);
  expect(verdictsOf(await replay(intray, "support", other))).toEqual(["same"]);
});

test("a trial at another time reads the chat as it stood then", async () => {
  const intray = await startIntray({ slack: true, skills: { reader: { tools: ["builtin:read_chat"] } } });
  const support = intray.slack.channel("C_SUPPORT", { name: "support", members: { U_LEAD: "Me" } });
  for (const days of [4.5, 3.5, 0.5])
    support.write("U_LEAD", `${days} days ago`, { at: Date.parse(MONDAY) - days * DAY });
  intray.model.script(call("read_chat", { chat: "#support", since: "24h" }), say("Read."));
  await intray.after(intray.post("/runs", { skill: "reader", shadow: true, at: "2026-05-29 10:00" }));
  expect(JSON.parse(intray.model.results[0]).messages.map(({ text }) => text)).toEqual(["3.5 days ago"]);
});

test("a template's `now` is the time that the replay or the trial is told", async () => {
  const steps = [{ id: "tag", tool: "mcp:shop:label", args: { name: "{{ 'now' | date: '%F' }}" } }];
  const intray = await startIntray({ skills: { tag: { steps, body: "{{ steps.tag.args.name }}" } } });
  const { id } = await intray.run("tag");
  await intray.decide((await intray.actions())[0], "approve");
  await intray.advance("2d");
  expect(verdictsOf(await replay(intray, id))).toEqual(["same"]);
  const { body } = await intray.after(intray.post("/runs", { skill: "tag", shadow: true, at: "2026-05-29" }));
  expect([(await intray.show(id)).text, (await intray.show(body.id)).text]).toEqual([
    "2026-06-01",
    "2026-05-29",
  ]);
});
