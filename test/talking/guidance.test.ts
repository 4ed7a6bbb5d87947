import { expect, test } from "vitest";
import { GUIDANCE_LIMITS } from "../../src/runs/guidance.ts";
import { TOKEN } from "../support/api.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { workflow } from "../workflows/team.ts";

const RULE = "Refunds under 5 need no proposal.";
const SKILLS = {
  refunds: "---\ndescription: Refunds.\ntools: [mcp:shop:refund]\n---\nRefund what is due.",
  front: "---\ndescription: Passes on.\ntools: [builtin:delegate]\ndelegates: [refunds]\n---\nPass it on.",
  fixed:
    "---\ndescription: Fixed.\ntools: [mcp:shop:refund]\nsteps:\n  - { id: pay, tool: mcp:shop:refund, args: { order: A-1, amount: 3 } }\n---\nPaid.",
};
const writeSkills = (home) => {
  for (const [id, text] of Object.entries(SKILLS)) home.write(`skills/${id}/SKILL.md`, text);
};
let order = 0;
const refund = () => call("shop__refund", { order: `A-${++order}`, amount: 3 });

async function startShop(config = {}) {
  const people = { lead: { slack: "U_LEAD", admin: true }, ops: { slack: "U_OPS" } };
  const intray = await startIntray({ slack: true, config: { people, ...config } });
  writeSkills(intray.home);
  await intray.reconfigure({});
  intray.model.script(refund, say("Finished."));
  const propose = async (skill = "refunds", decider = "lead") => {
    const { id } = await intray.run(skill);
    return (await intray.actions(decider)).find(({ runId }) => runId === id);
  };
  return {
    ...intray,
    propose,
    teach: async (message) => intray.decide(await propose(), "reject", { message, remember: true }),
    texts: async (query = "") => (await intray.get(`/guidance${query}`)).items.map(({ text }) => text),
    told: () => intray.model.requests.at(-1).input,
  };
}

test("it reaches the owner's later runs of that skill, delegates too, and nobody else's", async () => {
  const { model, told, ...intray } = await startShop();
  const earlier = await intray.propose();
  await intray.teach(`${RULE} The key is ${TOKEN}`);
  const { system } = model.requests.at(-1);

  await intray.decide(earlier, "approve");
  expect(told()).not.toContain(RULE);
  const later = await intray.propose();
  expect(later.risk).toBe(earlier.risk);
  expect(told()).toContain(RULE);
  expect(told()).not.toContain(TOKEN);
  expect(model.requests.at(-1).system).toBe(system);
  await intray.run("refunds", "", "ops");
  expect(told()).not.toContain(RULE);
  expect(await intray.texts("?person=ops")).toEqual([]);

  const [{ id }] = (await intray.get("/guidance?skill=refunds")).items;
  expect((await intray.request("DELETE", `/guidance/${id}?person=ops`)).status).toBe(404);
  await intray.request("DELETE", `/guidance/${id}`);
  await intray.restart();
  await intray.decide(later, "approve");
  expect(told()).toContain(RULE);
  await intray.propose();
  expect(told()).not.toContain(RULE);
  expect(await (await signIn(intray, "lead")).read(`/runs/${later.runId}`)).toContain(RULE);

  for (let times = 0; times < 2; times++) await intray.post(`/guidance/${id}/restore`);
  model.script(
    ({ tools }) =>
      tools.includes("delegate") ? call("delegate", { skill: "refunds", input: "A-9" }) : say("Nothing due."),
    say("Finished."),
  );
  const before = model.requests.length;
  await intray.run("front");
  expect(model.requests.slice(before).map(({ input }) => input.split(RULE).length - 1)).toEqual([0, 1, 0]);
  const audited = await intray.stored("select detail from audit where type = 'guidance' order by seq");
  expect(audited.map(({ detail }) => detail.split(" ")[0])).toEqual(["Added", "Removed", "Added"]);

  await intray.reconfigure({ people: { chief: { slack: "U_LEAD", admin: true }, ops: { slack: "U_OPS" } } });
  expect(await intray.texts("?person=chief")).toEqual([expect.stringContaining(RULE)]);
});

test("what cannot be kept is refused before anything is decided", async () => {
  const intray = await startShop();
  const refusal = async (action, message) => {
    const { body } = await intray.decide(action, "reject", { message, remember: true });
    expect((await intray.get(`/actions/${action.id}`)).status).toBe("waiting");
    return body.error.message;
  };
  const action = await intray.propose();
  expect(await refusal(action, " ")).toContain("write it in the message");
  expect(await refusal(action, "好".repeat(501))).toContain("up to 500 characters, and this has 501");
  expect(await refusal(await intray.propose("fixed"), RULE)).toContain("no model");
  for (let piece = 0; piece < GUIDANCE_LIMITS.pieces; piece++) await intray.teach(`Rule ${piece}.`);
  expect(await refusal(action, RULE)).toContain("already has 20");
  expect((await intray.teach("Rule 0.")).status).toBe(200);
  expect(await intray.texts()).toHaveLength(20);
});

test("an approver is not offered the box, and cannot ask for it", async () => {
  const intray = await startShop({ rules: [{ tool: "mcp:shop:refund", approvers: ["ops"] }] });
  const action = await intray.propose("refunds", "ops");
  const page = await signIn(intray, "ops");
  const form = await page.read((await page.act({ intent: `reject:${action.id}` })).headers.get("Location"));
  expect(form).toContain("Reason");
  expect(form).not.toContain("Remember this");
  const { status, body } = await intray.decide(action, "reject", {
    message: RULE,
    remember: true,
    person: "ops",
  });
  expect([status, body.error.message]).toEqual([403, expect.stringContaining("Only lead")]);
  expect([...(await intray.texts()), ...(await intray.texts("?person=ops"))]).toEqual([]);
});

test("the page offers the box, lists guidance, and removes it with Undo", async () => {
  const intray = await startShop();
  const page = await signIn(intray, "lead");
  const { id } = await intray.propose();
  const form = await page.read((await page.act({ intent: `edit:${id}` })).headers.get("Location"));
  expect(form).toContain("Remember this");
  await intray.decide({ id }, "edit", { args: { order: "A-1", amount: 2 }, message: RULE, remember: true });
  expect(intray.model.results[0]).toContain(`Their reason: ${RULE}`);
  const [remove] = (await page.read("/guidance")).match(/remove-guidance:\w+/);
  expect((await page.act({ intent: remove })).status).toBe(303);
  expect(await intray.texts()).toEqual([]);
  await page.act({ intent: remove.replace("remove", "restore") });
  expect(await page.read("/guidance")).toContain(RULE);
});

async function inChat({ start, inLanguage }) {
  const { lead, model, words, keep, ...intray } = await start({}, (home, world) => {
    writeSkills(home);
    return { shop: world.shop.entry };
  });
  const { phrases } = words;
  const [first, second, third] = inLanguage(
    [RULE, "Never refund the postage.", "Ask for a photo first."],
    ["5 元以下的退款不用提。", "运费不退。", "先让客户发照片。"],
  );
  const box = { [phrases.rememberThis()]: true };
  const propose = async () => {
    await intray.after(lead.user.say("refunds"));
    return lead.user.messages.findLast(({ buttons }) => buttons.includes(words.buttons.reject));
  };
  model.script(refund, say("Finished."));

  await lead.press(await propose(), words.buttons.reject);
  keep("reject-form", await lead.user.form());
  const tooLong = await lead.user.submit({ [words.form.reject.label]: "x".repeat(501), ...box });
  expect(Object.values(tooLong).join()).toContain(phrases.nothingDecided());
  await intray.after(lead.user.submit({ [words.form.reject.label]: first, ...box }));

  await lead.press(await propose(), words.buttons.edit);
  keep("edit-form", await lead.user.form());
  await intray.after(lead.user.submit({ [phrases.editNote()]: second, ...box }));

  await propose();
  await propose();
  await intray.after(lead.user.say("inbox"));
  await lead.press(
    lead.latest(),
    lead.latest().buttons.findLast((label) => /^(Reject|拒绝|全部拒绝|其余)/.test(label)),
  );
  await intray.after(lead.user.submit({ [words.form.reject.label]: third, ...box }));
  expect(await intray.actions()).toEqual([]);

  await intray.after(lead.user.say(inLanguage("guidance refunds", "指导 refunds")));
  const list = keep("guidance", await lead.user.sees(phrases.guidanceOfSkill("refunds", 3, 20)));
  for (const text of [first, second, third]) expect(list.text).toContain(text);
  await lead.press(list, phrases.forgetButton());
  const removed = keep("guidance-removed", await lead.user.sees(phrases.guidanceRemoved("refunds", first)));
  expect((await intray.get("/guidance")).items).toHaveLength(2);
  await lead.press(removed, words.buttons.undo);
  await propose();
  expect(model.requests.at(-1).input).toMatch(new RegExp([first, second, third].join(".*"), "s"));
}

workflow("guidance is given on each form, listed and removed", ["slack", "en"], inChat);
if (!process.env.PICTURES)
  workflow("guidance is given on each form, listed and removed", ["feishu", "zh"], inChat);
