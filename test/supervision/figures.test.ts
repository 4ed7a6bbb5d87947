// The audit log, stats, status, settings and simulate.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { makeHome } from "../support/home.ts";
import { say } from "../support/model-server.ts";
import { cli } from "../support/process.ts";
import { workload } from "../support/workload.ts";
import { refund, startTeam, summaries } from "./team.ts";

test("the audit log says who did what for whom and by whose leave, exports as text, and shows tampering", async () => {
  const { lead, ops, model, ...intray } = await startTeam({
    skills: { support: { identity: "shop-bot" } },
    env: { SHOP_KEY: "hunter2-secret" },
  });
  model.script(refund(120, "A-1 hunter2-secret"), refund(5, "A-2"), say("Finished."));
  await intray.run("support", "", "ops");
  await intray.press(lead, ops.messages[0], "Approve");
  await intray.advance("1h");
  await intray.press(lead, lead.messages[0], "Edit", { amount: "60" });
  await intray.decide((await intray.actions("ops"))[0], "reject", {
    person: "ops",
    message: '=cmd|"calc", 不对',
  });

  const { stdout } = await cli(intray, "audit", "--json", "--person", "lead");
  const entries = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(entries.map(({ type }) => type)).toEqual(["refusal", "decision", "call", "outcome"]);
  expect(entries[2]).toMatchObject({
    ...{
      agent: "shop-bot",
      onBehalfOf: "ops",
      tool: "mcp:shop:refund",
      resource: "order=A-1 [secret]",
      by: "lead",
    },
    ...{ args: { amount: 120 }, editedArgs: { amount: 60 } },
  });

  const verify = async () => (await cli(intray, "audit", "--verify", "--json")).json();
  expect(await verify()).toMatchObject({ intact: true, entries: 9 });
  intray.stored(`update audit set "by" = '=1+1' where seq = 9`);
  expect(await verify()).toEqual({ intact: false, brokenAt: 9 });
  const csv = (
    await cli(intray, "audit", "--format", "csv", "--type", "decision", "--since", "2026-06-01")
  ).stdout.split("\r\n");
  expect(csv).toHaveLength(4);
  expect(csv[2]).toContain(`"'=1+1","api","","reject: =cmd|""calc"", 不对"`);
  intray.stored("delete from audit where seq = 9");
  expect(await verify()).toEqual({ intact: false, brokenAt: 9 });
});

test("stats counts stepping in, decision times and unchanged proposals, and warns of approvals that are too fast", async () => {
  const { lead, ops, model, ...intray } = await startTeam({
    config: { attention: { pingsPerDay: "unlimited", gap: 0 } },
    skills: { quiet: {} },
  });
  for (const [index, wait] of ["1s", "1s", "2s", "2s", "3s", "10m", "20m", "40m"].entries()) {
    model.script(refund(index + 1), say("Finished."));
    await intray.run("support");
    await intray.advance(wait);
    await intray.press(
      lead,
      lead.messages.at(-1),
      ...(index < 6 ? ["Approve"] : index < 7 ? ["Edit", { amount: "99" }] : ["Reject", {}]),
    );
    await expect.poll(() => intray.unread()).toHaveLength(index + 1);
  }
  model.script(say("[SILENT]"));
  for (const skill of ["support", "support", "quiet"]) await intray.run(skill);
  await intray.post(`/letters/${(await intray.unread())[0].id}/rating`, { useful: false });
  await lead.press(await lead.slash(`show ${(await intray.unread())[0].id}`), "Useful");
  await lead.sees("Marked useful.");

  const { text } = await lead.slash("stats support 7d");
  expect(text).toContain(
    "10 runs; a person had to step in on 80%. 20% were silent. 8 decisions, taking 2s (median) and 40m (95th percentile). 75% of proposals accepted unchanged. 1 of 2 rated letters useful. 1,800 tokens.",
  );
  expect(text).toContain("lead gave 5 of 6 approvals within 5 seconds");
  expect(text).toContain("8.0 pings a day and at most 8, with no limit.");
  expect((await ops.slash("统计")).text).toMatch(/Nothing has run in this time.\s*ops\n[^\n]*$/);
  expect((await cli(intray, "stats")).stdout).toMatch(
    /support +10 +20% +80% +8 +75% +2s +40m +1 of 2 +1,800/,
  );
});

test("status tells quiet from dead, and the heartbeat goes only while all is well", async () => {
  let beats = 0;
  const monitor = createServer((_, response) => response.end(String(++beats))).listen(0, "127.0.0.1");
  await once(monitor, "listening");
  onTestFinished(() => monitor.close().closeAllConnections());
  const { lead, model, home, ...intray } = await startTeam({
    config: {
      heartbeatUrl: `http://127.0.0.1:${monitor.address().port}/ping`,
      triggers: { poll: { skill: "support", cron: "2 * * * *" } },
    },
  });
  model.script(say("[SILENT]"));
  const before = beats;
  await intray.advance("3m");
  expect(beats - before).toBe(3);
  expect((await lead.slash("status")).text).toMatch(
    /All is working.*slack is connected.*poll last ran Mon 1 Jun, 10:02 \(silent\). Next: Mon 1 Jun, 11:02.*100 of 5,000,000 tokens/s,
  );

  home.write("skills/support/SKILL.md", "---\ntools: [\n---");
  await intray.advance("3m");
  expect(beats - before).toBe(3);
  expect(await cli({ ...intray, home }, "status")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/needs attention.*trigger poll, since .* is unavailable/s),
  });
});

test("settings in chat override the file, across restarts, until they are reset", async () => {
  const { ops, model, ...intray } = await startTeam();
  const card = await ops.slash("settings");
  const errors = await intray.press(ops, card, "Change", {
    "Digest time": "noon",
    "Pings a day": "-1",
    "Time zone": "CST",
  });
  expect(Object.keys(errors)).toEqual(["Digest time", "Pings a day", "Time zone"]);
  await ops.submit({
    "Digest time": "１８：００",
    "Pings a day": "0",
    "Time zone": "Asia/Shanghai",
    "Quiet hours": "",
    Language: "中文",
  });
  await ops.sees("已保存。");

  await intray.restart();
  await intray.run("support", "", "ops");
  await intray.advance("119m");
  expect(ops.messages).toEqual([]);
  await intray.advance("1m");
  expect(summaries(ops)).toEqual(["【日报】待处理 · Refund：order A-1，amount 120"]);
  await ops.press(await ops.slash("设置"), "恢复默认");
  await ops.sees(/Digest time: 09:00.*Europe\/Berlin/s);
});

test("simulate replays the recorded history, or a file, under other settings", async () => {
  const intray = await startTeam({ at: new Date(Date.now() - 86_400_000).toISOString() });
  await intray.run("support", "", "ops");
  const recorded = (await cli(intray, "simulate", "--person", "ops", "--pings", "0", "--json")).json();
  expect(recorded).toMatchObject({
    actions: 1,
    results: [{ name: "as now" }, { name: "0 a day", pingsPerDay: 0 }, { pingsPerDay: 1 }],
  });

  const home = makeHome({ "intray.yaml": { people: { me: { timezone: "UTC" } } } });
  const lines = workload({ seed: 2, start: Date.UTC(2026, 5, 1), days: 10, perDay: 40 }).map(({ at, risk }) =>
    JSON.stringify({ at: new Date(at), risk }),
  );
  const simulate = (text) => {
    home.write("history.jsonl", text);
    return cli({ home }, "simulate", "--file", `${home.root}/history.jsonl`, "--pings", "1");
  };
  expect((await simulate(`\ufeff${lines.join("\r\n")}\r\n`)).stdout).toMatch(
    /as now +1 a day +ask every time\nPings a day +\d\.\d +1\.0 +40\.0/,
  );
  expect(await simulate(`${lines[0]}\n{"at": "Monday", "risk": "high"}`)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/history.jsonl:2: at: Expected a time/),
  });
});
