// What the audit log records of a team's work and settings, and its export.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { databaseOf } from "../../src/config/home.ts";
import { csvLine } from "../../src/lib/csv.ts";
import { verifyAudit } from "../../src/runs/audit.ts";
import { Store } from "../../src/store/store.ts";
import { thaw } from "../storage/frozen-home.ts";
import { refund, startTeam, TEAM } from "../supervision/team.ts";
import { TOKEN } from "../support/api.ts";
import { calls, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { CLUSTER } from "../support/postgres.ts";
import { cli } from "../support/process.ts";

const WEN = { timezone: "Asia/Shanghai", locale: "zh", auditor: true };
const REFUND = "mcp:shop:refund";

const download = (intray, path) =>
  fetch(`${intray.service().url}/api${path}`, { headers: { Authorization: `Bearer ${TOKEN}` } });
const parseLines = (text) => text.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
const exported = async (intray, path) => parseLines(await (await download(intray, path)).text());
const changes = async (intray) => (await exported(intray, "/audit?type=change")).map(({ detail }) => detail);

async function verify({ home, env, clock }) {
  const store = await Store.open(databaseOf(home, env), clock);
  return verifyAudit(store.db).finally(() => store.close());
}

test("each effect has one row, with who was asked, the approvals that counted and the start of its result", async () => {
  const rules = [
    { tool: REFUND, args: { amount: { gt: 900 } }, deny: "Too much." },
    { tool: REFUND, args: { amount: { gt: 100 } }, approvers: ["lead", "ops", "boss"], approvals: 2 },
  ];
  const skills = { support: { interruptOn: { [REFUND]: { escalateAfter: "1h", expireAfter: "4h" } } } };
  const intray = await startTeam({ config: { rules }, skills, env: { SHOP_KEY: "hunter2-secret" } });
  const { model, shop } = intray;
  const decide = async (person, type, rest) =>
    intray.decide((await intray.actions(person))[0], type, { person, ...rest });
  model.script(
    refund(500, "V-1 hunter2-secret"),
    refund(950, "V-2"),
    refund(5, "V-3"),
    refund(6, "missing"),
    calls(["shop__status"]),
    refund(200, "V-4"),
    refund(7, "V-5"),
    say("Finished."),
  );
  await intray.run("support", "", "ops");
  await decide("ops", "approve");
  await decide("lead", "edit", { args: { order: "V-1 [secret]", amount: 400 } });
  const page = await signIn(intray, "boss");
  await page.act({ intent: `approve:${(await intray.actions("boss"))[0].id}` });
  await decide("ops", "reject", { message: "不对" });
  await decide("ops", "approve");
  await intray.post(`/actions/${(await intray.actions("lead"))[0].id}/withdraw`, { person: "ops" });
  expect(shop.got("refund").map(({ amount }) => amount)).toEqual([400, 6]);
  expect((await exported(intray, "/audit/effects")).at(-1)).toMatchObject({ outcome: "waiting" });
  await intray.advance("1d");

  const rows = await exported(intray, "/audit/effects");
  expect(rows).toMatchObject([
    {
      ...{ type: "effect", outcome: "done", onBehalfOf: "ops", skill: "support", tool: REFUND },
      args: { order: "V-1 [secret]", amount: 400 },
      asked: ["lead", "ops", "boss"],
      approvals: [
        { person: "lead", via: "api" },
        { person: "boss", via: "page" },
      ],
      rule: expect.stringContaining('"approvals":2'),
      result: "Refunded 400 on V-1 [secret]",
    },
    { type: "call", outcome: "refused", detail: "Too much.", args: { order: "V-2" } },
    { outcome: "rejected", asked: ["ops"], by: "ops", detail: "不对", approvals: [] },
    { outcome: "failed", approvals: [{ person: "ops", via: "api" }], result: "No such order" },
    { outcome: "withdrawn", args: { order: "V-4" }, by: "ops" },
    { outcome: "expired", args: { order: "V-5" }, asked: ["ops", "lead", "boss"] },
  ]);
  expect(await exported(intray, "/audit/effects?involving=lead")).toEqual([rows[0]]);
  expect((await cli(intray, "audit", "--effects")).stdout).toContain("approved by lead (api), boss (page)");

  expect(await verify(intray)).toMatchObject({ intact: true });
  await intray.stored(`update audit set result = null where seq = ${rows[0].seq}`);
  expect(await verify(intray)).toEqual({ intact: false, brokenAt: rows[0].seq });
  // An export that cannot be finished must not look like a whole one.
  await intray.stored(`update audit set args = '{' where seq = ${rows[0].seq}`);
  await expect(exported(intray, "/audit")).rejects.toThrow(/terminated|fetch failed/);
});

test("a call that was cut off has the outcome that a person gives it", async () => {
  const intray = await startTeam();
  await intray.run("support", "", "ops");
  await intray.whileBusy(async () => {
    intray.shop.hold();
    await intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
    await expect.poll(() => intray.shop.got("refund"), { timeout: 10_000 }).toHaveLength(1);
    intray.shop.kill();
  });
  expect(await exported(intray, "/audit/effects")).toMatchObject([{ outcome: "unknown" }]);
  await intray.decide((await intray.actions("ops"))[0], "happened", { person: "ops" });
  expect(await exported(intray, "/audit/effects")).toMatchObject([{ outcome: "happened", by: "ops" }]);
});

test("a change of rules, people or skills is recorded once, says what changed, and holds no secret", async () => {
  const [small, large] = [10, 500].map((gt) => ({ tool: REFUND, args: { amount: { gt } }, risk: "high" }));
  const rota = { people: ["ops", "boss"], every: "1d", from: "2026-06-01 12:00" };
  const config = { rules: [small], groups: { sales: ["ops"] }, rotas: { sre: rota } };
  const intray = await startTeam({ config, env: { SHOP_KEY: "hunter2-secret" } });
  let told = 0;
  const news = async () => {
    const all = await changes(intray);
    const fresh = all.slice(told);
    told = all.length;
    return fresh;
  };
  await intray.advance("1d");
  await intray.restart();
  expect(await news()).toEqual([]);

  await intray.reconfigure({ rules: [large] });
  expect(await news()).toEqual([
    expect.stringMatching(/^The rules were changed\. rules: \+ .*"gt":500.*, − .*"gt":10\b/),
  ]);
  await intray.reconfigure({ rules: [large, small] });
  await intray.reconfigure({ rules: [small, large] });
  expect((await news())[1]).toMatch(/"gt":500.*"gt":10.* → .*"gt":10.*"gt":500/);

  await intray.stop();
  intray.configure({
    rules: [small, large, { tool: REFUND, args: { order: "hunter2-secret" }, deny: "No." }],
    people: {
      ...TEAM,
      ops: { ...TEAM.ops, admin: true, vars: { pin: "zebra" } },
      wen: WEN,
      bob: { disabled: true },
    },
    groups: { sales: ["wen"] },
    rotas: { sre: { ...rota, every: "7d" } },
  });
  intray.home.writeSkill(
    "support",
    { tools: ["mcp:shop:refund"], interruptOn: { [REFUND]: false } },
    "Use zebra.",
  );
  await intray.start();
  await intray.restart();
  expect(await news()).toEqual([
    expect.stringContaining('"is":["[secret]"]'),
    "The person ops was changed. admin: false → true; vars.pin: added",
    "The person wen was added. auditor: + true",
    "The person bob was added. disabled: + true",
    'The group sales was changed. members: + "wen", − "ops"',
    'The rota sre was changed. every: "1d" → "7d"',
    expect.stringMatching(
      /^The skill support was changed\. tools: \+ "mcp:shop:refund", − "mcp:shop:\*"; interruptOn: .*instructions: changed/,
    ),
  ]);
  const kept = [
    await intray.stored("select * from audit"),
    await intray.stored('select * from "auditedSettings"'),
  ];
  expect(JSON.stringify(kept)).not.toMatch(/hunter2|zebra/);

  // With no reload: a skill applies as soon as it is saved.
  intray.home.writeSkill("extra", { tools: ["mcp:shop:status"] });
  await intray.run("extra");
  rmSync(`${intray.home.skills}/extra`, { recursive: true });
  await intray.after(intray.service().reload());
  expect((await news()).map((detail) => detail.split(".")[0])).toEqual([
    "The skill extra was added",
    "The skill extra was removed",
  ]);
  expect(await verify(intray)).toMatchObject({ intact: true });
});

test("the page exports the reader's own days for Excel, to admins and auditors alone", async () => {
  const config = { people: { ...TEAM, wen: WEN } };
  // Friday evening in Berlin, and ten to midnight in Shanghai.
  const intray = await startTeam({ config, at: "2026-06-05T23:50:00+08:00" });
  intray.model.script(refund(1, "凭证-1"), refund(2, "凭证-2"), say("Finished."));
  await intray.run("support", "", "ops");
  const approve = async () => intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
  await approve();
  await intray.reconfigure({ rules: [{ tool: "mcp:shop:reply", deny: "No." }] });
  await intray.advance("10m");
  await approve();

  const [wen, lead, ops] = await Promise.all(["wen", "lead", "ops"].map((id) => signIn(intray, id)));
  const friday = "from=2026-06-05&to=2026-06-05";
  const file = await wen.get(`/audit/export?${friday}`);
  expect(file.headers.get("Content-Disposition")).toContain("effects-2026-06-05-to-2026-06-05.csv");
  expect(
    Buffer.from(await file.arrayBuffer())
      .toString()
      .split("\r\n"),
  ).toEqual([
    expect.stringMatching(/^\ufeff时间,类型,状态,/),
    expect.stringMatching(
      /^"2026-06-05 23:50:00","操作","成功","ops",.*"ops","ops（API）","Refunded 1 on 凭证-1"/,
    ),
    expect.stringMatching(/"配置变更".*mcp:shop:reply/),
    "",
  ]);
  expect(await lead.read(`/audit/export?${friday}`)).toMatch(/"2026-06-05 18:00:00".*Refunded 2 on 凭证-2/);
  expect(await wen.read("/audit/export?from=2026-06-06&to=2026-06-06")).toMatch(
    /"ops","ops（API）","Refunded 2/,
  );
  expect(await wen.read(`/audit/export?${friday}&rows=entries`)).toMatch(/^seq,at,type,.*"ask"/s);
  expect(await wen.read("/audit")).toMatch(/凭证-2.*修改规则.*凭证-1/s);
  expect(await wen.read("/audit?from=2026-06-06&to=2026-06-05")).toContain("开始日期不能晚于结束日期");
  expect((await wen.get("/audit/export?from=Friday")).status).toBe(422);
  expect(await exported(intray, "/audit/effects?since=2026-06-06&person=wen")).toMatchObject([
    { args: { amount: 2 } },
  ]);
  expect((await intray.get("/audit?since=Friday")).error.message).toContain("since takes a date");

  expect(await ops.read("/")).not.toContain('href="/audit"');
  const refused = [ops.get("/audit"), ops.get("/audit/export"), download(intray, "/audit?person=ops")];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([403, 403, 403]);
});

test.each(["=1+1", "@SUM(A1)", "6222021234567890123", "000123", "12E3", "2026-06"])(
  "a spreadsheet keeps %s as text",
  (text) => {
    expect(csvLine([text, 7, 'a "b"'])).toBe(`"'${text}","7","a ""b"""\r\n`);
  },
);

test("the CSV of every record holds long arguments whole, and a name of digits as it was written", async () => {
  const intray = await startTeam({ skills: { 2026: { tools: ["mcp:shop:*"] } } });
  const order = "x".repeat(40_000);
  intray.model.script(refund(5, order), say("Finished."));
  await intray.run("2026");
  await intray.decide((await intray.actions())[0], "reject");
  const file = await (await download(intray, "/audit?type=decision&format=csv")).text();
  expect([file.includes(order), file.includes('"decision","2026","lead","2026"')]).toEqual([true, true]);
});

test.skipIf(!CLUSTER)(
  "of two replicas, one records a change, and one whose files lag behind does not undo it",
  async () => {
    const first = await startTeam();
    const second = await startTeam({ env: { INTRAY_DATABASE_URL: first.env.INTRAY_DATABASE_URL } });
    for (const replica of [first, second]) {
      replica.home.writeSkill("extra", { tools: ["mcp:shop:status"] });
      await replica.reconfigure({ rules: [{ tool: REFUND, deny: "No." }] });
      for (const each of [first, second]) await each.after(each.service().reload());
    }
    expect((await changes(first)).map((detail) => detail.split(".")[0]).sort()).toEqual([
      "The rules were changed",
      "The skill extra was added",
    ]);
    await second.stop();
  },
);

test("the first release's records verify under new ones, have rows, and are followed by no flood of changes", async () => {
  const { frozen, ...intray } = await thaw("0.1.0");
  expect(await changes(intray)).toEqual([]);
  const old = (await exported(intray, "/audit")).filter(
    ({ type, detail }) => type === "outcome" && detail === "done",
  );
  const done = (await exported(intray, "/audit/effects")).filter(({ outcome }) => outcome === "done");
  expect(done.map(({ seq }) => seq)).toEqual(old.map(({ seq }) => seq));
  const approvals = done.flatMap((row) => row.approvals);
  expect(approvals.length).toBeGreaterThan(0);
  expect(approvals.filter(({ via }) => !via)).toEqual([]);

  const [id] = frozen.answers[`/runs/${frozen.ids.approval}`].actionIds;
  await intray.decide({ id }, "approve");
  expect(await exported(intray, `/audit/effects?run=${frozen.ids.approval}`)).toMatchObject([
    { tool: "mcp:shop:label", approvals: [], result: null },
    { approvals: [{ person: "lead", via: "api" }], result: "Refunded 120.5 on 订单 A-1" },
  ]);
  expect(await verify(intray)).toMatchObject({ intact: true });
  expect((await exported(intray, "/audit"))[frozen.audit.entries - 1].hash).toBe(frozen.audit.head);
});
