// The script in docs/coding-agents.md, as it is written there.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import { startConnected } from "./connected.ts";

const [, SCRIPT] = readFileSync("docs/coding-agents.md", "utf8").match(/`nightly\.sh`:\s+```sh\n(.*?)```/s);

async function deferOvernight() {
  const intray = await startConnected("claude-code");
  const { agent } = intray;
  writeFileSync(join(agent.work, "nightly.sh"), SCRIPT);
  const nightly = async (...prompt) =>
    expect(await agent.exec("sh", "nightly.sh", ...prompt)).toMatchObject({ code: 0 });
  agent.model.script(agent.shell("echo production | tee -a deploys"), say("That is all."));
  await nightly("Deploy the shop");
  return { ...intray, nightly, card: await intray.card() };
}

test("a deferred call keeps its one card through resumes and a kill, and runs once, as edited", async () => {
  const { agent, lead, card, nightly, answer, kill, start, cards, letters, waiting } = await deferOvernight();
  await nightly();
  expect(agent.read("deploys")).toBeUndefined();
  expect(agent.model.requests).toHaveLength(1);
  expect(await letters()).toEqual([]);

  await kill();
  await start();
  await answer(card, "Edit", { Command: "echo staging | tee -a deploys" });
  await expect.poll(waiting).toEqual([]);
  await nightly();
  expect(agent.model.told).toMatch(/A person edited this call.*echo staging \| tee -a deploys/);
  await lead.sees("Result: staging");

  await nightly();
  expect(agent.read("deploys")).toBe("staging\n");
  expect(agent.model.requests).toHaveLength(2);
  expect(cards()).toHaveLength(1);
  expect(await letters()).toEqual(["That is all."]);
});

test("a deferred call that is rejected is not made at the resume, and the model is told why", async () => {
  const { agent, card, nightly, answer, letters, waiting } = await deferOvernight();
  await answer(card, "Reject", { Reason: "Not on a Friday" });
  await expect.poll(waiting).toEqual([]);
  await nightly();
  expect(agent.read("deploys")).toBeUndefined();
  expect(agent.model.results).toEqual([expect.stringMatching(/rejected.*Not on a Friday/)]);
  expect(await letters()).toEqual(["That is all."]);
});
