import { describe, expect, test } from "vitest";
import { whyNotConfined } from "../../src/tools/sandbox/bubblewrap.ts";
import { addCrm, crmOverHttp, crmProgram, signIn, tokenOf } from "../support/crm.ts";
import { call, say } from "../support/model-server.ts";
import { carried, closeDeal, PEOPLE, startWithCrm } from "./crm-team.ts";

describe.each([
  ["a program", crmProgram],
  ["a server over HTTP", crmOverHttp],
])("with %s", (_, makeCrm) => {
  test("one skill serves everyone, each with their own account, and a newcomer never gets a colleague's", async () => {
    const crm = await makeCrm();
    const { model, amy, bob, ...intray } = await startWithCrm(crm);
    model.script(call("crm__list_deals"), ({ results }) => say(results[0].text));
    await signIn(intray, "amy");
    expect(await intray.run("brief", "", "amy")).toMatchObject({ status: "done", text: "The deals of amy" });
    expect(model.requests[0].input).toContain("You act for amy.");

    const spent = model.requests.length;
    const waiting = [await intray.run("brief", "", "bob"), await intray.run("deals", "", "bob")];
    expect(waiting).toMatchObject([{ status: "waiting" }, { status: "waiting" }]);
    expect(bob.messages).toMatchObject([
      { summary: "brief needs you to sign in to crm", buttons: ["Sign in", "Cancel waiting runs"] },
    ]);
    await intray.restart();
    expect([model.requests.length, bob.messages.length]).toEqual([spent, 1]);
    expect(carried(crm)).toEqual(["list_deals amy"]);

    await signIn(intray, "bob");
    for (const { id } of waiting) expect((await intray.show(id)).status).toBe("done");
    expect(carried(crm)).toEqual(["list_deals amy", "list_deals bob", "list_deals bob"]);
    expect(JSON.stringify(model.requests.slice(spent))).not.toContain("amy");
    expect(bob.messages[0]).toMatchObject({
      buttons: [],
      text: expect.stringContaining("You have signed in"),
    });
  });
});

test("a call that someone else approves, its preview and a delegate all use the owner's account, as it was approved", async () => {
  const crm = crmProgram();
  const rules = [{ tool: "mcp:crm:close_deal", approvers: ["lead"] }];
  const { model, lead, ...intray } = await startWithCrm(crm, { rules });
  for (const person of ["amy", "lead"]) await signIn(intray, person);
  model.script(call("delegate", { skill: "close" }), say("Finished."));
  const run = await intray.run("manage", "", "amy");
  expect(lead.messages[0].text).toContain("Uses amy's own account on crm");
  expect(lead.messages[0].text).toContain("The deals of amy");

  await signIn(intray, "amy", tokenOf("amy", 2));
  await intray.decide((await intray.actions("lead"))[0], "approve");
  expect(carried(crm)).not.toContain("close_deal amy");
  const [again] = await intray.actions("lead");
  await lead.press(
    lead.messages[0],
    lead.messages[0].buttons.find((label) => label.startsWith("Review")),
  );
  await lead.sees(/amy has since signed in to crm again/);

  await signIn(intray, "amy", tokenOf("amy", 2));
  await intray.decide(again, "approve");
  expect((await intray.show(run.id)).status).toBe("done");
  expect(crm.calls().filter(({ tool }) => tool === "close_deal")).toMatchObject([
    { token: tokenOf("amy", 2) },
  ]);
  expect(carried(crm).filter((one) => !one.endsWith(" amy"))).toEqual([]);
  expect(JSON.stringify(lead.messages)).not.toContain("Closed D-1");
});

test("a refused token is its person's problem: they are asked again, and their approved call is kept", async () => {
  const crm = await crmOverHttp();
  const { model, amy, bob, ...intray } = await startWithCrm(crm);
  for (const person of ["amy", "bob"]) await signIn(intray, person);
  model.script(closeDeal, say("Finished."));
  const run = await intray.run("brief", "", "amy");
  crm.revoked.add(tokenOf("amy"));
  await intray.decide((await intray.actions("amy"))[0], "approve", { person: "amy" });
  expect(await intray.actions("amy")).toMatchObject([
    { kind: "question", reason: expect.stringContaining("crm no longer accepts your login") },
  ]);

  await signIn(intray, "lead", tokenOf("bad"));
  for (const _ of [1, 2]) await intray.run("deals", "", "lead");
  expect(await intray.actions("lead")).toMatchObject([{ args: { server: "crm" } }]);
  expect((await intray.run("deals", "", "bob")).status).toBe("done");
  expect((await intray.get("/status")).parts.filter(({ fault }) => fault)).toEqual([]);

  crm.revoked.clear();
  await signIn(intray, "amy");
  expect((await intray.show(run.id)).status).toBe("done");
  expect(carried(crm).filter((one) => one.startsWith("close_deal"))).toEqual(["close_deal amy"]);
});

test("a schedule keeps one run while its owner is not signed in, and nobody else is asked", async () => {
  const crm = await crmOverHttp();
  const triggers = { morning: { skill: "deals", cron: "0 11 * * *", owner: "bob", overlap: "allow" } };
  const { bob, lead, ...intray } = await startWithCrm(crm, { triggers });
  await intray.advance("5d");
  expect(await intray.actions("bob")).toMatchObject([{ overdue: false, expiresAt: null }]);
  expect(bob.messages.filter(({ buttons }) => buttons.includes("Sign in"))).toHaveLength(1);
  expect(bob.messages.at(-1).text).toContain("needs you to sign in to crm");
  expect(JSON.stringify(lead.messages)).not.toContain("sign in");
  await signIn(intray, "bob");
  expect(carried(crm)).toEqual(["list_deals bob"]);
});

test("cancelling the run that asked leaves the others asked for, and the card's button cancels them all", async () => {
  const { bob, ...intray } = await startWithCrm(await crmOverHttp());
  const runs = [];
  for (const _ of [1, 2, 3]) runs.push(await intray.run("deals", "", "bob"));
  await intray.post(`/runs/${runs[0].id}/cancel`, { person: "bob" });
  const actions = await intray.actions("bob");
  expect(actions).toHaveLength(1);
  await intray.decide(actions[0], "stop", { person: "bob" });
  for (const { id } of runs) expect((await intray.show(id)).status).toBe("cancelled");
  expect(await intray.actions("bob")).toEqual([]);
});

test("a new chat ID, leaving and being disabled end a person's logins and processes, and a new key does not", async () => {
  const crm = crmProgram();
  const intray = await startWithCrm(crm);
  for (const person of Object.keys(PEOPLE)) {
    await signIn(intray, person);
    await intray.run("deals", "", person);
  }
  const changed = { chief: PEOPLE.lead, amy: { slack: "U_NEW" }, bob: { ...PEOPLE.bob, disabled: true } };
  await intray.reconfigure({ people: changed });
  expect(crm.running()).toMatchObject([{ started: tokenOf("lead") }]);

  await intray.reconfigure({ people: { ...changed, bob: PEOPLE.bob, cat: PEOPLE.cat } });
  const statuses = [];
  for (const person of ["chief", "amy", "bob", "cat"])
    statuses.push((await intray.run("deals", "", person)).status);
  expect(statuses).toEqual(["done", "waiting", "waiting", "waiting"]);
});

test("a changed address is never sent the old credentials", async () => {
  const [before, after] = [await crmOverHttp(), await crmOverHttp()];
  const intray = await startWithCrm(before);
  await signIn(intray, "amy");
  await addCrm(intray, after.entry);
  await intray.reconfigure();
  expect((await intray.run("deals", "", "amy")).status).toBe("waiting");
  expect(after.calls()).toEqual([]);
});

test("a slip in .mcp.json leaves a request to sign in as it is, and removing the server takes it back", async () => {
  const { bob, home, ...intray } = await startWithCrm(await crmOverHttp());
  await intray.after(bob.say("run deals"));
  expect(bob.messages[0].text).toContain("It waits for you to sign in");
  const [asked] = await intray.actions("bob");
  home.write(".mcp.json", "{ oops");
  await intray.reconfigure();
  expect(await intray.actions("bob")).toMatchObject([{ id: asked.id }]);
  home.write(".mcp.json", { mcpServers: { files: { command: "none", disabled: true } } });
  await intray.reconfigure();
  expect(await intray.actions("bob")).toEqual([]);
  expect(bob.messages.at(-1).text).toContain('There is no server "crm"');
});

test("a value reaches no model or message, after a restart too, and a plain word garbles nobody's text", async () => {
  const { model, amy, ...intray } = await startWithCrm(await crmOverHttp());
  await signIn(intray, "amy");
  await signIn(intray, "bob", "Monday");
  await intray.restart();
  model.script(call("crm__show_token"), ({ results }) => say(`${results[0].text} on Monday`));
  await intray.run("support", `Is ${tokenOf("amy")} good?`, "cat");
  for (const person of ["amy", "bob"])
    expect((await intray.run("brief", "", person)).text).toBe("Signed in with [secret] on Monday");
  expect(JSON.stringify([model.requests, amy.messages, intray.logs])).not.toContain(tokenOf("amy"));
});

test("each run gets the tools of its owner's account, and a rule for another's tool is no typo", async () => {
  const rules = [{ tool: "mcp:crm:purge", risk: "high" }];
  const { model, ...intray } = await startWithCrm(await crmOverHttp(), { rules });
  await signIn(intray, "lead", tokenOf("boss"));
  await signIn(intray, "amy");
  for (const person of ["lead", "amy"]) await intray.run("brief", "", person);
  expect(model.requests.map(({ tools }) => tools.includes("crm__purge"))).toEqual([true, false]);
});

test.skipIf(whyNotConfined())(
  "what one person's process keeps on disk is not there for the next",
  async () => {
    const { model, ...intray } = await startWithCrm(crmProgram());
    model.script(call("crm__cached"), ({ results }) => say(results[0].text));
    for (const person of ["amy", "bob"]) {
      await signIn(intray, person);
      expect((await intray.run("brief", "", person)).text).toBe(`${person} ${person} ${person}`);
    }
  },
);
