// The gateway holds a call for 45 seconds of the real clock, and then answers "Pending".
import { expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import { startConnected } from "./connected.ts";

const REFUND = { order: "A-1", amount: 120 };
const REFUNDED = expect.stringContaining("Refunded 120 on A-1");

test.each(["claude-code", "codex"])(
  "%s sends a pending call again after it was made, and it is made once",
  async (name) => {
    const { agent, lead, shop, card, cards, letters } = await startConnected(name, "--tools", "mcp:shop:*");
    const refund = agent.mcp("shop__refund", REFUND);
    const approveAndRepeat = async () => {
      await lead.press(await card(), "Approve");
      await lead.sees("Result: Refunded 120 on A-1");
      return refund;
    };
    const fetchResult = ([pending]) =>
      agent.mcp("intray_result", { id: pending.match(/Pending \(id (\w+)\)/)[1] });
    await agent.run(refund, approveAndRepeat, fetchResult, say("That is all."));
    expect(agent.model.results).toEqual([expect.stringContaining("Pending"), REFUNDED, REFUNDED]);
    expect(shop.got("refund")).toEqual([REFUND]);
    expect(cards()).toHaveLength(1);
    expect(await letters()).toEqual(["That is all."]);
  },
);
