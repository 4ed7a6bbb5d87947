// In code mode Codex goes back to its model after half a minute, while a script's call still waits for a person.
import { expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import { inScript } from "./agents.ts";
import { startConnected } from "./connected.ts";

const DEPLOY = inScript("exec_command", { cmd: "echo production | tee -a deploys" }, 100);

test("a model that waits for its script gets the approved call's result", async () => {
  const { agent, lead, card } = await startConnected("codex in code mode");
  const approveAndWait = async ([running]) => {
    await lead.press(await card(), "Approve");
    const args = { cell_id: running.match(/running with cell ID (\w+)/)[1], yield_time_ms: 200_000 };
    return { tool: { name: "wait", args } };
  };
  await agent.run(DEPLOY, approveAndWait, say("That is all."));
  expect(agent.model.results[1]).toContain("production");
  expect(agent.read("deploys")).toBe("production\n");
  await lead.sees("Result: production");
});

test("a model that stops without waiting leaves no card that could be approved for nothing", async () => {
  const { agent, card, waiting, letters } = await startConnected("codex in code mode");
  await agent.run(DEPLOY, () => card().then(() => say("I could not wait.")));
  await expect.poll(waiting).toEqual([]);
  expect(agent.read("deploys")).toBeUndefined();
  expect(await letters()).toEqual(["I could not wait."]);
});
