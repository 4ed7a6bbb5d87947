import { expect, test } from "vitest";
import { calls, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { draw } from "../support/pictures.ts";
import { LARGE_NEEDS_BOSS, PEOPLE, refunds, startNightBatch } from "./night-batch.ts";

const start = (config = {}, options = {}) =>
  startNightBatch({ config: { triggers: {}, ...config }, ...options });
const withBoss = (attention) => ({ people: { ...PEOPLE, boss: { ...PEOPLE.boss, attention } } });
const nudge = async (intray, id, person = "ops") =>
  (await intray.post(`/actions/${id}/nudge`, { person })).body;

test("the owner's batch card names who has the rest, and withdrawing that call lets the run finish", async () => {
  const intray = await start({ rules: [LARGE_NEEDS_BOSS] });
  const { ops, boss, model } = intray;
  model.script(calls(...refunds([10, 900, 20])), say("Two are posted."));
  await intray.run("support", "", "ops");
  await intray.after(ops.openHome());
  expect(ops.messages[0].text).toMatch(/Waiting for others.*A-2.*With boss since 10:00: told 10:00/s);
  expect(ops.home.text).toContain("With boss since 10:00");
  await intray.after(ops.say("inbox"));
  expect(ops.messages.at(-1).text).toContain("With boss since 10:00");
  expect(boss.messages[0].text).not.toContain("Waiting for others");
  if (process.env.PICTURES) await draw({ "held-up-batch": ops.messages[0] });

  for (const action of await intray.actions("ops")) await intray.decide(action, "approve", { person: "ops" });
  await intray.press(ops, ops.messages[0], "Withdraw");
  expect(intray.orders()).toEqual(["A-1", "A-3"]);
  expect(boss.messages[0].text).toContain("ops withdrew this call, so it was not made.");
  expect(boss.messages[0].buttons).not.toContain("Approve");
  expect(model.results[1]).toMatch(/^ops withdrew this call .* Do not propose it again/);
  expect([...ops.messages, ops.home].map(({ text }) => text).join()).not.toContain("With boss");
  expect((await intray.unread("ops"))[0].headline).toBe("2 done, 1 withdrawn by ops. Two are posted.");
  expect((await intray.audit("decision")).at(-1)).toMatchObject({
    by: "ops",
    via: "chat",
    detail: "withdraw",
  });
});

test("after a withdrawal the batch goes on, and another tool's call goes back to the model", async () => {
  const intray = await start();
  intray.model.script(calls(...refunds([900, 10]), ["shop__label", { name: "all refunded" }]), say("Done."));
  const { actionIds } = await intray.run("support", "", "ops");
  await intray.after(intray.ops.say(`withdraw ${actionIds[0]}`));
  expect(intray.shop.order()).toEqual(["refund"]);
  expect(intray.model.results[2]).toContain("Propose it again if it is still right");
});

test("only the owner or an admin nudges or withdraws, and of a withdrawal and an approval exactly one wins", async () => {
  const intray = await start();
  intray.model.script(calls(...refunds([900])), say("Done."));
  const [id] = (await intray.run("support", "", "ops")).actionIds;
  for (const verb of ["nudge", "withdraw"])
    expect((await intray.post(`/actions/${id}/${verb}`, { person: "boss" })).status).toBe(403);
  expect((await intray.post(`/actions/${id}/withdraw`, { person: "lead" })).body.status).toBe("withdrawn");
  await intray.post("/digest", { person: "ops" });
  expect(intray.ops.messages.at(-1).text).toContain(`lead withdrew the call ${id}`);

  for (const approvesFirst of [true, false]) {
    const before = intray.orders().length;
    const [id] = (await intray.run("support", "", "ops")).actionIds;
    const approve = () => intray.decide({ id }, "approve", { person: "boss" });
    const withdraw = () => intray.post(`/actions/${id}/withdraw`, { person: "ops" });
    const answers = await Promise.all(approvesFirst ? [approve(), withdraw()] : [withdraw(), approve()]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(intray.orders().length - before).toBe(answers[approvesFirst ? 0 : 1].status === 200 ? 1 : 0);
  }
});

test("a withdrawal leaves trust as it was", async () => {
  const intray = await start({ rules: [] });
  intray.model.script(calls(["shop__label", { name: "a" }]), say("Done."));
  await intray.decide({ id: (await intray.run("support", "", "ops")).actionIds[0] }, "approve", {
    person: "ops",
  });
  const trust = await intray.stored("select * from trust");
  expect(trust).toHaveLength(1);
  const { actionIds } = await intray.run("support", "", "ops");
  expect((await intray.post(`/actions/${actionIds[0]}/withdraw`, { person: "ops" })).status).toBe(200);
  expect(await intray.stored("select * from trust")).toEqual(trust);
});

test("a nudge comes when the owner was told it would, once a day, and moves no clock", async () => {
  const intray = await start(withBoss({ gap: "2h" }));
  const { ops, boss } = intray;
  const [id] = (await intray.run("support", "", "ops")).actionIds;
  const [{ expiresAt }] = await intray.heldUp();
  await intray.after(ops.say(`nudge ${id}`));
  await ops.sees("boss will be pinged at about 12:00");
  await intray.advance("119m");
  expect(await nudge(intray, id)).toMatchObject({
    items: [{ outcome: "ping", at: "2026-06-01T10:00:00.000Z" }],
  });
  await intray.restart();
  expect(boss.messages).toHaveLength(1);
  await intray.advance("1m");
  expect(boss.messages).toHaveLength(2);
  expect(boss.messages[1].text).toContain("ops is waiting for this, and asks you to decide.");

  await intray.advance("3h");
  expect((await nudge(intray, id)).items[0].message).toBe(
    "boss got a nudge at 12:00, so no other was sent. You can nudge again from Tue 00:00.",
  );
  await intray.advance("3h");
  expect(boss.messages).toHaveLength(2);
  expect(await intray.heldUp()).toMatchObject([
    { expiresAt, waitsFor: [{ toldAt: "2026-06-01T08:00:00.000Z" }] },
  ]);
  expect((await intray.audit("escalation")).map(({ detail }) => detail)).toEqual(["Nudged boss."]);
});

test.each([
  ["a spent budget", { pingsPerDay: 1 }, "1h"],
  ["quiet hours", {}, "13h"],
])("a nudge waits out %s, and arrives when it was said to", async (_, attention, later) => {
  const intray = await start(withBoss(attention));
  const [id] = (await intray.run("support", "", "ops")).actionIds;
  await intray.advance(later);
  const before = intray.boss.messages.length;
  const [{ at }] = (await nudge(intray, id)).items;
  expect(at).toMatch(/^2026-06-02/);
  await intray.advance(new Date(Date.parse(at) - 1000).toISOString());
  expect(intray.boss.messages).toHaveLength(before);
  await intray.advance("1s");
  expect(intray.boss.messages).toHaveLength(before + 1);
  expect(await intray.heldUp()).toMatchObject([{ waitsFor: [{ nudgeOnItsWay: false, remindedAt: at }] }]);
});

test("a hand-over holds a call up too, and a nudge does not end a snooze", async () => {
  const intray = await start({ rules: [] });
  const { ops, boss } = intray;
  intray.model.script(calls(...refunds([900])), say("Done."));
  const [id] = (await intray.run("support", "", "ops")).actionIds;
  expect((await nudge(intray, id)).error.message).toContain("There is nobody to nudge");
  await intray.press(ops, ops.messages[0], "Hand to…", { To: "boss" });
  expect(ops.messages[0].text).toContain("With boss since 10:00: told 10:00");
  await intray.press(boss, boss.messages[0], "Snooze", {});
  expect(ops.messages[0].text).toContain("snoozed until");
  expect(await nudge(intray, id)).toMatchObject({ items: [{ outcome: "snoozed" }] });
});

test("where two must approve, whoever has approved no longer holds it up", async () => {
  const rule = { ...LARGE_NEEDS_BOSS, approvers: ["ops", "lead", "boss"], approvals: 2, selfApproval: false };
  const intray = await start({ rules: [rule] });
  intray.model.script(calls(...refunds([900])), say("Done."));
  const [id] = (await intray.run("support", "", "ops")).actionIds;
  const holders = async () => (await intray.heldUp())[0].waitsFor.map(({ person }) => person);
  expect(await holders()).toEqual(["boss", "lead"]);
  await intray.decide({ id }, "approve", { person: "lead" });
  expect(await holders()).toEqual(["boss"]);
  await intray.post(`/actions/${id}/withdraw`, { person: "ops" });
  expect((await intray.decide({ id }, "approve", { person: "boss" })).status).toBe(409);
  expect(intray.orders()).toEqual([]);
});

test("the page shows who holds a run up, and withdraws the call", async () => {
  const intray = await start();
  const { id, actionIds } = await intray.run("support", "", "ops");
  const page = await signIn(intray, "ops");
  for (const path of ["/", `/runs/${id}`])
    expect(await page.read(path)).toMatch(/With boss since 10:00.*value="withdraw:/s);
  expect(await (await signIn(intray, "boss")).read(`/runs/${id}`)).not.toContain('value="withdraw:');
  await page.act({ intent: `nudge:${actionIds[0]}` });
  await page.act({ intent: `withdraw:${actionIds[0]}` });
  expect(intray.orders()).toHaveLength(29);
  expect(await page.read(`/runs/${id}`)).toMatch(
    /29 done, 1 withdrawn by you.*ops nudged boss.*ops withdrew/s,
  );
});

test("in Feishu and Chinese, the owner nudges from her digest and withdraws by typing", async () => {
  const ops = { feishu: "ou_ops", timezone: "Europe/Berlin", locale: "zh" };
  const intray = await start({ people: { ...PEOPLE, ops } }, { feishu: true });
  const owner = intray.feishu.user("ou_ops");
  await intray.after(owner.say("support"));
  await owner.sees("10:00 起在等 boss：10:00 已通知");
  const [{ actionId }] = await intray.heldUp();
  await intray.after(owner.say("日报"));
  const digest = owner.messages.at(-1);
  await intray.after(owner.press(digest, "催办"));
  await owner.sees(/预计 \d\d:\d\d 提醒 boss/);
  await intray.after(owner.say(`撤回${actionId}`));
  const letter = await owner.sees("29 项已完成，1 项由你撤回。");
  if (process.env.PICTURES) await draw({ "held-up-zh": digest, "held-up-letter-zh": letter });
  expect(intray.orders()).toHaveLength(29);
  expect(owner.messages.map(({ text }) => text).join()).not.toContain("起在等 boss");
});

test("a nudge about urgent work keeps to the budget too", async () => {
  const alerts = { skill: "support", owner: "ops", cron: "5 10 * * *", urgent: true, escalateAfter: "never" };
  const intray = await start({ ...withBoss({ pingsPerDay: 0 }), triggers: { alerts } });
  await intray.advance("10m");
  const [{ actionId }] = await intray.heldUp();
  expect(await nudge(intray, actionId)).toMatchObject({ items: [{ outcome: "digest" }] });
  await intray.advance("1h");
  expect(intray.boss.messages).toHaveLength(1);
});

test("a call that was cut off cannot be withdrawn", async () => {
  const intray = await start();
  intray.model.script(calls(...refunds([10])), say("Done."));
  await intray.whileBusy(async () => {
    const release = intray.shop.hold();
    await intray.run("support", "", "ops");
    await expect.poll(intray.orders).toHaveLength(1);
    intray.shop.kill();
    release();
  });
  const [{ id }] = await intray.actions("ops");
  const { body } = await intray.post(`/actions/${id}/withdraw`, { person: "ops" });
  expect(body.error.message).toContain("may have taken effect, so it cannot be withdrawn");
});
