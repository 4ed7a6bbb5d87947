import { expect, test } from "vitest";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";
import { say } from "../support/model-server.ts";
import { refunding, runScalingScript, startRefundAgent } from "../support/own-agents.ts";

const variablesFor = (intray) => ({ INTRAY_URL: intray.service().url, INTRAY_CLIENT_TOKEN: CLIENT_TOKEN });

async function nextAction(intray) {
  await expect.poll(() => intray.actions()).toHaveLength(1);
  return (await intray.actions())[0];
}

test("the plain script waits through a restart and makes the edited call, or says why it makes none", async () => {
  const intray = await startWithClient();
  intray.configure({ listen: new URL(intray.service().url).host });
  const edited = runScalingScript(variablesFor(intray));
  const action = await nextAction(intray);
  await intray.restart();
  await intray.decide(action, "edit", { args: { replicas: 6 } });
  expect((await edited).code).toBe(0);
  await intray.settle();
  expect(await intray.unread()).toMatchObject([{ headline: "deploy/checkout scaled with --replicas=6" }]);

  const rejected = runScalingScript(variablesFor(intray));
  await intray.decide(await nextAction(intray), "reject", { message: "It is the cache." });
  expect(await rejected).toMatchObject({ code: 1, stderr: "Not scaled: rejected. It is the cache.\n" });
  expect(await intray.unread()).toHaveLength(1);
});

test("the LangGraph agent's model hears of an edit and a rejection, and its last message is one letter", async () => {
  const intray = await startWithClient();
  const { model, refunds, ended } = await startRefundAgent(
    variablesFor(intray),
    "Refund the late orders.",
    refunding("A-1", 120),
    refunding("A-2", 80),
    say("Refunded A-1."),
  );
  await intray.decide(await nextAction(intray), "edit", { args: { order: "A-1", amount: 60 } });
  await intray.decide(await nextAction(intray), "reject", { message: "It came on time." });
  expect(await ended).toMatchObject({ code: 0 });
  expect(refunds).toEqual([{ order: "A-1", amount: 60 }]);
  expect(model.results).toEqual([
    expect.stringContaining('"amount":60'),
    "Not done: rejected. It came on time.",
  ]);
  expect(await intray.unread()).toMatchObject([{ headline: "Refunded A-1." }]);
});
