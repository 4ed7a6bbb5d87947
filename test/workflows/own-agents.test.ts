// An engineer with agents of their own: a coding agent from cron, a LangGraph agent, and a script that applies infrastructure.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { hookedAgent } from "../support/hooks.ts";
import { say } from "../support/model-server.ts";
import { refunding, startRefundAgent } from "../support/own-agents.ts";
import { clientMachine } from "../support/shell-client.ts";
import { workflow } from "./team.ts";

const CLIENTS = {
  "nightly-fixes": { token: "the-coding-agents-token", expect: "26h", interruptOn: { "client:Read": false } },
  refunds: { token: "the-langgraph-agents-token" },
  infra: { token: "the-shell-scripts-token" },
};

async function play({ start, inLanguage }) {
  const { lead, words, keep, ...intray } = await start({ clients: CLIENTS }, () => {}, {
    at: "2026-06-02T03:00+02:00",
  });
  const variables = (name) => ({
    INTRAY_URL: intray.service().url,
    INTRAY_CLIENT_TOKEN: CLIENTS[name].token,
  });
  const waiting = (count) => expect.poll(() => intray.actions()).toHaveLength(count);
  const machine = await clientMachine(intray.service().url, variables("infra"));
  const terraform = '#!/bin/sh\necho "$@" >> applied\necho "Apply complete! Resources: 1 added."\n';
  writeFileSync(join(machine.folder, "bin", "terraform"), terraform, { mode: 0o755 });

  // At night all three ask, and nobody is woken.
  const coder = hookedAgent("claude-code", intray, variables("nightly-fixes"));
  const read = coder.call("Read", { file_path: "/srv/shop/package.json" });
  expect((await read.before()).answer.permissionDecision).toBe("allow");
  await read.after({ file: { content: "{}" } });
  const description = inLanguage("Push the fix for the flaky test", "推送不稳定测试的修复");
  const push = coder.call("Bash", { command: "git push origin fix-flaky-test", description });
  const pushing = push.before();
  await waiting(1);
  const refunded = inLanguage("Refunded order A-1001, which came broken.", "订单 A-1001 到货损坏，已退款。");
  const agent = await startRefundAgent(
    variables("refunds"),
    "Look at A-1001.",
    refunding("A-1001", 120),
    say(refunded),
  );
  await waiting(2);
  const reason = inLanguage("Release 4.2 needs the new queue.", "4.2 版需要新的队列。");
  const applying = machine.ask("--reason", reason, "--", "terraform", "apply", "plan.out");
  await waiting(3);
  await intray.advance("2026-06-02T07:59+02:00");
  expect(lead.user.messages).toEqual([]);

  // Their requests come in one message, out of one budget.
  await intray.advance("2026-06-02T09:01+02:00");
  const [morning, ...more] = lead.user.messages;
  keep("own-agents-morning", morning);
  expect(more).toEqual([]);
  for (const part of ["git push origin fix-flaky-test", "A-1001", "terraform apply plan.out"])
    expect(morning.text).toContain(part);
  await lead.press(morning, words.digest.review);
  for (const [name, text] of [
    ["push", description],
    ["refund", "120"],
    ["terraform", reason],
  ]) {
    const card = keep(`own-agents-${name}`, await lead.inFront(text));
    await lead.press(card, words.buttons.approve);
  }

  expect((await pushing).answer.permissionDecision).toBe("allow");
  await push.after({ stdout: "fix-flaky-test -> fix-flaky-test" });
  const fixed = inLanguage(
    "Fixed the flaky checkout test, and pushed the branch.",
    "已修复不稳定的结账测试，并推送了分支。",
  );
  await coder.stop(fixed);
  expect((await agent.ended).code).toBe(0);
  expect(agent.refunds).toEqual([{ order: "A-1001", amount: 120 }]);
  expect((await applying.ended).code).toBe(0);
  expect(readFileSync(join(machine.folder, "applied"), "utf8")).toBe("apply plan.out\n");

  // The next night the coding agent finds nothing to do. The three reports share one digest.
  await intray.advance("2026-06-03T03:00+02:00");
  await coder.send({ hook_event_name: "Stop", session_id: "wednesday", last_assistant_message: "[SILENT]" });
  await intray.advance("2026-06-03T09:01+02:00");
  expect(lead.user.messages).toHaveLength(2);
  const digest = keep("own-agents-digest", lead.latest());
  for (const part of [fixed, refunded, "terraform apply plan.out"]) expect(digest.text).toContain(part);
  expect((await intray.get("/status")).healthy).toBe(true);
  await lead.press(digest, words.buttons.markAllRead);

  // The night after, cron does not start it.
  await intray.advance("2026-06-04T09:01+02:00");
  expect(lead.user.messages).toHaveLength(3);
  const missed = keep("own-agents-missed", lead.latest());
  expect(missed.text).toContain(inLanguage("nightly-fixes has gone quiet.", "nightly-fixes 已失联。"));
  expect(missed.summary.match(/nightly-fixes/g)).toHaveLength(1);
  expect(missed.text).not.toMatch(/refunds|infra/);
  expect((await intray.get("/status")).healthy).toBe(false);
}

workflow("an engineer's own agents", ["slack", "en"], play, { alsoIn: ["feishu", "zh"] });
