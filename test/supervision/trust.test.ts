import { expect, test } from "vitest";
import { call, calls, say } from "../support/model-server.ts";
import { startTeam } from "./team.ts";

const label = (name) => call("shop__label", { name });
const QUIET = { digestAt: "09:00", pingsPerDay: 0 };

async function start(options = {}) {
  const intray = await startTeam({ ...options, config: { attention: QUIET, ...options.config } });
  /** Runs one call, and returns the risk at which it asked, if it did. */
  async function attempt(turn, decision = "approve", person = "lead") {
    intray.model.script(turn, say("Finished."));
    await intray.run("support", "", person);
    const [action] = await intray.actions(person);
    if (action) await intray.decide(action, decision, { person });
    return action?.risk ?? "unasked";
  }
  async function earn(turn, times = 5) {
    for (let count = 0; count < times; count++) await attempt(turn);
    await intray.restart(intray.clock.now() + 14 * 86_400_000);
  }
  return { ...intray, attempt, earn };
}

test("restarts in staging earn trust under their own rule; production asks, and so does an edited skill", async () => {
  const rules = [{ tool: "mcp:shop:label", args: { name: "staging*" }, risk: "medium" }];
  const { lead, attempt, earn, home, ...intray } = await start({ config: { rules } });
  await earn(label("staging-web"));
  expect(lead.messages.at(-1).text).toContain("so it is now low risk, and runs without asking");
  expect(await attempt(label("staging-db"))).toBe("unasked");
  for (const name of ["production", "production, staging", "staging/../production", undefined])
    expect(await attempt(label(name))).toBe("medium");
  expect(await attempt(label("staging-db"), "approve", "ops")).toBe("medium");

  home.writeSkill("support", { tools: ["mcp:shop:*"] }, "Look after the shop, boldly.");
  expect(await attempt(label("staging-db"))).toBe("medium");
  expect(intray.audit("trust").map(({ detail }) => detail)).toEqual([
    "From medium to low. Earned by 5 approvals.",
    "From low to medium. The skill or the tool has changed.",
  ]);
});

test("it takes 14 days and five single approvals, with nothing against it; Undo takes it back", async () => {
  const { lead, ops, attempt, earn, model, ...intray } = await start();
  for (let count = 0; count < 5; count++) await attempt(label("a"));
  await intray.restart(intray.clock.now() + 13 * 86_400_000);
  expect(await attempt(label("a"), "reject")).toBe("medium");

  model.script(calls(...["b", "c", "d"].map((name) => ["shop__label", { name }])), say("Finished."));
  await intray.run("support");
  await intray.after(lead.slash("inbox"));
  await lead.press(lead.messages.at(-1), "Approve ticked", { ticked: "all" });
  await expect.poll(() => intray.actions()).toEqual([]);
  await earn(label("a"), 4);
  expect((await lead.slash("trust support")).text).toContain(
    "label, for lead: medium risk. Towards the next level: 4 of 5 approvals, 14 of 14 days.",
  );

  await attempt(label("a"));
  expect(await attempt(label("a"))).toBe("unasked");
  await intray.post("/digest");
  await ops.press(lead.messages.at(-1), "Undo");
  await ops.sees("Only an admin");
  await lead.press(lead.messages.at(-1), "Undo");
  await lead.sees("Undone.");
  expect(await attempt(label("a"))).toBe("medium");
});

test("a high tool comes down to its floor and no further", async () => {
  const { attempt, earn } = await start();
  const reply = call("shop__reply", { body: "Hello" });
  await earn(reply);
  expect(await attempt(reply)).toBe("medium");
  await earn(reply);
  expect(await attempt(reply)).toBe("medium");
});

test("an admin lowers a tool by hand, once a click, but not for a model that has read outside content", async () => {
  const skills = {
    support: {
      tools: ["mcp:shop:status", "mcp:shop:reply"],
      interruptOn: { "mcp:shop:reply": { floor: "low" } },
    },
  };
  const { lead, ops, attempt, model, ...intray } = await start({ skills });
  const reply = call("shop__reply", { body: "Hello" });
  const list = await lead.slash("trust support");
  expect((await ops.slash("trust")).buttons).toEqual([]);
  await ops.press(list, "Lower");
  await ops.sees("Only an admin");
  await lead.press(list, "Lower");
  await lead.sees("It is now medium risk");
  await lead.press(list, "Lower");
  await lead.sees("Its level has changed");
  await lead.press(await lead.slash("trust support"), "Lower");
  await lead.sees("It is now low risk");
  expect(await attempt(reply, "approve", "ops")).toBe("unasked");

  for (const reading of [call("shop__status"), calls(["shop__status"], ["shop__status"])]) {
    model.script(reading, reply, say("Finished."));
    await intray.run("support");
  }
  const asks = { risk: "medium", why: expect.stringContaining("read outside content") };
  expect(await intray.actions()).toMatchObject([asks, asks]);
  expect(intray.audit("trust")).toMatchObject([{ by: "lead" }, { by: "lead" }]);
});

test("a shadow run reads, changes nothing, asks nobody, and says what would have happened", async () => {
  const { lead, model, shop, ...intray } = await startTeam({ skills: { support: { shadow: true } } });
  model.script(
    calls(["shop__status"], ["shop__refund", { order: "A-1", amount: 120 }]),
    say("Refunded A-1."),
  );
  await lead.say("support");
  expect((await lead.sees("Refunded A-1.")).text).toMatch(
    /A shadow run: nothing was changed.*Refund: order A-1, amount 120 — would have asked you/s,
  );
  model.script(call("shop__label", { name: "a" }), say("[SILENT]"));
  await intray.run("support");
  expect((await intray.unread()).map(({ headline }) => headline)).toEqual([
    "(shadow run) It would have made changes, and had nothing to add.",
    "(shadow run) Refunded A-1.",
  ]);
  expect(shop.order()).toEqual(["status"]);
});
