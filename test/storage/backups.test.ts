import { existsSync, lstatSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HAS_DOVECOT, mail } from "../mail/mail.ts";
import { startDovecot } from "../support/dovecot.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { CLUSTER } from "../support/postgres.ts";
import { cli } from "../support/process.ts";
import { approveServers } from "../support/world.ts";

const LABEL = {
  steps: [{ id: "label", tool: "mcp:shop:label" }],
  interruptOn: { "mcp:shop:label": false },
  body: "Labelled.",
};

async function backUp(intray) {
  const folder = join(intray.home.parent, "backup");
  expect(await cli(intray, "backup", folder)).toMatchObject({ code: 0, stderr: "" });
  return async () => {
    await intray.stop();
    if (CLUSTER) await intray.useNewDatabase();
    expect(await cli(intray, "restore", folder)).toMatchObject({ code: 0, stderr: "" });
    expect((await cli(intray, "mcp", "--json")).stdout).not.toMatch(/"shop"[^}]*"approved": true/);
    await approveServers(intray.home, intray.env);
    await intray.start();
  };
}

test("a backup is made while serving, and its restore repeats nothing that was done after it", async () => {
  const triggers = {
    tick: { skill: "label", cron: "0 * * * *" },
    hook: { skill: "label", webhook: { secret: "secret" } },
  };
  const intray = await startIntray({
    slack: true,
    skills: { label: LABEL, support: { interruptOn: LABEL.interruptOn } },
    config: { triggers },
  });
  const { shop, model, lead, home } = intray;
  const refund = call("shop__refund", { order: "A-1", amount: 5 });
  model.script(refund, call("shop__label"), say("Done."));
  const [waiting, approved] = [await intray.run("support"), await intray.run("support")];
  // One is approved, and held up by its server.
  const mend = shop.refuseToStart();
  shop.kill();
  await expect.poll(async () => (await intray.get("/status")).healthy).toBe(false);
  await intray.decide((await intray.actions())[1], "approve");
  const restore = await backUp(intray);
  expect((await cli(intray, "restore", join(home.parent, "backup"))).stderr).toContain("already serving");

  mend();
  await intray.advance("1m");
  await intray.decide((await intray.actions())[0], "approve");
  await intray.advance("1h");
  const made = shop.order();
  expect(made).toEqual(["refund", "label", "refund", "label", "label"]);

  rmSync(join(home.skills, "label"), { recursive: true });
  await restore();
  await intray.advance("2h");
  const hook = await fetch(`${intray.service().url}/hooks/hook`, {
    method: "POST",
    headers: { "X-Trigger-Secret": "secret" },
  });
  const byHand = await intray.run("label");
  expect([hook.status, shop.order(), existsSync(join(home.skills, "label"))]).toEqual([503, made, true]);
  expect((await intray.actions()).map(({ runId }) => runId)).toEqual([waiting.id, approved.id, byHand.id]);
  await lead.sees("may have been done since");

  const status = await lead.slash("status");
  await intray.ops.press(status, "Resume");
  await intray.ops.sees("Only an admin");
  await intray.after(lead.press(status, "Resume"));
  await lead.sees("Triggers run again");
  await intray.decide((await intray.actions())[0], "approve");
  expect((await intray.actions()).at(-1)).toMatchObject({ runId: waiting.id, tool: "mcp:shop:label" });
  await intray.advance("1h");
  expect(shop.order()).toEqual([...made, "refund", "label"]);
  expect((await cli(intray, "audit", "--verify", "--json")).json().intact).toBe(true);
});

test.skipIf(!HAS_DOVECOT)("mail that came after the backup is read again, and asks", async () => {
  const dovecot = await startDovecot();
  const triggers = { desk: { skill: "label", mail: { ...dovecot.settings, from: "*" } } };
  const intray = await startIntray({ skills: { label: LABEL }, config: { triggers } });
  const receive = () => dovecot.deliver(mail("Label it")).then(() => intray.advance("1m"));
  const restore = await backUp(intray);
  await receive();
  await restore();
  await intray.post("/resume");
  await receive();
  expect([intray.shop.order(), (await intray.actions()).length]).toEqual([["label", "label"], 1]);
});

test("after a restore, a change that a watch handled asks, and so does a tool that had earned trust", async () => {
  const skills = { label: { ...LABEL, watch: { tool: "mcp:shop:status" } } };
  const intray = await startIntray({ skills });
  const { shop } = intray;
  intray.model.script(call("shop__label"), say("Done."));
  await intray.run("support");
  await intray.decide((await intray.actions())[0], "approve");
  await intray.run("label");
  expect(intray.stored("select id from trust")).toHaveLength(1);
  const restore = await backUp(intray);
  shop.setState("Changed");
  await intray.run("label");

  await restore();
  await intray.post("/resume");
  expect([(await intray.run("label")).status, shop.got("label").length]).toEqual(["waiting", 3]);
  expect(intray.stored("select id from trust where approvals > 0")).toEqual([]);
  await intray.decide((await intray.actions())[0], "reject");
});

test("a restore wakes nobody for an urgent report that may have been taken up since", async () => {
  const alert = { skill: "label", owner: "ops", cron: "1 * * * *", urgent: true, escalateAfter: "10m" };
  const intray = await startIntray({
    slack: true,
    skills: { label: LABEL },
    config: { triggers: { alert } },
  });
  await intray.advance("2m");
  expect(intray.ops.messages[0].buttons).toContain("I have it");
  const restore = await backUp(intray);
  await restore();
  await intray.advance("30m");
  expect([intray.ops.messages.length, intray.lead.messages.length]).toEqual([1, 0]);
});

test("a backup has what a linked folder holds, and cannot be served as it is", async () => {
  const intray = await startIntray();
  const { parent, workspace } = intray.home;
  renameSync(workspace, join(parent, "mount"));
  symlinkSync(join(parent, "mount"), workspace);
  writeFileSync(join(workspace, "note.md"), "Kept");
  await backUp(intray);
  const copy = join(parent, "backup", "workspace");
  expect([lstatSync(copy).isDirectory(), readdirSync(copy)]).toEqual([true, ["note.md"]]);
  const served = await cli({ home: intray.home, env: {} }, "serve", "--home", join(parent, "backup"));
  expect(served.stderr).toMatch(/is a backup.*intray restore/);
});
