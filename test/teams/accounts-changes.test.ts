// Accounts stay apart, and values hidden, when owners, keys and logins change under a run.
import { expect, test } from "vitest";
import { databaseOf } from "../../src/config/home.ts";
import { pauseAfterRestore } from "../../src/lifecycle/restoring.ts";
import { Store } from "../../src/store/store.ts";
import { addCrm, crmOverHttp, signIn, tokenOf } from "../support/crm.ts";
import { call, say } from "../support/model-server.ts";
import { signIn as openPage } from "../support/page.ts";
import { carried, PEOPLE, SKILLS, startWithCrm } from "./crm-team.ts";

const showToken = { id: "who", tool: "mcp:crm:show_token" };
const skills = {
  ...SKILLS,
  echo: { tools: ["mcp:crm:*"], steps: [showToken], body: "{{ steps.who.text }}" },
  relay: {
    tools: ["mcp:crm:*"],
    interruptOn: { "mcp:crm:close_deal": false },
    steps: [showToken, { id: "close", tool: "mcp:crm:close_deal", args: { deal: "{{ steps.who.text }}" } }],
  },
  watcher: { tools: ["mcp:crm:*"], watch: { tool: "mcp:crm:list_deals" } },
};
const daily = (skill, owner) => ({ morning: { skill, cron: "0 11 * * *", owner } });
const rotas = {
  sre: { people: ["amy", "bob"], every: "1w", from: "2026-05-25 12:00", timezone: "Europe/Berlin" },
};
const amyAlone = { sre: { ...rotas.sre, people: ["amy"] } };

test("a run keeps its owner's account when their key passes to a colleague while the model thinks", async () => {
  const crm = await crmOverHttp();
  const { model, amy, ...intray } = await startWithCrm(crm);
  for (const person of ["amy", "bob"]) await signIn(intray, person);
  model.script(
    async () => {
      intray.configure({ people: { ...PEOPLE, amy: PEOPLE.bob, bob: PEOPLE.amy } });
      await intray.service().reload();
      return call("crm__list_deals");
    },
    call("crm__list_deals"),
    ({ results }) => say(results.at(-1).text),
  );
  await intray.after(amy.say("run brief"));
  expect(carried(crm)).toEqual(["list_deals amy", "list_deals amy"]);
  expect(amy.messages.at(-1).text).toContain("The deals of amy");
});

test("a token that a step's tool repeats is shown to nobody after a logout, and its mask is sent to no tool", async () => {
  const crm = await crmOverHttp();
  const { amy, ...intray } = await startWithCrm(crm, {}, { skills });
  await signIn(intray, "amy");
  const { id } = await intray.run("echo", "", "amy");
  expect(await intray.run("relay", "", "amy")).toMatchObject({
    status: "failed",
    reason: expect.stringContaining('Step "close" was not made, since it would send [secret]'),
  });
  expect(carried(crm)).not.toContain("close_deal amy");

  await intray.after(amy.say("logout crm"));
  await intray.restart();
  const page = await (await openPage(intray, "lead")).read(`/runs/${id}`);
  expect(page).toContain("Signed in with [secret]");
  expect(page + JSON.stringify(await intray.show(id))).not.toContain(tokenOf("amy"));
});

test.each([
  ["a trigger's new owner", "amy", "bob", { triggers: daily("watcher", "bob") }],
  [
    "whoever is given a rota member's key",
    "@sre",
    "amy",
    { people: { ...PEOPLE, amy: PEOPLE.bob, bob: PEOPLE.amy } },
  ],
])("%s is not shown what a watch read with another's account", async (_, owner, next, changes) => {
  const config = { rotas: amyAlone, triggers: daily("watcher", owner) };
  const { model, ...intray } = await startWithCrm(await crmOverHttp(), config, { skills });
  for (const person of ["amy", "bob"]) await signIn(intray, person);
  model.script(say("Noted."));
  await intray.advance("90m");
  await intray.reconfigure(changes);
  await intray.advance("24h");
  expect((await intray.get(`/runs?person=${next}`)).items).toHaveLength(1);
  expect(JSON.stringify(model.requests.at(-1))).toContain("The deals of bob");
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("The deals of amy");
});

test("a watch's baseline follows its reader to a new key, and is kept when only a delegate uses an account", async () => {
  const overseer = {
    tools: ["mcp:shop:*", "builtin:delegate"],
    delegates: ["deals"],
    watch: { tool: "mcp:shop:status" },
  };
  const triggers = (owner) => ({
    ...daily("watcher", owner),
    sweep: { skill: "overseer", cron: "30 11 * * *", owner: "@sre" },
  });
  const config = { rotas: amyAlone, triggers: triggers("amy") };
  const { model, ...intray } = await startWithCrm(await crmOverHttp(), config, {
    skills: { ...skills, overseer },
  });
  await signIn(intray, "amy");
  model.script(say("Noted."));
  await intray.advance("70m");
  model.script(call("delegate", { skill: "deals" }), say("Noted."));
  await intray.advance("1h");
  expect(model.requests).toHaveLength(3);
  await intray.reconfigure({
    people: { lead: PEOPLE.lead, ann: PEOPLE.amy },
    rotas: { sre: { ...rotas.sre, people: ["ann"] } },
    triggers: triggers("ann"),
  });
  await intray.advance("24h");
  expect(model.requests).toHaveLength(3);
});

test("a run that waits for the last person on duty to sign in does not stop the schedule for the next", async () => {
  const crm = await crmOverHttp();
  const intray = await startWithCrm(crm, { rotas, triggers: daily("deals", "@sre") });
  await signIn(intray, "bob");
  await intray.advance("2d");
  expect(carried(crm)).toEqual(["list_deals bob"]);
  await signIn(intray, "amy");
  expect(carried(crm)).toEqual(["list_deals bob", "list_deals amy"]);
});

test("a restore brings back no login, since it may have been taken back", async () => {
  const crm = await crmOverHttp();
  const intray = await startWithCrm(crm);
  await signIn(intray, "amy");
  await intray.stop();
  const store = await Store.open(databaseOf(intray.home, intray.env), intray.clock);
  await store.write((tx) => pauseAfterRestore(tx, "a backup"));
  await store.close();
  await addCrm(intray, crm.entry);
  await intray.start();
  await intray.run("deals", "", "amy");
  expect(carried(crm)).toEqual([]);
  expect(await intray.actions("amy")).toMatchObject([{ args: { server: "crm" } }]);
});

test.each([
  ["no longer for them", { users: ["bob"] }],
  ["disabled", { disabled: true }],
])("nobody is left with a request to sign in to a server that is %s", async (_, change) => {
  const crm = await crmOverHttp();
  const { amy, ...intray } = await startWithCrm(crm);
  const { id } = await intray.run("deals", "", "amy");
  await intray.advance("24h");
  expect(amy.messages.at(-1).text).toMatch(/• deals needs you to sign in to crm$/m);
  await addCrm(intray, { ...crm.entry, ...change });
  await intray.reconfigure();
  expect(await intray.actions("amy")).toEqual([]);
  expect(amy.messages[0].buttons).toEqual([]);
  expect((await intray.show(id)).status).toBe("parked");
});

test("an approved call does not wait for a login that its owner may no longer give", async () => {
  const crm = await crmOverHttp();
  const { amy, ...intray } = await startWithCrm(crm);
  await signIn(intray, "amy");
  const { id } = await intray.run("close", "", "amy");
  await intray.after(amy.say("logout crm"));
  await intray.decide((await intray.actions("amy"))[0], "approve", { person: "amy" });
  await addCrm(intray, { ...crm.entry, users: ["bob"] });
  await intray.reconfigure();
  expect(await intray.actions("amy")).toEqual([]);
  expect((await intray.show(id)).status).toBe("parked");
});
