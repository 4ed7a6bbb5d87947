import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crmOverHttp, crmProgram, signIn } from "../support/crm.ts";
import { call, say } from "../support/model-server.ts";
import { signIn as openPage } from "../support/page.ts";
import { cli } from "../support/process.ts";
import { closeDeal, PEOPLE, startWithCrm } from "./crm-team.ts";

const toChannel = (skill) => ({ skill, cron: "0 11 * * *", owner: "amy", channel: "C_TEAM", deliver: "now" });

test("a run that uses an own account gives its trigger's channel no request to sign in, card, note or letter", async () => {
  const { model, amy, slack, home, ...intray } = await startWithCrm(await crmOverHttp(), {
    triggers: { morning: toChannel("brief") },
  });
  const note = call("remember", { title: "Acme", text: "Acme pays late." });
  model.script(closeDeal, note, say("Acme is closed."));
  await intray.advance("2h");
  await signIn(intray, "amy");
  await intray.decide((await intray.actions("amy"))[0], "approve", { person: "amy" });
  await intray.advance("22h");
  expect(JSON.stringify(amy.messages)).toContain("Acme is closed.");
  expect(slack.channel("C_TEAM").messages).toEqual([]);
  const folder = join(home.memory, "remembered", "brief");
  expect(readFileSync(join(folder, readdirSync(folder)[0]), "utf8")).toContain("readers:\n  - amy\nreview");
});

test("nor does a run whose delegate used one", async () => {
  const { model, amy, slack, ...intray } = await startWithCrm(await crmOverHttp(), {
    triggers: { morning: toChannel("manage") },
  });
  await signIn(intray, "amy");
  model.script(call("delegate", { skill: "deals" }), ({ results }) => say(results[0].text));
  await intray.advance("24h");
  expect(JSON.stringify(amy.messages)).toContain("The deals of amy");
  expect(slack.channel("C_TEAM").messages).toEqual([]);
});

test("a command in a channel is answered in private", async () => {
  const { amy, slack, ...intray } = await startWithCrm(await crmOverHttp());
  await signIn(intray, "amy");
  await intray.after(amy.mention(slack.channel("C_TEAM"), "run deals"));
  expect(JSON.stringify(amy.messages)).toContain("The deals of amy");
  expect(JSON.stringify(slack.channel("C_TEAM").messages)).not.toContain("deals of");
});

test("someone who approved one of its calls does not find the run in their list", async () => {
  const rules = [{ tool: "mcp:crm:close_deal", approvers: ["bob"] }];
  const { model, ...intray } = await startWithCrm(await crmOverHttp(), { rules });
  await signIn(intray, "amy");
  model.script(closeDeal, say("Acme is closed."));
  await intray.run("brief", "", "amy");
  await intray.decide((await intray.actions("bob"))[0], "approve", { person: "bob" });
  expect((await intray.get("/runs?person=amy")).items).toMatchObject([{ headline: "Acme is closed." }]);
  expect([await intray.all("bob"), (await intray.get("/runs?person=bob")).items]).toEqual([[], []]);
});

async function goOnHoliday({ amy, after }) {
  await amy.press(await amy.slash("settings"), "Away…");
  await after(amy.submit({ "Back on": "2026-06-09" }));
}

test.each([
  ["is away", { urgent: true }, goOnHoliday],
  [
    "has left",
    {},
    (intray) => intray.reconfigure({ people: { lead: PEOPLE.lead, bob: PEOPLE.bob }, triggers: {} }),
  ],
])("the letter of someone who %s goes to nobody else", async (how, terms, goAway) => {
  const intray = await startWithCrm(await crmOverHttp(), {
    triggers: { morning: { skill: "deals", cron: "0 11 * * *", owner: "amy", ...terms } },
  });
  await signIn(intray, "amy");
  if (how === "has left") await intray.advance("2h");
  await goAway(intray);
  await intray.advance("24h");
  expect(await intray.stored("select person from letters")).toContainEqual({ person: "amy" });
  const told = JSON.stringify([intray.bob.messages, intray.lead.messages]);
  expect(told).not.toContain("deals of amy");
  // Urgent work still climbs, without its words.
  if (terms.urgent) expect(JSON.stringify(intray.lead.messages[0])).toContain("morning");
});

test("check warns of a channel that will get nothing, and of a tool that no account has", async () => {
  const crm = crmProgram();
  const intray = await startWithCrm(crm, { triggers: { morning: toChannel("manage") } });
  await signIn(intray, "amy");
  await intray.run("deals", "", "amy");
  await intray.stop();
  intray.home.writeSkill("typo", { tools: ["mcp:crm:list_deal"] });
  const { code, stdout, stderr } = await cli(intray, "check");
  expect(stdout + stderr).toMatch(/intray.yaml:\d+.*manage can use its owner's own account on "crm"/);
  expect(stdout + stderr).toContain('so far. Did you mean "mcp:crm:list_deals"?');
  expect(code).toBe(0);
});

test("the page asks for the login and says whose account a call uses, and its approver cannot open the run", async () => {
  const rules = [{ tool: "mcp:crm:close_deal", approvers: ["bob"] }];
  const intray = await startWithCrm(await crmOverHttp(), { rules });
  const { id } = await intray.run("close", "", "amy");
  const [amy, bob] = [await openPage(intray, "amy"), await openPage(intray, "bob")];
  expect(await amy.read("/")).toContain("close needs you to sign in to crm");
  await signIn(intray, "amy");
  expect(await bob.read("/")).toMatch(/Uses amy\S+s own account on crm/);
  const statuses = [await amy.get(`/runs/${id}`), await bob.get(`/runs/${id}`)].map(({ status }) => status);
  expect(statuses).toEqual([200, 403]);
});
