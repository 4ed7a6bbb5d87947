// Everyone's runs for admins and auditors, and what an auditor cannot do with them.
import { expect, test } from "vitest";
import { refund, startTeam, TEAM } from "../supervision/team.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { cli } from "../support/process.ts";

const people = { ...TEAM, wen: { slack: "U_WEN", auditor: true } };
const step = (tool, args) => ({
  steps: [{ id: "only", tool: `mcp:shop:${tool}`, args }],
  body: "All is in order.",
});
const skills = { brief: step("echo", { value: 1 }), check: step("status", {}) };
const runsOn = (page) => [...page.matchAll(/class="run" href="\/runs\/(\w+)"/g)].map(([, id]) => id);

test("admins and auditors list everyone's runs by person, skill, status and failing tool, and others their own", async () => {
  const intray = await startTeam({ config: { people }, skills });
  intray.shop.setState("Error: the calendar is locked");
  const failed = await intray.run("check", "", "boss");
  intray.model.script(call("shop__status"), say("I made do without."));
  const coped = await intray.run("support", "", "ops");
  for (let count = 0; count < 51; count++) await intray.run("brief", "", "ops");
  const ids = async (query) => (await intray.get(`/runs?${query}`)).items.map(({ id }) => id);

  const first = await intray.get("/runs?person=wen");
  expect(first.items).toHaveLength(50);
  expect((await ids(`cursor=${first.next}`)).slice(1)).toEqual([coped.id, failed.id]);
  expect((await intray.get("/runs?status=failed")).items).toMatchObject([
    {
      id: failed.id,
      owner: "boss",
      failure: { tool: "mcp:shop:status", error: "Error: the calendar is locked" },
    },
  ]);
  expect(await ids("owner=boss")).toEqual([failed.id]);
  expect(await ids("skill=support")).toEqual([coped.id]);
  expect(await ids("failingTool=mcp:shop:status")).toEqual([coped.id, failed.id]);
  expect(await ids("failingTool=mcp:shop:*&owner=ops")).toEqual([coped.id]);
  expect(await ids("failingTool=mcp:shop:echo")).toEqual([]);
  expect([await ids("person=boss"), await ids("person=boss&owner=ops")]).toEqual([[failed.id], []]);
  expect((await intray.get("/runs?status=broken")).error.code).toBe("invalid");
  expect((await cli(intray, "runs", "--failing-tool", "*status", "--owner", "boss")).stdout).toMatch(
    new RegExp(`^${failed.id} .* boss +check +failed .*the calendar is locked.*\n$`),
  );

  const [lead, boss] = [await signIn(intray, "lead"), await signIn(intray, "boss")];
  const page = await lead.read("/all?owner=&skill=brief&status=&failingTool=&q=");
  const older = await lead.read(`/all${page.match(/href="(\?cursor[^"]+)"/)[1].replaceAll("&amp;", "&")}`);
  expect([runsOn(page).length, runsOn(older).length]).toEqual([50, 1]);
  expect(await lead.read("/all?skill=support")).toContain(
    "mcp:shop:status failed: Error: the calendar is locked",
  );
  expect(await lead.read("/all?owner=wen")).toContain("No run matches.");
  const own = await boss.read("/all");
  expect([runsOn(own), own.includes("<select")]).toEqual([[failed.id], false]);
  expect((await boss.get(`/runs/${coped.id}`)).status).toBe(403);
});

test("an auditor reads any run, Action and letter, and decides, retries, cancels and marks nothing", async () => {
  const intray = await startTeam({ config: { people }, skills });
  intray.shop.setState("Error: the calendar is locked");
  const failed = await intray.run("check", "", "ops");
  intray.model.script(refund(), say("Finished."));
  const waiting = await intray.run("support", "", "ops");
  const [action] = waiting.actionIds;
  const stateOf = async () => [
    await intray.all("ops"),
    await intray.actions("ops"),
    await intray.unread("ops"),
  ];
  const before = await stateOf();
  expect(before[2]).toHaveLength(1);

  const page = await signIn(intray, "wen");
  for (const [run, text] of [
    [failed, "the calendar is locked"],
    [waiting, "A-1"],
  ]) {
    const shown = await page.read(`/runs/${run.id}`);
    expect(shown).toContain(text);
    expect(shown).not.toContain('name="intent"');
  }
  const onAction = ["approve", "reject", "edit", "snooze", "hand", "withdraw"].map(
    (verb) => `${verb}:${action}`,
  );
  const onLetter = ["open", "read", "useful"].map((verb) => `${verb}:${failed.letterId}`);
  for (const intent of [...onAction, ...onLetter, `cancel:${waiting.id}`, `run-again:${failed.id}`]) {
    const answer = await page.act({ intent });
    expect(answer.headers.get("Location"), intent).not.toContain("/view");
  }
  const asWen = { person: "wen" };
  const answers = [
    await intray.decide({ id: action }, "approve", asWen),
    await intray.post(`/runs/${waiting.id}/cancel`, asWen),
    await intray.post(`/runs/${failed.id}/retry`, asWen),
    await intray.post(`/letters/${failed.letterId}/read`, asWen),
    await intray.post(`/actions/${action}/withdraw`, asWen),
    await intray.post(`/runs/${waiting.id}/nudge`, asWen),
    await intray.post("/pause", asWen),
  ];
  expect(answers.map(({ status }) => status)).toEqual(answers.map(() => 403));

  const wen = intray.slack.user("U_WEN");
  for (const [id, text] of [
    [action, "A-1"],
    [failed.letterId, "the calendar is locked"],
    [failed.id, "the calendar is locked"],
  ]) {
    const count = wen.messages.length;
    await intray.after(wen.say(`show ${id}`));
    const shown = await intray.slack.until(() => wen.messages[count]);
    expect([shown.text, shown.buttons]).toEqual([expect.stringContaining(text), []]);
  }
  await intray.after(intray.boss.say(`show ${failed.id}`));
  expect((await intray.boss.sees(/ops/)).text).not.toContain("calendar");
  expect([await stateOf(), intray.shop.got("refund")]).toEqual([before, []]);
});

test("a server's own error is in an admin's status, and not in an auditor's", async () => {
  const intray = await startTeam({ config: { people } });
  intray.shop.refuseToStart();
  await intray.restart();
  const statusOf = async (person) => JSON.stringify(await intray.get(`/status?person=${person}`));
  expect(await statusOf("lead")).toContain("the shop is closed");
  expect(await statusOf("wen")).not.toContain("the shop is closed");
});

test("an auditor is not asked to approve, nor told that a call which waits may have happened, nor that nothing has run", async () => {
  const intray = await startTeam({ config: { people } });
  const wen = intray.slack.user("U_WEN");
  intray.model.script(refund(5, "A-1"), say("Refunded."));
  const { id, actionIds } = await intray.run("support", "", "ops");
  await wen.say(`show ${actionIds[0]}`);
  expect((await wen.sees("Waiting for approval · Refund")).buttons).toEqual([]);
  const page = await (await signIn(intray, "wen")).read(`/runs/${id}`);
  expect(page).toContain("Waiting for approval · Refund");
  expect(page).not.toContain("Approve?");
  await wen.say(`show ${id}`);
  expect((await wen.sees(/“Refund.*” waits for ops\./)).text).not.toContain("happen");
  await wen.say("stats");
  expect((await wen.sees("Spending by person")).text).not.toContain("Nothing has run");
});
