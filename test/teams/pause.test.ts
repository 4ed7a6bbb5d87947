import { expect, test } from "vitest";
import { databaseOf } from "../../src/config/home.ts";
import { pauseAfterRestore } from "../../src/lifecycle/restoring.ts";
import { Store } from "../../src/store/store.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { draw } from "../support/pictures.ts";
import { cli } from "../support/process.ts";

const REFUND = { order: "A-1", amount: 120 };
const SCRIPT = [call("shop__refund", REFUND), say("All refunded.")];
const HOOK = { skill: "support", webhook: { secret: "secret" } };
const TRUSTED = { interruptOn: { "mcp:shop:refund": false } };

async function deliver(intray, trigger, event) {
  const headers = { "X-Trigger-Secret": "secret", "Content-Type": "application/json" };
  const url = `${intray.service().url}/hooks/${trigger}`;
  return (await intray.after(fetch(url, { method: "POST", headers, body: JSON.stringify(event) }))).status;
}

test("a call that is approved during a pause waits through a restart, and is made once after resume", async () => {
  const { lead, ops, shop, model, ...intray } = await startIntray({ slack: true, feishu: true });
  model.script(...SCRIPT);
  await intray.after(ops.say("support"));
  await ops.sees("A-1");
  await intray.after(ops.say("暂停"));
  await ops.sees("管理员");
  expect((await intray.get("/pause")).paused).toBe(null);

  await intray.after(lead.say("pause wrong prices"));
  const answer = await lead.sees("Intray is paused by lead, since Mon 1 Jun, 10:00 (“wrong prices”).");
  await lead.sees("No call with an effect was under way.");
  const card = await ops.sees(/被 lead 暂停（原因：wrong prices）[\s\S]*A-1/);
  if (process.env.PICTURES) await draw({ "pause-answer": answer, "pause-card": card });
  await intray.after(ops.press(card, "批准"));
  await intray.restart("2026-06-01T14:00:00+02:00");
  expect(shop.got("refund")).toEqual([]);
  await ops.sees("暂停解除后执行");
  await intray.after(ops.say("状态"));
  const status = await ops.sees("管理员发送“恢复”");
  expect(status.buttons).toEqual([]);
  if (process.env.PICTURES) await draw({ "pause-status": status, "pause-approved": await ops.sees("A-1") });
  expect(await intray.get("/status")).toMatchObject({
    healthy: false,
    paused: { by: "lead", since: "2026-06-01T08:00:00.000Z", reason: "wrong prices" },
  });

  // Four hours is far past the run's working time.
  await intray.after(lead.press(answer, "Resume Intray"));
  await lead.sees("The pause is over. 1 run that waited will now go on.");
  expect(shop.got("refund")).toEqual([REFUND]);
  expect(await intray.all("ops")).toMatchObject([{ status: "done" }]);
  expect((await ops.sees("Refunded 120")).text).not.toContain("暂停");
  expect((await intray.get("/status")).healthy).toBe(true);
  expect(intray.stored(`select "by", via, detail from audit where type = 'pause' order by seq`)).toEqual([
    { by: "lead", via: "chat", detail: "Paused: wrong prices" },
    { by: "lead", via: "chat", detail: "Resumed." },
  ]);
});

test("a call in flight finishes and is counted; reads go on; calls that need no approval and notes wait", async () => {
  const skills = { trusted: TRUSTED, notes: { tools: ["builtin:remember"] } };
  const { lead, shop, model, ...intray } = await startIntray({ slack: true, skills });
  const second = { order: "A-2", amount: 5 };
  model.script(
    call("shop__refund", REFUND),
    call("shop__status"),
    call("shop__refund", second),
    say("Done."),
  );
  await intray.whileBusy(async () => {
    const release = shop.hold();
    await intray.run("trusted");
    await expect.poll(() => shop.got("refund")).toHaveLength(1);
    expect((await intray.post("/pause", {})).body).toMatchObject({ callsInFlight: 1, wasPaused: false });
    release();
  });
  expect(shop.order()).toEqual(["refund", "status"]);

  model.script(call("remember", { title: "Prices", text: "Prices are wrong." }), say("Noted."), say("Done."));
  await intray.after(lead.say("notes"));
  await lead.sees("Intray is paused by lead");
  expect((await intray.all()).map(({ status }) => status)).toEqual(["waiting", "waiting"]);

  // What was held is judged by the rules of the moment at which it is made.
  await intray.reconfigure({ rules: [{ tool: "mcp:shop:refund", deny: "No refunds today." }] });
  expect((await intray.post("/resume", {})).body).toMatchObject({ ended: "admin", runs: 2 });
  await lead.sees("Noted.");
  expect(shop.got("refund")).toEqual([REFUND]);
});

test("events are kept and start after resume, an urgent one is told at once, and missed slots follow catchUp", async () => {
  const triggers = {
    hook: { ...HOOK, skill: "trusted" },
    alerts: { ...HOOK, skill: "trusted", urgent: true, owner: "ops" },
    caught: { skill: "trusted", cron: "0 11 * * *" },
    dropped: { skill: "trusted", cron: "0 11 * * *", catchUp: "1h" },
  };
  const { lead, ops, shop, model, ...intray } = await startIntray({
    slack: true,
    skills: { trusted: TRUSTED },
    config: { triggers },
  });
  model.script(...SCRIPT);
  await intray.post("/pause", { reason: "migration" });
  expect([
    await deliver(intray, "hook", {}),
    await deliver(intray, "alerts", { alert: "disk full" }),
  ]).toEqual([202, 202]);
  await intray.advance("10s");
  const urgent = await ops.sees(/disk full.*paused by lead/);
  await lead.sees(/disk full.*paused by lead/);
  if (process.env.PICTURES) await draw({ "pause-urgent": urgent });
  await intray.post("/take", { person: "ops" });

  await intray.restart("2026-06-02T08:59:00+02:00");
  await intray.advance("2m");
  await lead.sees(/Intray is paused by lead \(“migration”\)\. This has lasted 23h/);
  expect(model.requests).toEqual([]);

  await intray.after(lead.say("resume"));
  expect(shop.got("refund")).toHaveLength(3);
  await intray.post("/digest", {});
  await lead.sees(/dropped[\s\S]*Intray was paused at the time/);
});

test("a restore's pause takes a second resume, and no late press of a button ends another pause", async () => {
  const { lead, ...intray } = await startIntray({ slack: true });
  await intray.after(lead.say("status"));
  await lead.press(await lead.sees("All is working"), "Pause Intray");
  await intray.after(lead.submit({ Reason: "checking" }));
  const answer = await lead.sees("(“checking”)");
  await intray.stop();
  const store = await Store.open(databaseOf(intray.home, intray.env), intray.clock);
  await store.write((tx) => pauseAfterRestore(tx, "a backup"));
  await store.close();
  await intray.start();

  await intray.after(lead.say("resume"));
  await lead.sees(/The pause is over\..*also restored from a backup.*"resume" once more/);
  await intray.after(lead.press(answer, "Resume Intray"));
  await lead.sees("That pause had already ended.");
  expect(await intray.get("/status")).toMatchObject({ paused: null, pausedByRestore: true });
  await intray.after(lead.say("恢复"));
  await lead.sees("Triggers run again.");
});

test("pause with a schedule's name pauses only that schedule, and words after resume end nothing", async () => {
  const triggers = { "morning-brief": { skill: "support", cron: "0 8 * * *" } };
  const { lead, model, ...intray } = await startIntray({ slack: true, config: { triggers } });
  await intray.after(lead.say("pause the morning brief"));
  expect(await intray.get("/status")).toMatchObject({ paused: null, triggers: [{ paused: true }] });

  model.script(...SCRIPT);
  await intray.run("support");
  const [action] = await intray.actions();
  await intray.post("/pause", {});
  await intray.after(lead.say("resume morning-brief"));
  await intray.after(lead.say("resume when the fix is out"));
  expect(await intray.get("/status")).toMatchObject({
    paused: { by: "lead" },
    triggers: [{ paused: false }],
  });
  await intray.after(lead.say(`approve ${action.id}`));
  await lead.sees(`Approved ${action.id}. Intray is paused by lead`);
});

test("pause with the name of a group's schedule pauses a member's own, and has an admin choose", async () => {
  const triggers = { morning: { skill: "support", cron: "0 8 * * *", owner: "@sales" } };
  const config = { triggers, groups: { sales: ["lead", "ops"] } };
  const { lead, ops, ...intray } = await startIntray({ slack: true, config });
  await intray.after(lead.say("pause morning"));
  expect((await intray.get("/pause")).paused).toBe(null);
  await lead.sees(/morning\/lead.*morning\/ops/s);
  await intray.after(ops.say("pause morning"));
  expect((await intray.get("/status")).triggers).toMatchObject([
    { name: "morning/lead", paused: false },
    { name: "morning/ops", paused: true },
  ]);
});

test("an admin pauses from the page, and everyone's pages and Home say so until it ends", async () => {
  const { ops, ...intray } = await startIntray({ slack: true });
  const [admin, colleague] = [await signIn(intray, "lead"), await signIn(intray, "ops")];
  await intray.after(ops.openHome());
  expect(await colleague.read("/status")).not.toContain("Pause Intray");
  expect(await admin.read("/status")).toContain("Pause Intray");
  const form = (await admin.act({ intent: "pause:" })).headers.get("Location");
  expect(await admin.read(form)).toContain("Everyone sees it.");
  await admin.act({ intent: "pause:", key: "k", f0: "<b>prices</b>" });
  expect(await colleague.read("/")).toMatch(/paused by lead, since Mon 1 Jun, 16:00 \(“&lt;b&gt;prices/);
  expect(ops.home.text).toContain("Intray is paused by lead");
  await intray.post("/resume", {});
  expect((await colleague.read("/")) + ops.home.text).not.toContain("paused by");
});

test("the command line pauses, warns whoever starts a run, and resumes", async () => {
  const intray = await startIntray();
  expect((await cli(intray, "pause", "wrong", "prices")).stdout).toContain("(“wrong prices”)");
  expect((await cli(intray, "run", "support")).stderr).toContain("Intray is paused by lead");
  expect((await intray.post("/resume", { person: "ops" })).status).toBe(403);
  expect((await cli(intray, "resume")).stdout).toContain("The pause is over.");
});
