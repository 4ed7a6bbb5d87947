import { expect, test } from "vitest";
import { signIn } from "../support/page.ts";
import { draw } from "../support/pictures.ts";
import { PEOPLE, startWithOwnServers } from "./own-logins.ts";

const ADDRESS = "Last address in your browser";

const linkIn = ({ text }) => text.match(/http:\S+\/oauth\/authorize\S+/)[0];
/** Where a browser ends that opens the link and consents. */
const consent = async (link) => (await fetch(link, { redirect: "manual" })).headers.get("Location");
const pathOf = (address) => address.replace(/^https?:\/\/[^/]+/, "");

async function openLink(user) {
  user.closeModal();
  await user.slash("login calendar");
  return linkIn(await user.form());
}

async function paste(user, address) {
  await openLink(user);
  const errors = await user.submit({ [ADDRESS]: address });
  return errors[ADDRESS] ?? user.modal.text;
}

test("two people each paste their last address, one after a restart, and their runs carry different tokens", async () => {
  const team = await startWithOwnServers();
  const { amy, wen } = team;
  const link = await openLink(amy);
  const form = amy.modal;
  expect(form.text).toContain("works once, until Mon 1 Jun, 10:15");
  expect(await openLink(amy)).toBe(link);
  const address = await consent(link);
  expect(await paste(amy, link)).toContain("That is the link itself");
  expect(await paste(amy, address.split("&")[0])).toContain("Copy all of it");
  expect(await paste(amy, address.slice(0, -3))).toContain("not from a login that is open");
  expect(await paste(amy, ` <${address}> `)).toBe("You are signed in to calendar.");
  expect(await paste(amy, address)).toContain("has been used");

  await wen.say("登录 calendar");
  const wensForm = await wen.form();
  const wensAddress = await consent(linkIn(wensForm));
  await team.restart();
  expect(await wen.submit({ 浏览器最后的网址: wensAddress })).toEqual({});
  await wen.sees("已登录 calendar");

  const headers = [await team.headerOf("amy", "calendar"), await team.headerOf("wen", "calendar")];
  expect(new Set(headers.filter(team.calendar.issuer.accepts)).size).toBe(2);
  expect(await team.stateOf("lead", "calendar")).toBe("none");
  const seen = await team.everythingSeen(amy, wen);
  const codes = [address, wensAddress].map((each) => new URL(each).searchParams.get("code"));
  for (const secret of [...codes, ...headers]) expect(seen).not.toContain(secret.replace("Bearer ", ""));
  if (process.env.PICTURES) await draw({ "login-link": form, "login-link-zh": wensForm });
});

test("a link that is passed on signs nobody in", async () => {
  const team = await startWithOwnServers();
  const { amy, lead } = team;
  const address = await consent(await openLink(amy));

  const anonymous = await fetch(address);
  expect(await anonymous.text()).toContain("If you are not amy, close this page");
  expect(await paste(lead, address)).toContain("started by someone else");

  const onLeadsPage = await (await signIn(team, "lead")).get(pathOf(address));
  expect([onLeadsPage.status, await onLeadsPage.text()]).toEqual([
    403,
    expect.stringContaining("started by someone else"),
  ]);
  // That browser was known to be lead's, so its address is now of no use to amy either.
  expect(await paste(amy, address)).toContain("has been used or cancelled");
  expect(team.calendar.issuer.grants).toEqual([]);
  expect(await team.audited()).toEqual([]);
});

test("a browser that is signed in to the page finishes the login by itself, once", async () => {
  const team = await startWithOwnServers();
  const page = await signIn(team, "amy");
  const address = await consent(await openLink(team.amy));
  expect(new URL(address).origin).toBe(team.service().url);
  const answers = await Promise.all([page.get(pathOf(address)), page.get(pathOf(address))]);
  expect(answers.map(({ status }) => status).sort()).toEqual([302, 409]);
  expect(team.calendar.issuer.grants).toEqual(["authorization_code"]);
  expect(await page.read("/settings")).toContain("calendar: signed in");
  expect(await team.audited()).toEqual(["amy by page: amy signed in to calendar."]);

  await team.reconfigure({ publicUrl: "https://intray.example.com/" });
  expect(await consent(await openLink(team.amy))).toMatch(/^https:\/\/intray\.example\.com\/callback\?code=/);
  const [problem] = await team.reconfigure({ publicUrl: "http://intray.example.com" });
  expect(problem.message).toContain("an https:// address with no path");
});

test("a login that is denied, late, cancelled, or overtaken by a change says which, and stores nothing", async () => {
  const team = await startWithOwnServers();
  const { amy, calendar } = team;
  const fresh = async () => consent(await openLink(amy));

  const denied = (await fresh()).replace(/code=[^&]+/, "error=access_denied");
  expect(await paste(amy, denied)).toContain("Access to calendar was not granted");
  expect(await (await fetch(denied)).text()).toContain("Access to calendar was not granted");

  const late = await fresh();
  await team.advance("15m");
  expect(await paste(amy, late)).toContain("has expired: it was good for 15 minutes");

  const cancelled = await fresh();
  await amy.slash("logout calendar");
  expect(await paste(amy, cancelled)).toContain("has been used or cancelled");

  expect(await paste(amy, (await fresh()).replace("code=", "code=x"))).toContain(
    "The login to calendar failed: invalid_grant",
  );

  const beforeScopes = await fresh();
  await team.useServers({ calendar: { ...team.servers.calendar, oauth: { scopes: ["refunds"] } } });
  expect(await paste(amy, beforeScopes)).toContain("The settings of calendar have changed");

  const beforeNewId = await fresh();
  await team.reconfigure({ people: { ...PEOPLE, amy: { ...PEOPLE.amy, slack: "U_NEW" } } });
  expect(await paste(team.slack.user("U_NEW"), beforeNewId)).toContain(
    "Your chat ID or your access has changed",
  );

  expect(calendar.issuer.grants).toEqual([]);
  expect(await team.stateOf("amy", "calendar")).toBe("none");
  calendar.issuer.resource = "https://other.example.com/mcp";
  expect((await team.lead.slash("login calendar")).text).toContain(
    "The login to calendar could not be started",
  );
});

test("a client's id from a variable stays whole in the link, and a link that would show a secret is not given", async () => {
  const team = await startWithOwnServers({
    env: { CLIENT_ID: "48213-x7Kq9z.apps.example", APP_SECRET: "s3cr3t-x7Kq9z" },
  });
  const useClient = (clientId) =>
    team.useServers({ calendar: { ...team.servers.calendar, oauth: { clientId } } });
  await useClient("${CLIENT_ID}");
  expect(await openLink(team.amy)).toContain("client_id=48213-x7Kq9z.apps.example&");
  await useClient("${APP_SECRET}");
  expect((await team.amy.slash("login calendar")).text).toContain("The link for calendar cannot be shown");
});
