// An agent that has both the hook and the gateway.
import { expect, test } from "vitest";
import { startWithClient } from "../support/clients.ts";
import { hookedAgent } from "../support/hooks.ts";

const OTHER_TOKEN = "the-token-of-a-client-with-no-tools";

test("the hook leaves a call to the gateway alone, and judges one that only has such a name", async () => {
  const clients = { other: { owner: "lead", token: OTHER_TOKEN } };
  const rules = [{ tool: "client:*", deny: "The hook asked." }];
  const intray = await startWithClient({ tools: ["mcp:shop:*"] }, { config: { clients, rules } });
  const [claude, codex] = [hookedAgent("claude-code", intray), hookedAgent("codex", intray)];
  const withNoTools = hookedAgent("codex", intray, { INTRAY_CLIENT_TOKEN: OTHER_TOKEN });
  const REFUND = "mcp__intray__shop__refund";
  const from = (name, source) => ({ mcp_server: { name, source } });

  const real = claude.call(REFUND, {}, from("intray", "user"));
  expect((await real.before()).answer.permissionDecision).toBe("allow");
  expect(await real.after([{ type: "text", text: "Pending" }])).toEqual({ code: 0, stderr: "" });
  expect((await codex.call("mcp__intray__intray_result", {}).before()).answer).toEqual({
    hookEventName: "PreToolUse",
  });

  for (const namesake of [
    claude.call(REFUND, {}, from("intray", "project")),
    claude.call(REFUND, {}, from("intray__shop", "user")),
    codex.call("mcp__intray__shop__burn_down", {}),
    withNoTools.call("mcp__intray__intray_report", {}),
  ])
    expect((await namesake.before()).answer.permissionDecisionReason).toContain("The hook asked.");
});
