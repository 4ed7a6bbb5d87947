// A client works with its owner's accounts and files, and with nobody else's.
import { expect, test } from "vitest";
import { CLIENT_TOKEN } from "../support/clients.ts";
import { addCrm, crmOverHttp, signIn, tokenOf } from "../support/crm.ts";
import { startGateway, textOf, withGateway } from "../support/gateway.ts";
import { say } from "../support/model-server.ts";
import { signIn as openPage } from "../support/page.ts";
import { carried, startWithCrm } from "../teams/crm-team.ts";

const EAGER = { attention: { pingsPerDay: "unlimited", gap: 0, quiet: false } };
const DEAL = { deal: "D-1" };

async function startForAmy(entry = {}) {
  const crm = await crmOverHttp();
  const clients = { desk: { owner: "amy", token: CLIENT_TOKEN, tools: ["mcp:crm:*"], ...entry } };
  return { crm, ...(await withGateway(await startWithCrm(crm, { clients, ...EAGER }))) };
}

test("an owner who has not signed in is asked to, once, and a colleague's account is never used instead", async () => {
  const { mcp, crm, amy, ...intray } = await startForAmy();
  await signIn(intray, "bob");
  await intray.run("deals", "", "bob");
  expect((await mcp.tools()).map(({ name }) => name)).toEqual([
    "intray_result",
    "intray_ask",
    "intray_report",
  ]);
  const refused = await mcp.call("crm__list_deals");
  expect([refused.isError, textOf(refused)]).toEqual([
    true,
    expect.stringContaining('amy is not signed in to "crm"'),
  ]);
  await intray.advance("2h");
  expect(amy.messages).toMatchObject([{ summary: "desk needs you to sign in to crm" }]);
  const [{ runId }] = await intray.actions("amy");

  await signIn(intray, "amy");
  expect([await intray.actions("amy"), (await intray.show(runId)).status]).toEqual([[], "silent"]);
  expect((await mcp.tools()).map(({ name }) => name)).toContain("crm__close_deal");
  expect(textOf(await mcp.call("crm__list_deals"))).toBe("The deals of amy");
  expect(textOf(await mcp.call("crm__show_token"))).not.toContain(tokenOf("amy"));
  expect(carried(crm)).toEqual(["list_deals bob", "list_deals amy", "show_token amy"]);
});

test("an approved call waits for a login that has lapsed, and is dropped if its owner will not sign in", async () => {
  const { mcp, crm, ...intray } = await startForAmy();
  const closed = () => crm.calls().map(({ args, token }) => [args.deal, token]);
  const waiting = async () => (await intray.actions("amy")).map(({ args }) => args);
  await signIn(intray, "amy");
  const kept = await intray.leavePending("crm__close_deal", DEAL);
  crm.revoked.add(tokenOf("amy"));
  await intray.decideFirst("approve", {}, "amy");
  await intray.advance("1h");
  expect([await waiting(), closed()]).toEqual([[{ server: "crm" }], []]);
  await signIn(intray, "amy", tokenOf("amy", 2));
  // It is another account than the one that she approved it for.
  await intray.decideFirst("approve", {}, "amy");
  expect(textOf(await mcp.call("intray_result", { id: kept }))).toBe("Closed D-1 for amy");

  const dropped = await intray.leavePending("crm__close_deal", { deal: "D-2" });
  crm.revoked.add(tokenOf("amy", 2));
  await intray.decideFirst("approve", {}, "amy");
  await intray.decideFirst("stop", {}, "amy");
  expect(textOf(await mcp.call("intray_result", { id: dropped }))).toMatch(/^This call was not made/);
  expect([await waiting(), closed()]).toEqual([[], [["D-1", tokenOf("amy", 2)]]]);
});

test("the work of a client that uses its owner's account stays out of its channel", async () => {
  const { mcp, amy, slack, ...intray } = await startForAmy({ channel: "C_SALES", deliver: "now" });
  await intray.after(mcp.tools());
  await signIn(intray, "amy");
  await intray.leavePending("crm__close_deal", DEAL);
  await intray.after(mcp.call("intray_report", { text: "D-1 is worth a million." }));
  await amy.sees("D-1 is worth a million.");
  await amy.sees("Uses amy's own account on crm");
  expect(slack.channel("C_SALES").messages).toEqual([]);
});

test.each([
  [{ users: ["bob"] }, "only for certain people"],
  [{ identity: "payroll" }, "reserved for payroll"],
])("a server with %j is neither listed nor called", async (restriction, cause) => {
  const { mcp, crm, ...intray } = await startForAmy();
  await signIn(intray, "amy");
  await addCrm(intray, { ...crm.entry, ...restriction });
  await intray.reconfigure({});
  expect(await mcp.tools()).toHaveLength(3);
  expect([textOf(await mcp.call("crm__list_deals")), crm.calls()]).toEqual([
    expect.stringContaining(cause),
    [],
  ]);
});

test("a file that a person has sent is read by their own client, and by nobody else's", async () => {
  const tools = ["mcp:files:read_text_file"];
  const clients = { other: { owner: "ops", token: "another-client-token-for-tests", tools } };
  const { mcp, model, ...intray } = await startGateway({ tools }, { files: true, config: { clients } });
  model.script(say("Seen."));
  const form = new FormData();
  for (const entry of Object.entries({ intent: "pick", key: "1", f0: "support", f1: "Look" }))
    form.set(...entry);
  form.set("file", new Blob(["ada,90000"]), "salaries.csv");
  await (await openPage(intray, "lead")).act(form);
  const path = (await intray.show((await intray.all("lead"))[0].id)).input.split("\n").at(-1);

  expect(textOf(await mcp.call("files__read_text_file", { path }))).toBe("ada,90000");
  const others = await (await intray.connect(clients.other.token)).call("files__read_text_file", { path });
  expect([others.isError, textOf(others)]).toEqual([true, expect.not.stringContaining("90000")]);
});
