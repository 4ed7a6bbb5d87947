// What a run must not lose track of: what it has not read, what its schedule did before, and how long it has worked.
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, calls, say } from "../support/model-server.ts";

const SILENT = say("[SILENT]");

test("silence about a result that was cut is questioned once, and then becomes a letter", async () => {
  const { model, ...intray } = await startIntray();
  const flood = call("shop__flood", { size: 70_000 });
  const readOn = (more) => (request) =>
    call("read_result", { id: request.results[0].text.match(/id "(.*?)"/)[1], ...more });

  model.script(flood, SILENT);
  expect(await intray.run("support")).toMatchObject({
    status: "done",
    reason: expect.stringContaining("Read only in part: mcp:shop:flood"),
  });
  expect(model.requests).toHaveLength(3);
  expect(JSON.stringify(model.requests[2].body.messages.at(-1))).toContain("have not read the rest");

  for (const [more, status] of [
    [{ offset: 64_000 }, "silent"],
    [{ find: "overdue" }, "silent"],
    [{ offset: 0 }, "done"],
  ]) {
    model.script(flood, SILENT, readOn(more), SILENT);
    expect(await intray.run("support")).toMatchObject({ status });
  }
  model.script(SILENT);
  expect((await intray.run("support", "x".repeat(100_000))).reason).toContain("Read only in part: input");
});

const WEEKLY = { skill: "support", owner: "lead", cron: "0 11 * * 1", timezone: "Europe/Berlin" };

test("a schedule that has been silent for weeks is still shown its last letter", async () => {
  const { model, ...intray } = await startIntray({ config: { triggers: { weekly: WEEKLY } } });
  model.script(say("The price is 12."));
  await intray.advance("2h");
  model.script(SILENT);
  await intray.restart("2026-07-20T10:00:00+02:00");
  await intray.advance("2h");
  expect(model.requests.at(-1).input).toMatch(/Monday 2026-07-20.*2026-06-01: "The price is 12."/s);
});

test("a schedule's run is told what the run that it replaced had already done", async () => {
  const triggers = { hourly: { ...WEEKLY, cron: "30 * * * *", overlap: "replace" } };
  const { model, ...intray } = await startIntray({ config: { triggers } });
  model.script(calls(["shop__reply", { body: "On the first" }], ["shop__reply", { body: "On the second" }]));
  await intray.advance("40m");
  await intray.decide((await intray.actions())[0], "edit", { args: { body: "On the first, edited" } });
  await intray.advance("1h");
  const { input } = model.requests.at(-1);
  expect(input).toMatch(/Do not make them again.*On the first, edited/s);
  const [made, unmade] = input.split("Calls that those runs did not make.");
  expect(made).not.toContain("On the second");
  expect(unmade).toContain("On the second");
});

test("a jump of the clock in mid-run is not working time", async () => {
  const { model, clock, shop, ...intray } = await startIntray();
  model.script(call("shop__status"), call("shop__label"), say("Labelled."));
  const { id } = await intray.whileBusy(async () => {
    const release = shop.hold();
    const run = await intray.run("support");
    await expect.poll(() => shop.got("status")).toHaveLength(1);
    clock.jump("2026-06-02T03:00:00+02:00");
    release();
    return run;
  });
  await intray.decide((await intray.actions())[0], "approve");
  expect(await intray.show(id)).toMatchObject({
    status: "done",
    calls: [{ state: "done" }, { state: "done" }],
  });
});
