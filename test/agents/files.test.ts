// The agents' tools that change files, behind the hook.
import { join } from "node:path";
import { expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import { inScript } from "./agents.ts";
import { startConnected } from "./connected.ts";

const PATCH = "*** Begin Patch\n*** Add File: notes\n+Ship on Friday\n*** End Patch\n";

test("claude-code writes a file with the content that the person gave it", async () => {
  const { agent, card, answer, letters } = await startConnected("claude-code");
  const args = { file_path: join(agent.work, "notes"), content: "Ship on Friday" };
  const ended = agent.run({ tool: { name: "Write", args } }, say("That is all."));
  await answer(await card(), "Edit", { "Its whole new content": "Ship on Monday" });
  await ended;
  expect(agent.read("notes")).toBe("Ship on Monday");
  expect(agent.model.told).toMatch(/A person edited this call.*Ship on Monday/);
  expect(await letters()).toEqual(["That is all."]);
});

test.each([
  ["its own tool", () => inScript("apply_patch", PATCH)],
  ["a command", (agent) => agent.shell(`apply_patch <<'EOF'\n${PATCH}EOF`)],
])("codex applies a patch by %s: one card, which then has the outcome", async (_, applyPatch) => {
  const { agent, lead, card, cards, waiting } = await startConnected("codex in code mode");
  const ended = agent.run(applyPatch(agent), say("That is all."));
  const shown = await card();
  expect(shown.text).toContain("Ship on Friday");
  expect(agent.read("notes")).toBeUndefined();
  await lead.press(shown, "Approve");
  await ended;
  expect(agent.read("notes")).toBe("Ship on Friday\n");
  await lead.sees("The call was made.");
  expect(cards()).toHaveLength(1);
  expect(await waiting()).toEqual([]);
});
