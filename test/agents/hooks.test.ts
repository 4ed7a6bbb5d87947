// The agent makes the call, and its hook asks Intray first.
import { describe, expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import { NAMES } from "./agents.ts";
import { startConnected } from "./connected.ts";

/** It appends, so that a second run would show. */
const DEPLOY = "echo production | tee -a deploys";

describe.each(NAMES)("%s", (name) => {
  async function startDeploying() {
    const intray = await startConnected(name);
    const ended = intray.agent.run(intray.agent.shell(DEPLOY), say("That is all."));
    const card = await intray.card();
    expect(card.text).toContain(DEPLOY);
    expect(intray.agent.read("deploys")).toBeUndefined();
    return { ...intray, card, ended };
  }

  test("approved: the command runs once, the card has its result, and the last message is a letter", async () => {
    const { agent, lead, card, ended, cards, letters, waiting } = await startDeploying();
    await lead.press(card, "Approve");
    expect(await ended).toMatchObject({ code: 0 });
    expect(agent.read("deploys")).toBe("production\n");
    expect(agent.model.results).toEqual([expect.stringContaining("production")]);
    await lead.sees("Result: production");
    expect(cards()).toHaveLength(1);
    expect(await letters()).toEqual(["That is all."]);
    expect(await waiting()).toEqual([]);
  });

  test("edited: the person's command runs instead, and the model is told of it", async () => {
    const { agent, lead, card, ended, answer, letters } = await startDeploying();
    await answer(card, "Edit", { Command: "echo staging | tee -a deploys" });
    await ended;
    expect(agent.read("deploys")).toBe("staging\n");
    expect(agent.model.told).toMatch(/A person edited this call.*echo staging \| tee -a deploys/);
    await lead.sees("Result: staging");
    expect(await letters()).toEqual(["That is all."]);
  });

  test("rejected: nothing runs, and the model is told why", async () => {
    const { agent, lead, card, ended, answer, letters } = await startDeploying();
    await answer(card, "Reject", { Reason: "Not on a Friday" });
    await ended;
    expect(agent.read("deploys")).toBeUndefined();
    expect(agent.model.results).toEqual([expect.stringMatching(/rejected.*Not on a Friday/)]);
    await lead.sees("Rejected by lead");
    expect(await letters()).toEqual(["That is all."]);
  });

  test("Intray is killed while the call waits: the agent waits on, and the old card approves one run", async () => {
    const { agent, lead, card, ended, kill, start, cards, letters } = await startDeploying();
    await kill();
    await start();
    expect(agent.read("deploys")).toBeUndefined();
    await lead.press(card, "Approve");
    await ended;
    expect(agent.read("deploys")).toBe("production\n");
    expect(agent.model.results).toEqual([expect.stringContaining("production")]);
    await lead.sees("Result: production");
    expect(cards()).toHaveLength(1);
    expect(await letters()).toEqual(["That is all."]);
  });

  test("Intray is absent: the call is blocked, the model is told so, and the agent ends", async () => {
    const { agent, kill, start, waiting } = await startConnected(name);
    await kill();
    const ended = await agent.run(agent.shell(DEPLOY), say("I was blocked."));
    expect(ended.stdout).toContain("I was blocked.");
    expect(agent.read("deploys")).toBeUndefined();
    expect(agent.model.results).toEqual([expect.stringMatching(/was blocked.*Intray could not approve it/)]);
    await start();
    expect(await waiting()).toEqual([]);
  });
});
