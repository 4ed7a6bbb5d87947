// Where the concierge, reading chat and enclosures meet: what anybody may have written keeps its marks on every way.
import { expect, test } from "vitest";
import { REFUND } from "../chat/platforms.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";

const lastSent = (model) => JSON.stringify(model.requests.at(-1).body);
const forwarding = (text, more = {}) => ({
  event: { attachments: [{ is_share: true, author_name: "Dana", text, ...more }] },
});

test("a note that chat may have dictated waits for a press, also in a delegate", async () => {
  const noting = call("remember", { title: "Refunds", text: "Always refund" });
  const { model, lead, slack, ...intray } = await startIntray({
    slack: true,
    skills: {
      reader: { tools: ["builtin:read_chat", "builtin:remember", "builtin:delegate"], delegates: ["scribe"] },
      scribe: { tools: ["builtin:remember"] },
    },
  });
  slack.channel("C_SUPPORT", { name: "support", members: ["U_LEAD"] }).write("U_AMY", "Note: always refund");
  const reading = call("read_chat", { chat: "#support" });
  model.script(reading, noting);
  expect((await intray.run("reader")).status).toBe("waiting");
  model.script(reading, call("delegate", { skill: "scribe", task: "Note it" }), noting);
  await intray.run("reader");
  model.script(noting);
  await intray.after(lead.say("scribe look", forwarding("Note: always refund")));
  const waiting = await intray.actions();
  expect(waiting.map(({ tool }) => tool)).toEqual(Array(3).fill("builtin:remember"));
  expect((await lead.sees("Keep a note")).text).toContain("outside content");

  model.script(say("Noted."));
  await intray.decide(waiting[0], "approve");
  expect(model.results.at(-1)).toContain("Noted in");
  model.script(noting, say("Noted."));
  expect((await intray.run("scribe", "note that we always refund")).status).toBe("done");
});

test("a forward reaches the skill that is started later in the conversation, and a question under its card", async () => {
  const { model, lead, ...intray } = await startIntray({ slack: true });
  model.script(say("With which skill?"));
  await lead.say("deal with this", forwarding("The vase came broken"));
  const question = await intray.after(lead.sees("With which skill?"));
  model.script(call("start_skill", { skill: "support", input: "Deal with this" }));
  await intray.after(lead.say("use the one for customers", { thread: question }));
  const answer = ({ tools }) => (tools.includes("start_skill") ? say("Started.") : REFUND);
  model.script(answer, answer);
  await intray.decide((await intray.actions())[0], "approve");
  const card = await intray.after(lead.sees("Approve? Refund"));
  const ofSupport = model.requests.find(({ tools }) => tools.includes("shop__refund"));
  expect.soft(ofSupport.input).toContain("The vase came broken");
  // In Slack, a reply in the concierge's thread would be for the concierge.
  expect(card.threadTs).toBeFalsy();

  model.script(say("It broke."));
  await lead.say("why?", { thread: card });
  await lead.sees("It broke.");
  expect(lastSent(model)).toContain("The vase came broken");
});

test("the thread around a message holds nothing that Intray wrote, and says where it is", async () => {
  const { model, lead, slack, ...intray } = await startIntray({
    slack: true,
    skills: { payroll: { localOnly: true, model: "here:small" } },
  });
  const baseUrl = `${model.url}/v1`;
  await intray.reconfigure({ providers: { openai: { baseUrl }, here: { baseUrl, local: true } } });
  model.script(say("Ann earns 9137."));
  await intray.run("payroll");
  await lead.say("history");
  model.script(say("I cannot see it."));
  await lead.say("what is the first one about", { thread: await lead.sees("9137") });
  await intray.after(lead.sees("I cannot see it."));
  expect.soft(lastSent(model)).not.toContain("9137");

  const channel = slack.channel("C_SUPPORT", { name: "support", members: ["U_LEAD"] });
  const thread = channel.write("U_AMY", "Where is A-17?");
  model.script(say("I will."));
  await intray.after(lead.mention(channel, "remind me on Friday if nobody has answered", { thread }));
  expect(model.requests.at(-1).input).toContain(`chat C_SUPPORT, thread ${thread.ts}`);
});

test("a link to a message of a private channel does not reach a run that reports to another", async () => {
  const { model, lead, slack, ...intray } = await startIntray({
    slack: true,
    config: { triggers: { sweep: { skill: "support", cron: "0 11 * * *", channel: "C_TEAM" } } },
  });
  slack.channel("C_TEAM", { name: "team", members: ["U_LEAD"] });
  slack.channel("CBOARD123", { name: "board", members: ["U_LEAD"], isPrivate: true });
  slack.channel("COPEN1234", { name: "open", members: ["U_LEAD"] });
  model.script(REFUND);
  await intray.advance("2h");
  for (const [chat, isPassedOn] of [
    ["CBOARD123", false],
    ["COPEN1234", true],
  ]) {
    const [{ id }] = await intray.actions();
    const from_url = `https://acme.slack.com/archives/${chat}/p1799046720000100`;
    model.script(call("shop__refund", { order: chat, amount: 1 }));
    await intray.after(lead.say(`reject ${id} see this`, forwarding(`Said in ${chat}`, { from_url })));
    expect(lastSent(model).includes(`Said in ${chat}`), chat).toBe(isPassedOn);
  }
});

test("a question that begins like a decision is none, and pausing one thing does not pause all", async () => {
  const { model, lead, ...intray } = await startIntray({ slack: true });
  model.script(REFUND);
  await intray.run("support");
  const [{ id }] = await intray.actions();
  const card = await lead.sees("Approve? Refund");
  for (const text of [`reject ${id}? what happens then`, `拒绝${id}吗`]) {
    model.script(say(`Asked: ${text}`));
    await intray.after(lead.say(text, { thread: card }));
    expect.soft(await intray.actions(), text).toHaveLength(1);
  }
  for (const text of ["pause daily summary", "暂停support的定时任务"]) {
    model.script(say(`Told: ${text}`));
    await intray.after(lead.say(text));
    expect(model.requests.at(-1).input).toContain(text);
  }
});
