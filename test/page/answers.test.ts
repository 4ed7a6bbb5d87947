// What the page counts and answers, with no browser.
import { expect, test } from "vitest";
import { subjectFor } from "../../src/cards/layout/intent.ts";
import { MAX_ROWS } from "../../src/cards/layout/room.ts";
import { TOKEN } from "../support/api.ts";
import { makeHome } from "../support/home.ts";
import { serve, startIntray } from "../support/intray.ts";
import { call, calls, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";

const refund = (order) => call("shop__refund", { order, amount: 10 });
const answerIn = (response) =>
  decodeURIComponent(/said-\w+=([^;]*)/.exec(response.headers.get("Set-Cookie"))[1]);
const intentIn = (page, verb) => new RegExp(`value="(${verb}:[^"]*)"`).exec(page)[1];

test("the counts are true on every page of the list, and its end leads to its start", async () => {
  const intray = await startIntray();
  const orders = Array.from({ length: MAX_ROWS + 2 }, (_, index) => [
    "shop__refund",
    { order: `A${index}`, amount: 1 },
  ]);
  intray.model.script(calls(...orders));
  await intray.run("support");
  const lead = await signIn(intray, "lead");
  const first = await lead.read("/");
  expect(first).toContain(`${MAX_ROWS + 2} Actions waiting`);
  const second = `/?cursor=${/next=(\d+)/.exec(first)[1]}`;
  const shown = await lead.read(second);
  expect(shown).toContain(`${MAX_ROWS} more waiting`);
  for (const [, id] of shown.matchAll(/value="approve:(\w+)"/g)) await intray.decide({ id }, "reject");
  expect(await lead.read(second)).toContain(`${MAX_ROWS} Actions waiting`);

  // An address shows nobody an Action that they were not asked.
  const [{ id }] = await intray.actions();
  expect(await (await signIn(intray, "ops")).read(`/?cards=${id}&rows=${id}`)).not.toContain("refund");
});

test("a form's address shows only what Intray gave that person", async () => {
  const intray = await startIntray();
  intray.model.script(refund("A"));
  await intray.run("support");
  const [lead, ops] = [await signIn(intray, "lead"), await signIn(intray, "ops")];
  const [{ id }] = await intray.actions();
  const address = (await lead.act({ intent: `edit:${id}` })).headers.get("Location");
  expect(await lead.read(address)).toContain("Approve as edited");
  expect((await lead.get(address.replace("edit", "approve"))).status).toBe(302);
  expect((await ops.get(address)).status).toBe(302);
  expect(await intray.actions()).toHaveLength(1);
});

test("in a Review, an edit goes on to the next Action, and one that comes too late keeps its draft", async () => {
  const intray = await startIntray();
  intray.model.script(calls(...["A", "B", "C", "D"].map((order) => ["shop__refund", { order, amount: 1 }])));
  await intray.run("support");
  const lead = await signIn(intray, "lead");
  const follow = async (response) =>
    response.status === 303 ? lead.read(response.headers.get("Location")) : response.text();
  async function edit(step, meanwhile) {
    const form = await follow(await lead.act({ intent: intentIn(step, "edit") }));
    const [, id] = /name="label:(f\d+)" value="order"/.exec(form);
    await meanwhile?.();
    const typed = { [id]: "My own words", [`label:${id}`]: "order" };
    return follow(await lead.act({ intent: intentIn(form, "edit"), key: "k", ...typed }));
  }
  const second = await edit(await follow(await lead.act({ intent: "review-waiting" })));
  expect(second).toContain("2 of 4");
  const late = await edit(second, async () => intray.decide((await intray.actions())[0], "reject"));
  expect(late).toMatch(/This was not sent.*My own words/s);
});

test("a settings form saves only what was changed in it, even after an error", async () => {
  const intray = await startIntray();
  const lead = await signIn(intray, "lead");
  const form = await lead.read((await lead.act({ intent: "settings" })).headers.get("Location"));
  const shown = Object.fromEntries(
    [...form.matchAll(/name="(f\d)" value="([^"]*)"/g)].map(([, ...pair]) => pair),
  );
  const save = (changes, intent = intentIn(form, "settings")) =>
    lead.act({ intent, key: "k", ...shown, f4: "en", ...changes });
  await save({ f0: "07:30" });
  const again = await (await save({ f2: "lots" })).text();
  await save({ f2: "7" }, intentIn(again, "settings"));
  expect(await lead.read("/settings")).toMatch(/<dd>07:30<.*<dd>7</s);
});

test("the twin of a paused schedule is called that, and only its owner or an admin undoes a removal", async () => {
  const intray = await startIntray();
  const [lead, ops] = [await signIn(intray, "lead"), await signIn(intray, "ops")];
  const add = () => lead.act({ intent: "add-schedule", key: "k", f0: "support", f2: "daily", f4: "09:00" });
  const press = async (who, verb) =>
    answerIn(await who.act({ intent: `${verb}-schedule:${subjectFor("support#1")}` }));
  await add();
  await press(lead, "pause");
  expect(answerIn(await add())).toContain("Nothing was added: support#1 already does this, and is paused.");
  await press(lead, "remove");
  expect(await press(ops, "restore")).toContain("Only an admin");
  expect(await press(lead, "restore")).toBe("support#1 is back.");
  expect(await lead.read("/schedules")).toContain("support#1 (paused)");
});

test("a tool that an admin lowered is not called earned on a person's line", async () => {
  const intray = await startIntray({ skills: { support: { tools: ["mcp:shop:refund"] } } });
  intray.model.script(refund("A"), say("Finished."));
  await intray.run("support");
  await intray.decide((await intray.actions())[0], "approve");
  const lead = await signIn(intray, "lead");
  const page = await lead.read("/settings");
  await lead.act({ intent: intentIn(page.slice(page.indexOf("<h3>support")), "lower") });
  expect(await lead.read("/settings")).toContain("for lead: medium risk, lowered from high risk by lead.");
});

test("an approver finds the runs that they decided in, told apart, and the stats have the count and the true median", async () => {
  const intray = await startIntray();
  const lead = await signIn(intray, "lead");
  for (const [order, wait] of [
    ["A-1", "1m"],
    ["B-2", "59m"],
  ]) {
    intray.model.script(refund(order), say("Finished."));
    await intray.run("support", order === "A-1" ? `Refund ${order}` : { order, lines: [] });
    const [action] = await intray.actions();
    await lead.act({ intent: `hand:${action.id}`, key: order, f0: "ops" });
    await intray.post("/digest", { person: "ops" });
    await intray.advance(wait);
    await intray.decide(action, "approve", { person: "ops" });
  }
  expect(await (await signIn(intray, "ops")).read("/all")).toMatch(
    /<strong>order: B-2<.*for lead.*<strong>Refund A-1<.*for lead/s,
  );
  expect(await lead.read("/stats")).toContain(
    "<td>2</td><td>0%</td><td>100%</td><td>2</td><td>100%</td><td>30m</td>",
  );
});

test("a second reply under one letter leaves the first answer unread", async () => {
  const intray = await startIntray();
  intray.model.script(say("The letter."), say("First answer."), say("Second answer."));
  const { id } = await intray.run("support");
  const lead = await signIn(intray, "lead");
  for (const key of ["1", "2"]) await lead.act({ intent: `continue:${id}`, key, f0: "And?" });
  const unread = await lead.read("/unread");
  expect(["The letter.", "First answer.", "Second answer."].map((text) => unread.includes(text))).toEqual([
    false,
    true,
    true,
  ]);
});

test("the checklist can be finished with every letter read, and stays so when its runs are gone", async () => {
  const home = makeHome({ "intray.yaml": "listen: 127.0.0.1:0\npeople:\n  me: { timezone: UTC }" });
  const intray = await serve({ home, env: { INTRAY_API_TOKEN: TOKEN } });
  const me = await signIn(intray, "me");
  const run = (skill, key) => me.act({ intent: "pick", key, f0: skill, f1: "" });
  await run("note", "1");
  await me.act({ intent: intentIn(await me.read("/"), "approve") });
  expect(await me.read("/")).toContain('<li class="done"><strong>Approve its card<');
  for (const key of ["2", "3"]) await run("folder-watch", key);
  await me.act({ intent: intentIn(await me.read("/unread"), "read-listed") });
  expect(answerIn(await me.act({ intent: "digest" }))).toContain("nothing to report");
  expect(await me.read("/")).toContain("That is all of it");
  await intray.stored("update runs set skill = 'other'");
  expect(await me.read("/")).toContain("That is all of it");
});
