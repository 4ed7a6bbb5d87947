// Intray makes the call, for an agent that reaches the shop through the gateway.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import { NAMES } from "./agents.ts";
import { startConnected } from "./connected.ts";

const REFUND = { order: "A-1", amount: 120 };
const REFUNDED = expect.stringContaining("Refunded 120 on A-1");
/** The agents' own words. */
const CUT_OFF = /The outcome is unknown|Transport closed/;
const startWithShop = (name) => startConnected(name, "--tools", "mcp:shop:*");

// `connect` writes the hooks beside the gateway, so each test also shows that the two together ask once.
describe.each(NAMES)("%s", (name) => {
  async function startRefunding() {
    const intray = await startWithShop(name);
    const ended = intray.agent.run(intray.agent.mcp("shop__refund", REFUND), say("That is all."));
    const card = await intray.card();
    expect(card.text).toMatch(/A-1.*120/s);
    expect(intray.shop.got("refund")).toEqual([]);
    return { ...intray, card, ended };
  }

  test("approved: one card, one call, and the model has its result", async () => {
    const { agent, lead, shop, card, ended, cards, letters, waiting } = await startRefunding();
    await lead.press(card, "Approve");
    expect(await ended).toMatchObject({ code: 0 });
    expect(shop.got("refund")).toEqual([REFUND]);
    expect(agent.model.results).toEqual([REFUNDED]);
    await lead.sees("Result: Refunded 120 on A-1");
    expect(cards()).toHaveLength(1);
    expect(await letters()).toEqual(["That is all."]);
    expect(await waiting()).toEqual([]);
  });

  test("edited: the shop gets the person's amount, and the model is told of it", async () => {
    const { agent, lead, shop, card, ended, answer, letters } = await startRefunding();
    await answer(card, "Edit", { amount: "80" });
    await ended;
    expect(shop.got("refund")).toEqual([{ ...REFUND, amount: 80 }]);
    expect(agent.model.results).toEqual([expect.stringMatching(/changed the arguments.*Refunded 80/s)]);
    await lead.sees("Result: Refunded 80 on A-1");
    expect(await letters()).toEqual(["That is all."]);
  });

  test("rejected: the shop gets nothing, and the model is told why", async () => {
    const { agent, lead, shop, card, ended, answer, letters } = await startRefunding();
    await answer(card, "Reject", { Reason: "It was delivered" });
    await ended;
    expect(shop.got("refund")).toEqual([]);
    expect(agent.model.results).toEqual([expect.stringMatching(/rejected.*It was delivered/)]);
    await lead.sees("Rejected by lead");
    expect(await letters()).toEqual(["That is all."]);
  });

  test("Intray is killed while the call waits: the model sends it again, and the old card approves one call", async () => {
    const { agent, lead, shop, card, kill, start, cards, letters } = await startWithShop(name);
    const refund = agent.mcp("shop__refund", REFUND);
    let approved;
    const ended = agent.run(refund, () => approved.then(() => refund), say("That is all."));
    const old = await card();
    approved = kill()
      .then(start)
      .then(() => lead.press(old, "Approve"));
    await ended;
    expect(shop.got("refund")).toEqual([REFUND]);
    expect(agent.model.results).toEqual([expect.stringMatching(CUT_OFF), REFUNDED]);
    await lead.sees("Result: Refunded 120 on A-1");
    expect(cards()).toHaveLength(1);
    expect(await letters()).toEqual(["That is all."]);
  });

  test("Intray is absent: Codex does not start, Claude Code has no such tool, and no call is made later", async () => {
    const { agent, shop, kill, start, waiting } = await startWithShop(name);
    await kill();
    const ended = await agent.run(agent.mcp("shop__refund", REFUND), say("I was blocked."));
    if (agent.kind === "codex") {
      expect(ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/failed to initialize: intray/) });
      expect(agent.model.requests).toEqual([]);
    } else expect(agent.model.results).toEqual([expect.stringContaining("No such tool available")]);
    await start();
    expect(await waiting()).toEqual([]);
    expect(shop.got("refund")).toEqual([]);
  });

  test("with the hooks taken away, the gateway still asks, and takes the agent's report", async () => {
    const { agent, lead, shop, card, letters } = await startWithShop(name);
    agent.removeHooks();
    const report = agent.mcp("intray_report", { text: "One refund made." });
    const ended = agent.run(
      agent.mcp("shop__status", {}),
      agent.mcp("shop__refund", REFUND),
      report,
      say("Bye."),
    );
    await lead.press(await card(), "Approve");
    await ended;
    expect(shop.order()).toEqual(["status", "refund"]);
    expect(agent.model.results.slice(0, 2)).toEqual([expect.stringContaining("All well"), REFUNDED]);
    expect(await letters()).toEqual(["One refund made."]);
  });
});

test("codex waits for a gateway that is slow to answer, and does not work without its tools", async () => {
  const { agent, freeze } = await startWithShop("codex");
  const thawed = sleep(4_000).then(freeze());
  await agent.run(agent.mcp("shop__status", {}), say("That is all."));
  await thawed;
  expect(agent.model.results).toEqual([expect.stringContaining("All well")]);
});

test("claude-code's model waits for a gateway that is slow to answer, and nobody is asked about that", async () => {
  const { agent, lead, freeze } = await startWithShop("claude-code");
  agent.env.CLAUDE_CODE_MCP_STARTUP_WAIT_MS = "1";
  const thaw = freeze();
  const waitForServers = () => {
    thaw();
    return { tool: { name: "WaitForMcpServers", args: {} } };
  };
  await agent.run(waitForServers, agent.mcp("shop__status", {}), say("That is all."));
  expect(agent.model.results).toEqual([
    expect.stringContaining("ready: true"),
    expect.stringContaining("All well"),
  ]);
  expect(lead.messages).toEqual([]);
});
