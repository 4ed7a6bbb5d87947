// Questions, failures and caps.
import { expect, test } from "vitest";
import { call, say } from "../support/model-server.ts";
import { refund, startTeam, summaries } from "./team.ts";

const QUESTION = call("ask", {
  problem: "Two customers are called Ada.",
  tried: "Searched by name.",
  options: ["Ada Lovelace", "Ada Byron"],
});

test("a model's question comes with its options, and takes one of them or free text", async () => {
  const { lead, model, ...intray } = await startTeam();
  model.script(QUESTION, QUESTION, QUESTION, say("Finished."));
  await intray.run("support");
  expect(await intray.actions()).toMatchObject([{ kind: "question", allowedDecisions: ["respond", "stop"] }]);
  expect(lead.messages[0].text).toMatch(
    /support needs your help.*Two customers are called Ada.*Tried: Searched by name.*Ada Byron/s,
  );

  await intray.after(lead.press(lead.messages[0], "Choose", { nth: 1 }));
  await intray.slack.until(() => lead.messages[1]);
  await intray.press(lead, lead.messages[1], "Write an answer", { "Your answer": "Neither" });
  await intray.after(lead.say("The one in Paris", { thread: lead.messages[2] }));
  await intray.press(lead, await lead.sees("still waiting"), "Send as the answer");
  await lead.sees("Answered by lead: The one in Paris");
  await intray.settle();
  expect(model.results).toEqual(
    ["Ada Byron", "Neither", "The one in Paris"].map((answer) => `lead answers: ${answer}`),
  );
});

test("three identical failing calls raise a question, and the count starts again after its answer", async () => {
  const { lead, model, shop, ...intray } = await startTeam();
  shop.setState("Error: the token has expired");
  model.script(call("shop__status"));
  const { id } = await intray.run("support");
  expect(lead.messages[0].text).toContain("mcp:shop:status keeps failing: Error: the token has expired");
  expect(shop.got("status")).toHaveLength(3);
  await intray.decide((await intray.actions())[0], "respond", { message: "Try now" });
  expect(model.results).toContain("lead answers: Try now");
  expect(shop.got("status")).toHaveLength(6);
  await intray.decide((await intray.actions())[0], "stop");
  expect((await intray.show(id)).status).toBe("cancelled");
});

test("a parked run is retried from its checkpoint, and repeats nothing", async () => {
  const { lead, model, shop, ...intray } = await startTeam();
  model.script(refund(), say(""));
  await lead.say("support");
  await lead.press(await lead.sees("Approve? Refund"), "Approve");
  const letter = await lead.sees("support failed, and is parked");
  const [{ id }] = await intray.after(intray.all());
  await intray.restart();

  model.script(refund(), say("Refunded."));
  expect((await intray.post(`/runs/${id}/retry`, { person: "ops" })).status).toBe(403);
  await lead.press(letter, "Retry");
  await lead.sees("Refunded.");
  expect((await intray.post(`/runs/${id}/retry`)).status).toBe(409);
  expect(await intray.unread()).toMatchObject([{ runId: id, status: "done" }]);
  expect(lead.messages.flatMap(({ buttons }) => buttons)).not.toContain("Retry");
  expect(shop.got("refund")).toHaveLength(1);
});

test("the same error 100 times, a restart, then success: one line with a count, then one note of recovery", async () => {
  const { lead, model, ...intray } = await startTeam({
    config: { triggers: { poll: { skill: "support", cron: "* 10-11 1 6 *" } } },
  });
  model.script(() => ({ status: 400, message: `Bad request req_${model.requests.length}x` }));
  await intray.advance("100m");
  await intray.restart();
  model.script(say("[SILENT]"));
  await intray.advance("2d");
  expect(summaries(lead)).toEqual([expect.stringContaining("Digest · support failed 100 times")]);
  expect(lead.messages[0].text).toMatch(
    /support failed 100 times: .*\n.*poll had failed 100 times: Its latest run succeeded/s,
  );
});

test("a model that repeats one call for ever is parked at its cap, and its owner is asked once", async () => {
  const { lead, model, shop, ...intray } = await startTeam({
    skills: { support: { limits: { steps: 4 } } },
    config: { triggers: { poll: { skill: "support", cron: "*/10 * * * *" } } },
  });
  model.script(call("shop__status"));
  await intray.advance("50m");
  expect(await intray.all()).toMatchObject([{ status: "parked" }]);
  expect(lead.messages).toMatchObject([
    { text: expect.stringContaining("had not finished after 4 steps (limits.steps)") },
  ]);

  await intray.restart();
  await intray.press(lead, lead.messages[0], "Go on");
  await lead.sees("after 8 steps");
  expect(shop.got("status")).toHaveLength(8);
  await intray.press(lead, lead.messages[1], "Stop");
  await lead.sees("lead said no.");
  expect(await intray.all()).toMatchObject([{ status: "cancelled" }]);
});

test("500 silent runs: their cost is counted, and the cap stops them with one question", async () => {
  const { lead, model, ...intray } = await startTeam({
    skills: { own: { limits: { costPerDay: 50 } } },
    config: {
      limits: { concurrency: 1, costPerDay: 2 },
      prices: { "openai:scripted": { input: 1000, output: 1000 } },
    },
  });
  model.script(say("[SILENT]"));
  await intray.whileBusy(async () => {
    for (let count = 0; count < 500; count++) await intray.post("/runs", { skill: "support" });
  });
  expect(model.requests).toHaveLength(20);
  expect(lead.messages).toMatchObject([
    { text: expect.stringContaining("Today's budget of 2.00 has been spent") },
  ]);
  expect((await intray.run("own")).status).toBe("silent");
  expect(await intray.get("/status")).toMatchObject({
    healthy: false,
    parkedAtCaps: 480,
    spending: [
      { budget: null, tokens: 2000, cost: expect.closeTo(2), costCap: 2 },
      { budget: "own", tokens: 100 },
    ],
  });

  await intray.press(lead, lead.messages[0], "Not today");
  await intray.advance("2026-06-01T23:59+02:00");
  expect([model.requests.length, lead.messages.length]).toEqual([21, 1]);
});

test("midnight lets go what a daily cap has parked, and withdraws its question", async () => {
  const { lead, model, ...intray } = await startTeam({ config: { limits: { tokensPerDay: 100 } } });
  model.script(say("Finished."));
  await intray.run("support");
  const { id } = await intray.run("support");
  await intray.restart("2026-06-01T23:59+02:00");
  expect((await intray.show(id)).status).toBe("parked");
  await intray.advance("1m");
  expect((await intray.show(id)).status).toBe("done");
  expect(lead.messages[0].text).toContain("A new day has begun");
});

test("going on past a daily cap lets through only what is parked; a cap on cost needs a price", async () => {
  const { model, ...intray } = await startTeam({
    config: { limits: { tokensPerDay: 100, tokensPerRun: 250 } },
  });
  model.script(call("shop__status"));
  const { id } = await intray.run("support");
  await intray.decide((await intray.actions())[0], "approve");
  expect(await intray.show(id)).toMatchObject({
    status: "parked",
    reason: "The run has used its 250 tokens (limits.tokensPerRun).",
  });
  expect((await intray.run("support")).status).toBe("parked");
  expect([model.requests.length, (await intray.actions()).length]).toEqual([3, 1]);

  model.script(say("Finished."));
  await intray.reconfigure({ limits: {} });
  expect([await intray.actions(), (await intray.unread()).length]).toEqual([[], 2]);
  await intray.reconfigure({ limits: { costPerRun: 1 } });
  await expect(intray.run("support")).rejects.toThrow("needs a price for openai:scripted");
});

test("a daily cap's question outlives the run that carried it, and only an admin retries past the cap", async () => {
  const { model, ...intray } = await startTeam({ config: { limits: { tokensPerDay: 100 } } });
  model.script(say("Finished."));
  const runs = [];
  for (const person of ["lead", "ops", "ops"]) runs.push((await intray.run("support", "", person)).id);
  await intray.post(`/runs/${runs[1]}/cancel`);
  expect(await intray.actions("ops")).toMatchObject([{ runId: runs[2] }]);
  expect(intray.audit("decision")).toMatchObject([{ by: "lead", onBehalfOf: "ops", detail: "cancel" }]);
  expect((await intray.post(`/runs/${runs[2]}/retry`, { person: "ops" })).status).toBe(403);
  await intray.post(`/runs/${runs[2]}/retry`);
  expect((await intray.show(runs[2])).status).toBe("done");
});
