import { expect, test } from "vitest";
import { startWithClient } from "../support/clients.ts";
import { signIn } from "../support/page.ts";
import { draw } from "../support/pictures.ts";

const DEPLOY = { service: "checkout", limits: { cpu: 2, zones: ["a", "b"] } };
const SESSION = "0b6f3c1e-52aa-4c0e-9d11-7f3a5c2e91d4";
const DISKS = "Filesystem  Size  Used\n/dev/sda1   50G   45G";

const READERS = [
  [
    "lead",
    {
      from: "the client “nightly” · Session 5c2e91d4",
      upTo: "It is now up to nightly",
      never: "never came back",
      unknown: "nightly may or may not have made this call",
    },
  ],
  [
    "ops",
    {
      from: "客户端 nightly · 会话 5c2e91d4",
      upTo: "接下来由 nightly 自行执行",
      never: "一直没有取走",
      unknown: "无法确定 nightly 是否已执行",
    },
  ],
];
const BOTH = { slack: true, feishu: true };

test.each(READERS)(
  "%s is told which client asks, and what is and is not known of its call",
  async (owner, says) => {
    const settings = { owner, urgent: true, expireAfter: "30m", outcomeWithin: "3m", escalateAfter: "never" };
    const { client, ...intray } = await startWithClient(settings, BOTH);
    const reader = intray[owner];
    const ask = await client.ask("deploy", DEPLOY, { session: SESSION, reason: "The fix is merged." });
    const asking = await reader.sees("The fix is merged.");
    expect(asking.summary).toContain("nightly");
    expect(asking.text).toContain(says.from);
    const [action] = await intray.actions(owner);
    expect(action.why).toContain("a client's own tools are high risk");

    await intray.decide(action, "approve", { person: owner });
    const approved = await reader.sees(says.upTo);
    await client.claim(ask);
    await intray.advance("4m");
    const unknown = await reader.sees(says.unknown);
    await intray.decide((await intray.actions(owner))[0], "happened", { person: owner });

    await client.ask("restart", { service: "search" });
    await intray.advance("2m");
    await intray.decide((await intray.actions(owner))[0], "approve", { person: owner });
    await intray.advance("35m");
    const lapsed = await reader.sees(says.never);
    for (const { text, buttons } of reader.messages) {
      expect(text).not.toMatch(/skill|技能|about to be made|即将执行|cut off|中断/);
      expect(buttons.join()).not.toMatch(/again|重新|重试/);
    }
    if (process.env.PICTURES)
      await draw({ "client-1": asking, "client-2": approved, "client-3": unknown, "client-4": lapsed });
  },
);

test("a call with no schema can be edited, nested values too", async () => {
  const { client, lead, ...intray } = await startWithClient({}, { slack: true });
  const ask = await client.ask("deploy", DEPLOY);
  await intray.advance("5m");
  await lead.press(await lead.sees("checkout"), "Edit");
  await lead.form();
  expect(await intray.after(lead.submit({ "limits › cpu": "4", "limits › zones": "a" }))).toEqual({});
  expect((await client.read(ask)).args).toEqual({ service: "checkout", limits: { cpu: 4, zones: ["a"] } });
});

test.each(["lead", "ops"])(
  "%s's digest tells a client's commands, sessions and failures apart",
  async (owner) => {
    const settings = { owner, interruptOn: { "client:*": false } };
    const { client, ...intray } = await startWithClient(settings, BOTH);
    for (const service of ["search", "billing"]) {
      const ask = await client.ask("restart", { service });
      await client.claim(ask);
      await client.outcome(ask, true, "It is up.");
    }
    await client.report("Fixed the flaky test.", { session: "tests" });
    await client.report(`Disks:\n\n${DISKS}\n\nRemoved *.log and *.tmp from __pycache__ <!channel>`, {
      session: "disks",
    });
    await client.report("Backing up.\n12 files.\nNo space left on device", { failed: true });
    await client.report("The certificate has expired.", { failed: true });
    await client.report("The certificate has expired.", { failed: true });
    await intray.advance("24h");

    const digest = await intray[owner].sees("Fixed the flaky test.");
    for (const part of [
      "search",
      "billing",
      " tests",
      " disks",
      "No space left on device",
      "The certificate has expired.",
      DISKS,
      "*.log and *.tmp from __pycache__",
    ])
      expect(digest.text).toContain(part);
    expect(digest.buttons.join()).not.toMatch(/again|重试/);
    if (process.env.PICTURES) await draw({ "client-5": digest });
  },
);

test("a letter says what still waits in its session, and its run's page offers nothing that needs a skill", async () => {
  const { client, ...intray } = await startWithClient({ interruptOn: { "client:deploy": true } });
  await client.ask("deploy", DEPLOY, { session: "s", reason: "The fix is merged." });
  const { body } = await client.report("Could not finish.", { session: "s", failed: true });
  const page = await (await signIn(intray, "lead")).read(`/runs/${body.runId}`);
  expect(page).toMatch(/Deploy.*waits for/);
  expect(page).not.toMatch(/No approval is waiting|No tool was called|run-again|continue:|Version/);
  expect((await intray.actions())[0].why).toContain("the client's interruptOn");
});
