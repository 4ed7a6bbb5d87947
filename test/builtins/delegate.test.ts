import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, calls, say } from "../support/model-server.ts";
import { PEOPLE } from "../support/world.ts";

const MANAGER = {
  tools: ["builtin:delegate", "mcp:shop:status", "mcp:shop:reply"],
  delegates: ["pay", "look", "manager", "support"],
};
const SKILLS = {
  manager: MANAGER,
  pay: {
    steps: [{ id: "pay", tool: "mcp:shop:refund", args: { order: "{{ input.order }}", amount: 120 } }],
    body: "{{ steps.pay.text }}",
  },
  look: { steps: [{ id: "look", tool: "mcp:shop:status" }], body: "{{ steps.look.text }} {{ input }}" },
};
const PAY = ["delegate", { skill: "pay", input: { order: "A-1" } }];

test("a delegate asks at its own gate, across a restart, while its delegator holds no worker", async () => {
  const intray = await startIntray({ skills: SKILLS, config: { limits: { concurrency: 1 } } });
  intray.model.script(
    call("delegate", { skill: "look", input: "https://made-up.test/x" }),
    calls(PAY),
    say("[SILENT]"),
  );
  const { id } = await intray.run("manager");
  expect(await intray.show(id)).toMatchObject({ status: "waiting" });
  await intray.restart();
  const [action, ...others] = await intray.actions();
  expect([action, others]).toMatchObject([{ skill: "pay", tool: "mcp:shop:refund" }, []]);

  await intray.decide(action, "edit", { args: { order: "A-1", amount: 60 } });
  expect(intray.shop.got("refund")).toEqual([{ order: "A-1", amount: 60 }]);
  expect(intray.model.results).toEqual(["All well https://made-up.test/x", "Refunded 60 on A-1"]);
  // The one that changed something leaves a letter, whatever its delegator makes of it.
  expect(await intray.show(id)).toMatchObject({ status: "silent" });
  expect(await intray.unread()).toMatchObject([{ skill: "pay" }]);
});

test("cancelling either run reaches the other, and what leant on the delegate is handed back", async () => {
  const intray = await startIntray({ skills: SKILLS });
  intray.model.script(calls(PAY, ["shop__reply", { body: "Refunded" }]), say("Nothing was refunded."));
  const first = await intray.run("manager");
  const [withdrawn] = await intray.actions();
  await intray.post(`/runs/${first.id}/cancel`);
  expect(await intray.show(withdrawn.runId)).toMatchObject({ status: "cancelled" });
  expect((await intray.decide(withdrawn, "approve")).status).toBe(409);

  const second = await intray.run("manager");
  await intray.post(`/runs/${(await intray.actions())[0].runId}/cancel`);
  expect(intray.model.results).toEqual([
    expect.stringContaining("ended as cancelled"),
    expect.stringContaining("was not made"),
  ]);
  expect(await intray.show(second.id)).toMatchObject({ status: "done" });
  expect(intray.shop.order()).toEqual([]);
});

test("an edit or a rejection inside a delegate holds back what was planned on its strength", async () => {
  const steps = [
    { id: "pay", tool: "builtin:delegate", args: PAY[1] },
    { id: "tell", tool: "mcp:shop:reply", args: { body: "Refunded 120" } },
  ];
  const intray = await startIntray({ skills: { ...SKILLS, clerk: { ...MANAGER, steps } } });
  intray.model.script(calls(PAY, ["shop__reply", { body: "Refunded 120" }]), say("Refunded 60."));
  await intray.run("manager");
  await intray.decide((await intray.actions())[0], "edit", { args: { order: "A-1", amount: 60 } });
  expect(intray.model.results).toEqual(["Refunded 60 on A-1", expect.stringContaining("was not made")]);

  const { id } = await intray.run("clerk");
  await intray.decide((await intray.actions())[0], "reject");
  expect((await intray.show(id)).reason).toContain("lead rejected");
  expect([await intray.actions(), intray.shop.order()]).toEqual([[], ["refund"]]);
});

test("a delegate can do nothing that its delegator or its owner may not", async () => {
  const people = { ...PEOPLE, ops: { ...PEOPLE.ops, skills: ["manager"] } };
  const skills = { ...SKILLS, trial: { ...MANAGER, shadow: true }, private: { ...MANAGER, localOnly: true } };
  const intray = await startIntray({ skills, config: { people } });
  await intray.reconfigure({ providers: { openai: { baseUrl: `${intray.model.url}/v1`, local: true } } });
  const answerTo = async (args, skill, person) => {
    intray.model.script(call("delegate", args), say("Done."));
    await intray.run(skill, "", person);
    return intray.model.results[0];
  };
  expect(await answerTo({ skill: "note" }, "manager")).toContain("not among the skill's delegates");
  expect(await answerTo(PAY[1], "manager", "ops")).toContain("You may not start pay");
  expect(await answerTo({ skill: "support" }, "private")).toContain("has to be localOnly too");
  await answerTo(PAY[1], "trial");
  expect(intray.stored("select state from calls where tool = 'mcp:shop:refund'")).toEqual([
    { state: "shadowed" },
  ]);

  const before = (await intray.all()).length;
  await answerTo({ skill: "manager" }, "manager");
  expect((await intray.all()).length - before).toBe(4);
  expect(intray.shop.order()).toEqual([]);
});

test("trust does not lift the gate for the delegate of a model that has read the open world", async () => {
  const tag = { steps: [{ id: "tag", tool: "mcp:shop:label" }], body: "Tagged." };
  const intray = await startIntray({ skills: { tag, manager: { ...MANAGER, delegates: ["tag"] } } });
  for (let approvals = 0; approvals < 5; approvals++) {
    await intray.run("tag");
    await intray.decide((await intray.actions())[0], "approve");
  }
  await intray.restart("2026-06-16T10:00:00+02:00");
  const delegate = call("delegate", { skill: "tag" });
  intray.model.script(delegate, say("Done."));
  expect(await intray.run("manager")).toMatchObject({ status: "done" });
  intray.model.script(call("shop__status"), delegate, say("Done."));
  expect(await intray.run("manager")).toMatchObject({ status: "waiting" });
  expect(intray.shop.got("label")).toHaveLength(6);
});
