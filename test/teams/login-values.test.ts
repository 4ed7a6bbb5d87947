import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { login } from "../../src/cli/mcp-login.ts";
import { say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { draw } from "../support/pictures.ts";
import { startWithOwnServers } from "./own-logins.ts";

test("in Slack a person gives a key in a modal, their runs use it, and they take it back", async () => {
  const team = await startWithOwnServers();
  const { amy, lead } = team;
  await amy.say("login");
  const list = await amy.sees("crm: not signed in");
  expect((await lead.slash("login")).text).not.toContain("crm");
  expect((await lead.slash("login crm")).text).toContain("not a server that you can sign in to");

  await amy.say("Login CRM.");
  await amy.press(await amy.sees("opens a form"), "Sign in");
  const form = await amy.form();
  expect(await amy.submit({ CRM_TOKEN: "wrong-7f3a9c" })).toEqual({
    CRM_TOKEN: expect.stringContaining("crm refused these values"),
  });
  expect((await amy.submit({ CRM_TOKEN: "good-\u200b7f3a9c" })).CRM_TOKEN).toContain("invisible character");
  expect((await amy.submit({ CRM_TOKEN: "good-7f3a9c密" })).CRM_TOKEN).toContain("sent in a header");
  expect(await team.stateOf("amy", "crm")).toBe("none");
  expect(await amy.submit({ CRM_TOKEN: "  good-7f3a9c\u00a0" })).toEqual({});
  await amy.sees("You are signed in to crm. Intray connected with your values.");
  amy.closeModal();
  expect(await team.headerOf("amy", "crm")).toBe("Bearer good-7f3a9c");
  expect(await team.stateOf("wen", "crm")).toBe("none");

  const signedIn = await amy.slash("login");
  expect(signedIn.text).toContain("crm: signed in");
  await amy.press(signedIn, "Sign out");
  await amy.sees("You are signed out of crm");
  expect((await amy.slash("logout crm")).text).toBe("You were not signed in to crm.");
  expect(await team.audited()).toEqual([
    "amy by chat: amy signed in to crm.",
    "amy by chat: amy signed out of crm.",
  ]);
  expect(await team.everythingSeen(amy, lead)).not.toContain("7f3a9c");
  if (process.env.PICTURES) await draw({ "login-list": list, "login-values": form });
});

test("in Feishu the form goes to the direct chat, comes back empty after an error, and is replaced when it is taken", async () => {
  const team = await startWithOwnServers();
  const { wen } = team;
  const group = team.feishu.channel("oc_sales");
  await wen.mention(group, "登录crm", { thread: await wen.mention(group, "登录") });
  const form = await wen.form();
  expect(group.messages).toEqual([]);
  expect(JSON.stringify(form.card)).toContain('"input_type":"password"');

  expect((await wen.submit({ CRM_TOKEN: "wrong-51be07" })).CRM_TOKEN).toContain("crm 拒绝了你填写的内容");
  expect((await wen.submit({ CRM_TOKEN: "good-".padEnd(1000, "51be07") })).CRM_TOKEN).toContain(
    "可能已被截断",
  );
  await team.restart();
  expect(await wen.submit({ CRM_TOKEN: "good-51be07" })).toEqual({});
  expect(wen.messages.find(({ id }) => id === form.id)).toMatchObject({
    text: expect.stringContaining("已登录 crm"),
    controls: [],
  });
  expect(await team.headerOf("wen", "crm")).toBe("Bearer good-51be07");

  await wen.say("退出登录 crm");
  await wen.sees("已退出 crm");
  expect(await team.everythingSeen(wen)).not.toContain("51be07");
  if (process.env.PICTURES) await draw({ "login-list": await wen.sees("crm：未登录"), "login-values": form });
});

test("the button on a waiting run's card opens the form, and the run goes on once it is taken", async () => {
  const team = await startWithOwnServers();
  const { wen } = team;
  await team.after(wen.say("ask-crm"));
  await expect.poll(() => wen.messages.at(-1)?.buttons).toContain("登录");
  await wen.press(wen.messages.at(-1), "登录");
  expect(team.crm.made).toEqual([]);
  expect(await team.after(wen.submit({ CRM_TOKEN: "good-aa11bb" }))).toEqual({});
  await expect.poll(() => team.crm.made).toEqual(["send"]);
  expect(team.crm.requests.at(-1).authorization).toBe("Bearer good-aa11bb");
});

test("a key that is typed in a message is neither kept nor repeated, even under a letter or after a mistyped name", async () => {
  const team = await startWithOwnServers();
  const { amy } = team;
  team.model.script(say("Hello."));
  await team.after(amy.say("support hello"));
  const [thread] = amy.messages;
  for (const [text, under, answer] of [
    ["login crm good-c0ffee1", undefined, "Please delete your message"],
    ["login crm=good-c0ffee1", undefined, "Please delete your message"],
    ["login good-c0ffee1", undefined, "please delete it"],
    ["login crm good-c0ffee1", thread, "Please delete your message"],
    ["login good-c0ffee1", thread, "please delete it"],
    ["login cmr good-c0ffee1", thread, "please delete it"],
  ]) {
    const before = amy.messages.length;
    await team.after(amy.say(text, { thread: under }));
    await expect.poll(() => amy.messages[before]?.text).toContain(answer);
  }
  expect(await team.stateOf("amy", "crm")).toBe("none");
  expect(await team.everythingSeen(amy)).not.toContain("c0ffee1");

  await team.after(amy.say("login fails for the customer too", { thread }));
  expect(JSON.stringify(team.model.requests)).toContain("login fails for the customer too");
});

test("a server that is slower than the platform's patience is answered for in a message", async () => {
  const listings = [];
  const team = await startWithOwnServers({ list: () => new Promise((answer) => listings.push(answer)) });
  await team.amy.slash("login crm");
  const submitted = team.amy.submit({ CRM_TOKEN: "good-5107e" });
  await expect.poll(() => listings).toHaveLength(1);
  team.clock.set(team.clock.now() + 1_500);
  await submitted;
  await team.amy.sees("Waiting for crm");
  listings[0]({ tools: [] });
  await team.amy.sees("You are signed in to crm");
});

test("on the page, a form comes back without what was typed, and a program is started with the values", async () => {
  const team = await startWithOwnServers();
  const page = await signIn(team, "lead");
  const settings = await page.read("/settings");
  expect(settings).not.toContain("crm");
  const [, intent] = settings.match(/till: not signed in.*?value="(login:\w+)"/s);
  const form = await page.read((await page.act({ intent })).headers.get("Location"));
  const [user, key] = [...form.matchAll(/type="password" name="(f\d+)"/g)].map(([, name]) => name);

  const refused = await page.act({
    intent,
    key: "1",
    [user]: "lead-d00d42",
    [key]: "d00d42\r\nX-Admin: yes",
  });
  const again = await refused.text();
  expect([refused.status, again]).toEqual([422, expect.stringContaining("line break")]);
  expect(again).not.toContain("d00d42");

  const taken = await page.act({ intent, key: "2", [user]: "lead-d00d42", [key]: "key-d00d42\n" });
  expect(decodeURIComponent(taken.headers.get("Set-Cookie"))).toContain("Intray connected with your values");
  expect(await page.read("/settings")).toContain("till: signed in");

  await team.useServers({ till: { ...team.servers.till, env: { KEY: "${person.OTHER}" } } });
  const stale = await page.act({ intent, key: "3", [user]: "lead-d00d42", [key]: "key-d00d42" });
  expect(decodeURIComponent(stale.headers.get("Set-Cookie"))).toContain("The settings of till have changed");
  expect(await page.read("/settings")).toContain("till: its settings have changed");
  expect(await team.audited()).toEqual(["lead by page: lead signed in to till."]);
  expect(await team.everythingSeen()).not.toContain("d00d42");
});

test("the API gives, checks and removes values, and no answer repeats one", async () => {
  const team = await startWithOwnServers();
  const give = (values, rest) => team.post("/credentials", { person: "amy", server: "crm", values, ...rest });
  expect(await give({ CRM_TOKEN: "good-424242" })).toEqual({
    status: 200,
    body: { person: "amy", server: "crm", check: "works" },
  });

  const good = { CRM_TOKEN: "good-2-424242" };
  for (const [values, rest, status, message] of [
    [{ CRM_TOKEN: "bad-424242" }, {}, 422, "crm refused these values"],
    [{ CRM_TOKEN: "good-424242\nX-Admin: yes" }, {}, 422, "CRM_TOKEN: This has a line break"],
    [{ CRM_TOKEN: "424242".repeat(2000) }, {}, 422, "at most 8,000 characters"],
    [{ CRM_TOKEN: 424242 }, {}, 422, "an object of strings"],
    ["good-424242", {}, 422, "an object of strings"],
    [{}, {}, 422, "CRM_TOKEN: This is required"],
    [{ "good-424242": "CRM_TOKEN" }, {}, 422, "takes only CRM_TOKEN"],
    [good, { person: undefined }, 422, "person: This is required"],
    [good, { person: "lead" }, 403, "The users of crm do not include lead"],
    [good, { server: "shop" }, 404, "not a server that you can sign in to"],
    [good, { server: "calendar" }, 422, "made in a browser"],
  ]) {
    const answer = await give(values, rest);
    expect([answer.status, answer.body.error.message]).toEqual([status, expect.stringContaining(message)]);
    expect(JSON.stringify(answer.body)).not.toContain("424242");
  }
  expect(await team.headerOf("amy", "crm")).toBe("Bearer good-424242");

  const down = join(team.shop.entry.args.at(-1), "down");
  writeFileSync(down, "");
  expect((await give({ USER: "amy", KEY: "424242" }, { server: "till" })).body.check).toBe("no-start");
  rmSync(down);
  await team.useServers({ crm: { ...team.servers.crm, url: `${team.crm.origin}/elsewhere` } });
  expect((await give(good)).body.check).toBe("unreachable");

  await team.useServers({ crm: undefined });
  expect(await team.stateOf("amy", "crm")).toBe("unused");
  const remove = async () => (await team.request("DELETE", "/credentials?person=amy&server=crm")).body;
  expect([await remove(), await remove()]).toEqual([{ removed: true }, { removed: false }]);
  expect(await team.everythingSeen()).not.toContain("424242");
  await expect(login(team.home.paths, "calendar")).rejects.toThrow(
    'They write "login calendar" to Intray in chat',
  );
});
