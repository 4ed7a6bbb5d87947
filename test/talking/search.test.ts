// Finding a run by what its page shows, and by nothing that the reader may not see.

import { join } from "node:path";
import { expect, test } from "vitest";
import { onBothPlatforms } from "../chat/platforms.ts";
import { thaw } from "../storage/frozen-home.ts";
import { crmOverHttp, signIn } from "../support/crm.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn as openPage } from "../support/page.ts";
import { draw } from "../support/pictures.ts";
import { CLUSTER } from "../support/postgres.ts";
import { cli } from "../support/process.ts";
import { PEOPLE } from "../support/world.ts";
import { closeDeal, startWithCrm } from "../teams/crm-team.ts";

const skills = {
  note: { steps: [{ id: "only", tool: "mcp:shop:status" }], body: "Noted." },
  check: { steps: [{ id: "only", tool: "mcp:shop:status" }], body: "All is in order." },
};

const finder =
  (intray, path = "/runs?") =>
  async (words, person = "lead") =>
    (await intray.get(`${path}${new URLSearchParams({ q: words, person })}`)).items.map(
      ({ id, runId }) => runId ?? id,
    );

test("a run is found by an order number in a call, two words apart, an accent, or a failure's headline", async () => {
  const intray = await startIntray({ skills });
  const find = finder(intray);
  intray.shop.setState(
    '{"customer":"Andr\\u00e9","note":"first\\nparcel","城市":"张伟的退款订单已发往杭州"}',
  );
  intray.model.script(
    call("shop__status"),
    call("shop__refund", { order: "SO-20260048213", amount: 120 }),
    call("shop__reply", { body: "Sorry" }),
    say("The kettle was broken on arrival."),
  );
  const { id } = await intray.run("support", "Complaint from ÉMILE Strauß");
  const [action] = await intray.actions();
  expect(await find("SO-20260048213"), "while it waits").toEqual([id]);
  await intray.decide(action, "edit", { args: { order: "SO-20260048213", amount: 735 } });
  await intray.decide((await intray.actions())[0], "reject", { message: "Too curt" });
  intray.shop.setState("Error: the calendar is locked");
  const failed = await intray.run("check", "50% 🚨");

  const { letterId } = await intray.show(id);
  // biome-ignore format: a list
  const ofTheRun = [
    "48213", "2026004", "60048", "ＳＯ－２０２６００４８２１３", "arrival kettle", "émile", "EMILE strauss", "complain", "fund",
    "andre", "parcel", "735", "curt", "support", id, action.id, letterId, "退款", "杭州退款", "张伟", "伟", "张伟 kettle",
    'kettle" (arrival*', "kettle:{arrival}\0",
  ];
  for (const words of ofTheRun) expect(await find(words), words).toEqual([id]);
  for (const words of [failed.reason, "check failed", "失败", "%", "🚨"])
    expect(await find(words), words).toEqual([failed.id]);
  for (const words of [
    "48214",
    "kettle calendar",
    "kettle OR calendar",
    "伟张",
    "nparcel",
    "*",
    "' or 1=1 --",
  ])
    expect(await find(words), words).toEqual([]);

  expect(await finder(intray, "/inbox?box=unread&")("48213")).toEqual([id]);
  expect(await finder(intray, "/inbox?box=all&")("48213")).toEqual([id]);
  expect(await (await openPage(intray, "lead")).read("/all?q=48213")).toContain(`href="/runs/${id}"`);
  expect((await cli(intray, "runs", "-q", "emile 48213")).stdout).toMatch(new RegExp(`^${id} .*\n$`));
  expect((await intray.get(`/runs?q=${"x".repeat(201)}`)).error.code).toBe("invalid");
});

test("a search goes page by page with the other filters, and finds only the runs of whoever asks", async () => {
  const intray = await startIntray({ skills });
  const checks = [];
  for (let count = 0; count < 3; count++) {
    checks.unshift((await intray.run("check", "invoice", "ops")).id);
    for (let more = 0; more < 3; more++) await intray.run("note", "invoice");
  }
  const first = await intray.get("/runs?q=invoice&skill=check&limit=2");
  const second = await intray.get(`/runs?q=invoice&skill=check&limit=2&cursor=${first.next}`);
  expect([[...first.items, ...second.items].map(({ id }) => id), second.next]).toEqual([checks, null]);
  expect(await finder(intray)("invoice", "ops")).toEqual(checks);
  expect(await finder(intray)("noted", "ops")).toEqual([]);

  await intray.reconfigure({ people: { lead: PEOPLE.lead, olga: PEOPLE.ops } });
  expect(await finder(intray)("invoice", "olga"), "under their new key").toEqual(checks);
});

test("an event that joins a waiting group is found", async () => {
  const hook = { skill: "note", webhook: { secret: "the-hook-key" }, group: "10m" };
  const intray = await startIntray({ skills, config: { triggers: { alerts: hook } } });
  const find = finder(intray);
  for (const fault of ["overheated", "unplugged"]) {
    const body = JSON.stringify({ host: "db1", fault });
    const headers = { "X-Trigger-Secret": "the-hook-key", "Content-Type": "application/json" };
    await intray.after(fetch(`${intray.service().url}/hooks/alerts`, { method: "POST", headers, body }));
    expect(await find(`alerts ${fault}`)).toHaveLength(1);
  }
  expect(await find("overheated unplugged")).toHaveLength(1);
});

test("no part of a secret finds a run, even if it became a secret after the run was indexed", async () => {
  const intray = await startIntray({ skills, env: { OPENAI_API_KEY: "sk-walrus7741" } });
  const find = finder(intray);
  const { id } = await intray.run("note", "keys sk-walrus7741 and pelican5519");
  expect([await find("walrus"), await find("pelican")]).toEqual([[], [id]]);
  await intray.reconfigure({ triggers: { hook: { skill: "note", webhook: { secret: "pelican5519" } } } });
  expect([await find("pelican"), await find("keys")]).toEqual([[], [id]]);
  expect(await finder(intray, "/inbox?box=unread&")("pelican")).toEqual([]);
});

test("the approver of a private run finds its card, and nothing else of it", async () => {
  const rules = [{ tool: "mcp:crm:close_deal", approvers: ["bob"] }];
  const intray = await startWithCrm(await crmOverHttp(), { rules });
  const [find, findCard] = [finder(intray), finder(intray, "/inbox?box=action&")];
  await signIn(intray, "amy");
  intray.model.script(closeDeal, say("Closed."));
  const { id } = await intray.run("brief", "the merger", "amy");
  expect([await findCard("close D-1", "bob"), await findCard("merger", "bob")]).toEqual([[id], []]);
  await intray.decide((await intray.actions("bob"))[0], "approve", { person: "bob" });
  const found = await Promise.all(["amy", "lead", "bob", "cat"].map((person) => find("merger", person)));
  expect(found).toEqual([[id], [id], [], []]);
});

test("the index outlives a restart and a restore, and loses what is pruned", async () => {
  const intray = await startIntray({ skills, config: { retention: { silent: "2d", transcripts: "2d" } } });
  const find = finder(intray);
  intray.shop.setState("A heron is on the roof");
  const { id, letterId } = await intray.run("note", "birds");
  intray.model.script(say("[SILENT]"));
  const silent = await intray.run("support", "birds");
  await intray.post(`/letters/${letterId}/read`, {});
  await intray.restart();
  expect(await find("birds")).toEqual([silent.id, id]);

  const backup = join(intray.home.parent, "backup");
  expect(await cli(intray, "backup", backup)).toMatchObject({ code: 0 });
  await intray.stop();
  if (CLUSTER) await intray.useNewDatabase();
  expect(await cli(intray, "restore", backup)).toMatchObject({ code: 0 });
  await intray.start();
  expect(await find("heron")).toEqual([id]);

  await intray.advance("4d");
  expect([await find("heron"), await find("birds")]).toEqual([[], [id]]);
  expect(await intray.stored("select 1 as one from runIndex")).toHaveLength(1);
});

test("steps leave the index alone, and it follows by itself, also after a stop", async () => {
  const intray = await startIntray({ skills });
  const indexed = async () => (await intray.stored("select 1 as one from runIndex")).length;
  await intray.run("note");
  expect(await indexed()).toBe(0);
  await intray.advance("15s");
  expect(await indexed()).toBe(1);
  await intray.run("note");
  await intray.restart();
  expect(await indexed()).toBe(2);
});

test("every run that an earlier release stored is found", async () => {
  const intray = await thaw("0.1.0");
  const { items } = await intray.get("/runs?limit=500");
  expect(items.length).toBeGreaterThan(10);
  for (const { id, skill } of items) expect(await finder(intray)(`${skill} ${id}`)).toContain(id);
});

onBothPlatforms(({ start, platform, people }) => {
  test("history lists a person's runs a page at a time, and each line opens its run", async () => {
    const config = { people: { ...people, guest: { ...people.guest, locale: "zh" } } };
    const { ops, guest, channel, ...intray } = await start({ skills, config });
    await intray.run("check", "invoice 1001", "ops");
    for (let number = 2; number <= 9; number++) await intray.run("note", `invoice 100${number}`, "ops");
    await intray.run("note", "发票 2001", "guest");

    await intray.after(ops.say("history Invoice"));
    const first = await ops.sees("Runs with “Invoice”");
    expect(first.buttons).toEqual([...Array(8).fill("Open"), "Older"]);
    await intray.after(ops.press(first, "Older"));
    const second = await ops.sees("invoice 1001");
    await intray.after(ops.press(second, "Open"));
    await ops.sees("Evidence");

    await intray.after(ops.say("history 发票"));
    await ops.sees("No run has all of these words");
    await intray.after(ops.say(`history ${"long ".repeat(50)}`));
    await ops.sees("up to 200 characters");
    await intray.after(guest.mention(channel, "历史"));
    const chinese = await guest.sees("最近的任务");
    expect([chinese.text.includes("发票 2001"), chinese.text.includes("invoice")]).toEqual([true, false]);
    expect(JSON.stringify(channel.messages)).not.toContain("2001");
    if (process.env.PICTURES)
      await draw({ [`history-${platform}`]: first, [`history-zh-${platform}`]: chinese });
  });
});
