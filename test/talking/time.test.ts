// Schedules that run once, and what time a model takes it to be.
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";

const once = (at, rest) => ({ triggers: { once: { skill: "support", at, ...rest } } });

test("a refund that is proposed on Friday and approved on Monday: the model knows that it is Monday", async () => {
  const { model, ...intray } = await startIntray({ at: "2026-06-05T16:00+02:00" });
  model.script(call("shop__refund", { order: "A-1", amount: 120 }), call("shop__status"), say("Refunded."));
  const { id } = await intray.run("support");
  await intray.advance("2026-06-08T09:30+02:00");
  await intray.decide((await intray.actions())[0], "approve");
  const [first, second, third] = model.requests.map(({ body }) => body.messages);
  expect(first.at(-1).content).toContain("started on Friday 2026-06-05 16:00");
  expect(third.filter(({ role }) => role === "tool").map(({ content }) => content)).toEqual([
    "Refunded 120 on A-1\n\n[It is now Monday 2026-06-08 09:30.]",
    "All well",
  ]);
  expect([second.slice(0, first.length), third.slice(0, second.length)]).toEqual([first, second]);

  await intray.advance("2026-06-09T09:05+02:00");
  await (await signIn(intray, "lead")).act({ intent: `continue:${id}`, key: "k", f0: "And the shipping?" });
  const followUp = model.requests.at(-1).body.messages;
  expect(followUp.slice(0, third.length)).toEqual(third);
  expect(followUp.at(-1).content).toMatch(/And the shipping\?\n\n\[It is now Tuesday 2026-06-09 09:05.\]$/);
});

test("a run that begins long after it was queued is told so", async () => {
  const triggers = { hook: { skill: "support", webhook: { secret: "secret" } } };
  const intray = await startIntray({ config: { triggers } });
  await intray.post("/pause", {});
  const headers = { "X-Trigger-Secret": "secret" };
  await intray.after(fetch(`${intray.service().url}/hooks/hook`, { method: "POST", headers }));
  await intray.advance("3h");
  await intray.post("/resume", {});
  expect(intray.model.requests[0].input).toMatch(/10:00.*It is now Monday 2026-06-01 13:00/s);
});

test.each([
  ["2026-06-01 17:30", "2026-06-01T15:30:00.000Z"],
  ["2026-06-02 9:05", "2026-06-02T07:05:00.000Z"],
  ["2026-06-01T20:00:00+08:00", "2026-06-01T12:00:00.000Z"],
])("at: %s runs once, whatever restarts follow", async (at, createdAt) => {
  const intray = await startIntray({ config: once(at) });
  await intray.advance("2d");
  await intray.restart("2027-06-03T10:00+02:00");
  expect(await intray.all()).toMatchObject([{ trigger: "once", createdAt }]);
});

test("one whose time comes while Intray is stopped runs late, and one that was past when written does not", async () => {
  const { lead, ...intray } = await startIntray({ slack: true, config: once("2026-06-01 12:00") });
  expect((await lead.slash("schedule")).text).toContain("Once, on Mon 1 Jun, 12:00");
  await intray.restart("2026-06-01T14:00+02:00");
  await intray.reconfigure(once("2026-06-01 13:00"));
  await intray.advance("1d");
  expect(await intray.all()).toMatchObject([{ late: true }]);
  expect(lead.messages.at(-1).text).toContain("Its time had passed before it was set.");
});

test.each([
  [once("Friday"), 'Expected a date and a time such as "2027-01-04 10:00", but found "Friday"'],
  [once("2026-02-30 10:00"), "Expected a date and a time"],
  [once("2026-06-05 10:00", { cron: "0 9 * * *" }), "or at for one that runs once"],
])("%j is refused", async (config, message) => {
  const intray = await startIntray();
  expect(await intray.reconfigure(config)).toMatchObject([{ message: expect.stringContaining(message) }]);
});
