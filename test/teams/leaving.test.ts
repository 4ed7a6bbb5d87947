// Disabling a person, and admitting one into groups.
import { expect, test } from "vitest";
import { onBothPlatforms, REFUND } from "../chat/platforms.ts";
import { test as inBrowser, PHONE, useBrowser } from "../page/visit.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { draw } from "../support/pictures.ts";
import { PEOPLE } from "../support/world.ts";

const open = useBrowser();

/** ops has a letter, a schedule from chat, a call that waits, and another person's call to approve. */
async function startWithBusyOps(lead = PEOPLE.lead) {
  const intray = await startIntray({
    slack: true,
    config: {
      people: { lead, ops: PEOPLE.ops, amy: { slack: "U_AMY", escalateTo: "ops" } },
      groups: { sales: ["ops", "amy"] },
      rules: [{ tool: "mcp:shop:label", approvers: ["ops"] }],
      triggers: { nightly: { skill: "support", cron: "0 2 * * *", owner: "ops" } },
    },
  });
  const { model, ops } = intray;
  await ops.say("schedule");
  await ops.press(await ops.sees("Schedules"), "Add a schedule");
  await ops.submit({ Skill: "support", "How often": "Every day", Time: "23:00" });
  await intray.after(ops.sees("support#1"));
  model.script(say("Two orders are late."));
  await intray.run("support", "", "ops");
  model.script(REFUND, say("Refunded."));
  await intray.run("support", "", "ops");
  model.script(call("shop__label", { name: "late" }), say("Labelled."));
  await intray.run("support", "", "amy");
  model.script({ status: 503, message: "Busy" });
  const retrying = await intray.run("support", "", "ops");
  model.script(say("Finished."));
  return { ...intray, retrying };
}

test("disabling ends access, hands on what waits and lists what is left, and enabling gives it back", async () => {
  const { ops, lead, home, retrying, ...intray } = await startWithBusyOps();
  const page = await signIn(intray, "ops");
  const before = home.read("intray.yaml");
  expect((await intray.post("/people/ops/disable", { person: "amy" })).status).toBe(403);
  expect((await intray.request("GET", "/people?person=amy")).status).toBe(403);
  expect((await page.get("/people")).status).toBe(403);
  expect((await intray.post("/people/opz/disable")).body.error.message).toContain('Did you mean "ops"?');
  expect(await intray.post("/people/lead/disable")).toMatchObject({
    status: 409,
    body: { error: { message: expect.stringContaining("lead is the only admin") } },
  });

  const { body } = await intray.post("/people/ops/disable");
  expect(body).toMatchObject({ id: "ops", disabled: true, groups: ["sales"], triggers: ["nightly"] });
  expect(body.leftBehind).toMatchObject({
    namedIn: [
      { place: "triggers.nightly.owner", role: "owner" },
      { place: "people.amy.escalateTo", role: "escalateTo" },
      { place: "rules.0.approvers.0", role: "rule-approver" },
      { place: "groups.sales", role: "member" },
    ],
    schedules: ["support#1"],
    actions: [{ with: ["lead"] }, { with: [] }],
    letters: [{ with: "lead", count: 2 }],
    stoppedRuns: [{ id: retrying.id }],
  });
  expect((await page.get("/")).status).toBe(401);
  expect((await intray.post("/runs", { skill: "support", person: "ops" })).body.error.message).toBe(
    "ops is disabled in intray.yaml.",
  );
  await intray.advance("1d");
  await lead.sees("ops: Their access is off.");
  expect((await intray.get("/runs?owner=ops")).items).toHaveLength(3);

  await intray.decide((await intray.actions("lead"))[0], "approve");
  expect(intray.shop.order()).toEqual(["refund"]);
  expect((await intray.get("/people/ops")).leftBehind.actions).toMatchObject([{ with: [] }]);

  expect((await intray.post("/people/ops/enable")).body).toMatchObject({ disabled: false, leftBehind: null });
  expect(home.read("intray.yaml")).toBe(before);
  expect((await page.get("/")).status).toBe(401);
  expect(await intray.actions("ops")).toMatchObject([{ tool: "mcp:shop:label" }]);
  expect((await intray.get("/status?person=ops")).triggers).toMatchObject([
    { name: "nightly", paused: false },
    { name: "support#1" },
  ]);
});

test("an Action that had escalated to them is listed too, with those who still have it", async () => {
  const intray = await startIntray({
    slack: true,
    skills: { support: { interruptOn: { "mcp:shop:refund": { escalateAfter: "1h" } } } },
    config: { people: { ...PEOPLE, amy: { slack: "U_AMY", escalateTo: "ops" } } },
  });
  intray.model.script(REFUND, say("Refunded."));
  await intray.run("support", "", "amy");
  await intray.advance("3h");
  await intray.ops.sees("A-1");
  const { actions } = (await intray.post("/people/ops/disable")).body.leftBehind;
  expect(actions).toMatchObject([{ skill: "support", with: ["amy"] }]);
});

test("a leaver is not said to be asked too, and an approval of theirs that no longer counts is not exported", async () => {
  const { lead, model, ...intray } = await startIntray({
    slack: true,
    config: { rules: [{ tool: "mcp:shop:label", approvers: ["ops", "lead"] }] },
  });
  model.script(call("shop__label", { name: "late" }), say("Labelled."));
  await intray.run("support");
  await intray.post("/pause", {});
  await intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
  model.script(REFUND, say("Refunded."));
  await intray.run("support", "", "ops");
  const [hers] = await intray.actions("ops");
  await intray.post("/people/ops/disable");
  await intray.post("/resume", {});

  await lead.say(`show ${hers.id}`);
  expect((await lead.sees("mcp:shop:refund asks")).text).not.toContain("also asked");
  expect(intray.shop.order()).toEqual([]);
  expect(await intray.get("/audit/effects?tool=mcp:shop:label")).toMatchObject({
    outcome: "waiting",
    approvals: [],
  });
});

test("nobody is reported as disabled while a mistake keeps intray.yaml from applying", async () => {
  const intray = await startIntray();
  intray.configure({ groups: { sales: ["nobody"] } });
  const { status, body } = await intray.post("/people/ops/disable");
  expect([status, body.error.message]).toEqual([422, expect.stringContaining('"nobody" is not listed')]);
  expect(intray.home.read("intray.yaml")).not.toContain("disabled");
});

onBothPlatforms(({ start, people, platform }) => {
  test("someone who is disabled is told so, and cannot ask for access again", async () => {
    const { ops, lead, ...intray } = await start();
    await intray.reconfigure({ people: { ...people, ops: { ...people.ops, disabled: true } } });
    await ops.say("request access Ops");
    await ops.sees("Your access to Intray has been turned off.");
    await ops.say("申请 小王");
    await ops.sees("权限已被停用");
    await lead.say("inbox");
    await intray.after(intray.chat.until(() => lead.messages.length > 0));
    expect(lead.messages[0].text).not.toContain("asks for access");
  });

  test("a newcomer is admitted into the groups that were ticked, and has their skills and schedules", async () => {
    const triggers = { brief: { skill: "pipeline", cron: "0 12 * * *", owner: "@sales" } };
    const { lead, stranger, ...intray } = await start({
      skills: { pipeline: { users: ["@sales"] }, books: { users: ["@finance"] } },
      config: { groups: { finance: ["lead"], sales: ["ops"] }, triggers },
    });
    await stranger.say("request access Ada");
    await stranger.sees("Your request is with an admin");
    await lead.say("inbox");
    await lead.press(await lead.sees("asks for access"), "Review");
    await lead.press(await lead.sees("Who they say they are"), "Admit");
    const form = await lead.form();
    if (process.env.PICTURES) await draw({ [`admit-${platform}`]: form });
    // The tick still means sales, though another group now stands in its place.
    await intray.reconfigure({ groups: { finance: ["lead"], board: ["lead"], sales: ["ops"] } });
    expect(await lead.submit({ "Add to @sales": true })).toEqual({});
    await stranger.sees("You have been admitted");

    expect((await intray.get("/people/ada")).groups).toEqual(["sales"]);
    await stranger.say("skills");
    expect((await stranger.sees("pipeline A skill.")).text).not.toContain("books");
    await intray.advance("3h");
    expect(await intray.all("ada")).toMatchObject([{ trigger: "brief/ada", status: "done" }]);
  });
});

inBrowser.each([
  [
    "en",
    ["People", "Disable…", "Disable ops?", "Disable ops", "is now with lead.", "Enable", "Enabled ops."],
  ],
  ["zh", ["成员", "停用…", "要停用 ops 吗？", "停用 ops", "现由 lead 处理。", "启用", "已启用 ops。"]],
])(
  "an admin disables a person on the page, after a confirmation, in %s",
  async (locale, words) => {
    const [tab, ask, question, disable, handedOn, enable, enabled] = words;
    const intray = await startWithBusyOps({ ...PEOPLE.lead, locale });
    const { page, press, sees, shoot } = await open(intray, PHONE);
    await page.getByRole("link", { name: tab }).click();
    await sees("@sales");
    await shoot(`people-${locale}`);
    await page.getByRole("link", { name: ask }).first().click();
    await sees(question);
    await shoot(`people-confirm-${locale}`);
    expect((await intray.get("/people/ops")).disabled).toBe(false);
    await press(disable);
    await sees(handedOn);
    await shoot(`people-left-${locale}`);
    await press(enable);
    await sees(enabled);
  },
  30_000,
);
