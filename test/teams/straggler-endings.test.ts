import { expect, test } from "vitest";
import { call, calls, say } from "../support/model-server.ts";
import { BATCH, refunds, startNightBatch } from "./night-batch.ts";

const COUNTS = "27 done, 1 expired waiting for boss, 2 not made.";
const opening = (request) => JSON.stringify(request.body.messages.slice(0, 2));
const byHand = { config: { triggers: {} } };

test("a batch that waits for a manager says so, ends with true counts, and briefs the next night's run", async () => {
  const intray = await startNightBatch();
  const { ops, model } = intray;
  await intray.advance("2026-06-02T10:00:00+02:00");
  expect(intray.orders()).toHaveLength(27);
  expect.soft(ops.messages.at(-1)?.summary).toContain("support waits for boss");
  expect
    .soft(ops.messages.at(-1)?.text)
    .toMatch(/Waiting for others.*A-28.*With boss since 02:00: told \d\d:\d\d/s);

  await intray.advance("2026-06-03T10:00:00+02:00");
  expect.soft(ops.messages.at(-1).text).toContain("Its last run was still waiting for boss.");

  await intray.advance("2026-06-04T12:00:00+02:00");
  const [letter] = await intray.unread("ops");
  expect.soft(letter).toMatchObject({
    status: "expired",
    headline: `${COUNTS} The run stopped there, because nobody decided in time.`,
  });
  expect(intray.orders()).toHaveLength(27);
  expect(model.requests).toHaveLength(1);

  model.script(say("Nothing is left."));
  await intray.advance("2026-06-05T10:00:00+02:00");
  expect.soft(ops.messages.map(({ text }) => text).join()).toContain(COUNTS);
  const told = opening(model.requests.at(-1));
  const [made, unmade = ""] = told.split("Calls that those runs did not make");
  expect.soft(made.match(/A-\d+/g)).toHaveLength(27);
  expect.soft(made).toContain(`2026-06-02 02:00, ended as expired: ${COUNTS}`);
  expect.soft(unmade.match(/A-\d+/g)).toEqual(["A-30", "A-29", "A-28"]);
  expect
    .soft(told)
    .toContain("2 slots skipped, because an earlier run was still open: 2026-06-03 02:00, 2026-06-04 02:00");

  await intray.advance("1d");
  expect(opening(model.requests.at(-1))).not.toMatch(/skipped|left work undone/);
  expect(opening(model.requests.at(-1))).toContain("And 17 more that are not listed, of 27 in all.");
});

test("a run that is replaced, or cancelled, leaves a letter that counts what it did", async () => {
  const nightly = { skill: "support", owner: "ops", cron: "0 2 * * *", overlap: "replace" };
  const intray = await startNightBatch({ config: { triggers: { nightly } } });
  await intray.advance("2026-06-03T03:00:00+02:00");
  const [{ runId }] = await intray.heldUp();
  await intray.post(`/runs/${runId}/cancel`, { person: "ops" });
  expect((await intray.unread("ops")).map(({ headline }) => headline)).toEqual([
    "27 done, 3 not made. Cancelled by ops.",
    "27 done, 3 not made. A newer run of the schedule replaced it.",
  ]);
});

test("a model that fails after a withdrawal still leaves the letter", async () => {
  const intray = await startNightBatch(byHand);
  intray.model.script(calls(...BATCH), { status: 400, message: "Bad request" });
  const { actionIds } = await intray.run("support", "", "ops");
  await intray.post(`/actions/${actionIds[0]}/withdraw`, { person: "ops" });
  expect((await intray.unread("ops"))[0].headline).toMatch(
    /^29 done, 1 withdrawn by ops\. The model .* failed/,
  );
});

test("a skill of steps counts what it did, and goes no further than a step that expires or is withdrawn", async () => {
  const steps = refunds([10, 900, 10]).map(([, args], at) => ({
    id: `s${at}`,
    tool: "mcp:shop:refund",
    args,
  }));
  const intray = await startNightBatch({ ...byHand, skills: { fixed: { steps } } });
  const { actionIds } = await intray.run("fixed", "", "ops");
  await intray.post(`/actions/${actionIds[0]}/withdraw`, { person: "ops" });
  await intray.run("fixed", "", "ops");
  await intray.advance("4d");
  expect(intray.orders()).toEqual(["A-1", "A-1"]);
  expect((await intray.unread("ops")).map(({ headline }) => headline)).toEqual([
    expect.stringMatching(/^1 done, 1 expired waiting for boss\. /),
    expect.stringMatching(/^1 done, 1 withdrawn by ops\. ops withdrew “.*A-2.*”, so it went no further/),
  ]);
});

test("a delegate's calls hold up, and count for, the run that delegated them", async () => {
  const skills = { chief: { tools: ["builtin:delegate"], delegates: ["support"] } };
  const intray = await startNightBatch({ ...byHand, skills });
  intray.model.script(
    ({ tools }) =>
      tools.includes("delegate")
        ? call("delegate", { skill: "support", input: "Post them." })
        : calls(...BATCH),
    say("Nothing was done."),
  );
  const { id } = await intray.run("chief", "", "ops");
  expect((await intray.show(id)).heldUp).toMatchObject([
    { skill: "support", waitsFor: [{ person: "boss" }] },
  ]);
  await intray.advance("4d");
  expect(intray.model.results.join()).toContain(COUNTS);
  const letters = await intray.unread("ops");
  expect(letters.map(({ headline }) => headline.slice(0, COUNTS.length))).toEqual([COUNTS, COUNTS]);
});
